# The launch video: `vfxrender render teaser.yaml` writes teaser-wide.mp4 and teaser-tall.mp4.
# Every shot starts on a beat of the music, which scripts/music.py makes.
size: 1280x720
fps: 30
poster: 96%
audio: {file: music.ogg, fade_out: 0.8}
shots:
  - _shots/logo.yaml
  - {extends: _shots/title.yaml, transition: {explode: {duration: 1}}}
  - {extends: _shots/laptop.yaml, transition: {fold: {duration: 1}}}
  - {extends: _shots/meadow.yaml, transition: {door: {duration: 1, color: "#4f8bff"}}}
  - {extends: _shots/end.yaml, transition: {black_hole: {duration: 1}}}
variants:
  wide: {}
  tall:
    size: 720x1280
    shots.2.camera.aspect: "4:3"
    shots.2.captions:
      - {text: Write four lines., start: 0.9, end: 2.2, at: [50%, 22%], size: 0.046, color: "#1b1f4b", background_opacity: 0}
      - {text: Run one command., start: 2.2, at: [50%, 22%], size: 0.046, color: "#1b1f4b", background_opacity: 0}
    shots.3.captions.0.size: 0.055
    shots.3.captions.0.color: white
    shots.3.captions.0.at: [50%, 15%]
    shots.4.ground: false
    shots.4.camera.aspect: "1:1"
    shots.4.camera.target: [0, 0.3, 0]
    shots.4.objects.mark.position: [0, 1.2, 0]
    shots.4.objects.mark.scale: 1.5
    shots.4.objects.name.mesh.anchor: center
    shots.4.objects.name.position: [0, -0.15, 0]
    shots.4.objects.name.scale: 0.75
    shots.4.captions.0.size: 0.032
    shots.4.captions.0.at: [50%, 70%]
