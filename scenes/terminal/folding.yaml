# A live terminal on a laptop, which then folds away.
extends: ../_base.yaml
duration: 7
loop: false
camera: {frame: start, elevation: 12, orbit: {from: -46, to: -20, ease: out_sine}, zoom: 1.12}
objects:
  laptop:
    mesh: {terminal: ../assets/demo.cast, frame: laptop, speed: 1.6}
    effects:
      - fold: {progress: {from: 0, to: 1, start: 4.6, end: 6.8}}
