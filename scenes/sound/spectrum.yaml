# A spectrum that dances to music. Each bar listens to its own band, and the title and the backdrop to the beat.
extends: ../_flat.yaml
duration: 8
poster: 3.3
audio: {file: ../teaser/music.ogg, trim: [2, 10], fade_out: 0.4}
background: {top: "#060714", bottom: {expr: ["0.09 + 0.03 * beat()", 0.06, "0.22 + 0.06 * beat()"]}}
ground: {y: 0, reflection: 0.22, roughness: 0.12}
shadows: false
camera: {position: [0, 2.5, 30], target: [0, 3.7, 0], fov: 25, orbit: {from: -12, to: 12}}
objects:
  bars:
    mesh: box
    material: {unlit: true}
    repeat: {grid: [40, 1, 1], spacing: 0.48}
    each:
      # A level is squared to make its peaks stand out, and the treble is lifted since music has less power there.
      scale: [0.28, {expr: "0.14 + (6.4 + i / 5) * sound(45 * 2 ** (i / 7.5), 56 * 2 ** (i / 7.5)) ** 2"}, 0.1]
      position: [0, {expr: "0.07 + (3.2 + i / 10) * sound(45 * 2 ** (i / 7.5), 56 * 2 ** (i / 7.5)) ** 2"}, 0]
      color: {expr: ["1 - 0.85 * i / n", "0.25 + 0.65 * (i / n) ** 1.5", "0.55 + 0.45 * sat(2 * i / n)"]}
layers:
  title: {text: Night Build, size: 112, weight: 750, at: [50%, 15%], scale: {expr: "1 + 0.025 * beat()"}}
  note: {text: The new single. Out now., size: 42, weight: 500, color: "#aab2d8", at: [50%, 24%]}
