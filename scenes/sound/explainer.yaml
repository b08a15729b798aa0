# A vertical clip for a phone. Its subtitles come from an SRT file, and light up word by word.
size: 720x1280
duration: auto
poster: 5.1
output: "{name}.mp4"
audio: {file: ../teaser/music.ogg, trim: [0, 9.4], fade_out: 1}
subtitles: {file: explainer.srt, highlight: "#ffd83d", size: 92, max_words: 4}
background: {top: "#0c7f7c", bottom: "#06222b"}
ground: false
camera:
  position: [0, 4.2, 9]
  target: {keys: {0.9: [0, -0.1, 0], 2.4: [0, -0.05, 0], 6.6: [0, -0.05, 0], 7.9: [0, -0.1, 0]}, ease: in_out_cubic}
  fov: {keys: {0.9: 16.5, 2.4: 24.5, 6.6: 24.5, 7.9: 16.5}, ease: in_out_cubic}
objects:
  gearbox:
    mesh: ../assets/gearbox.obj
    rotation: [0, {expr: "30 * t"}, 0]
    parts:
      sun: {rotation: [0, {expr: "90 * t"}, 0]}
      "planet*": {rotation: [0, {expr: "-90 * t"}, 0]}
    effects:
      - explode: {pieces: parts, distance: 0.52, progress: {keys: {0.9: 0, 2.4: 1, 6.6: 1, 7.9: 0}, ease: in_out_cubic}}
layers:
  title: {text: Planetary gears, size: 96, weight: 750, at: [50%, 11%]}
  note: {text: in ten seconds, size: 52, weight: 500, color: "#d2f5f0", at: [50%, 15.5%]}
