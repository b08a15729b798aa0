extends: _base.yaml
audio: {file: ../../../scenes/teaser/music.ogg, trim: [2.5, 3.5]}
background: black
ground: false
camera: {projection: orthographic, height: 8, position: [0, 0, 10], target: [0, 0, 0]}
objects:
  bars:
    mesh: box
    material: {color: white, unlit: true}
    repeat: {grid: [10, 1, 1], spacing: 1.2}
    each: {scale: [1, {expr: "0.1 + 8 * sound(40 * 2 ** (i / 1.5), 64 * 2 ** (i / 1.5))"}, 1]}
variants: {without: {audio.volume: 0}}
