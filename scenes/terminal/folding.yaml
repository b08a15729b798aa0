# A live terminal on a laptop, which then folds shut and goes.
extends: ../_base.yaml
duration: 6
loop: false
background: {top: "#eef0fc", bottom: "#b3bdea"}
camera: {frame: start, elevation: 12, orbit: {from: -44, to: -14, ease: out_sine}, zoom: 1.1}
objects:
  laptop:
    mesh: {terminal: ../assets/demo.cast, frame: laptop, speed: 1.8}
    parts:
      lid: {rotation: {from: [-8, 0, 0], to: [90, 0, 0], start: 4.4, end: 5.2, ease: in_out_cubic}}
    scale: {from: 1, to: 0.001, start: 5.3, end: 5.9, ease: in_back}
