# A recording plays on a laptop, which then folds shut and slides away.
extends: _base.yaml
duration: 7
loop: false
poster: 52%
background: {top: "#e6eafa", bottom: "#aab6e4"}
camera:
  fov: 24
  target: {from: [0, -0.12, 0.2], to: [0, -0.4, 0.4], start: 62%, end: 86%, ease: in_out_sine}
  offset: {from: [0, 0.45, 4.2], to: [0, 2, 4.8], start: 55%, end: 86%, ease: in_out_sine}
  orbit: {from: -20, to: 24, ease: in_out_sine}
objects:
  laptop:
    mesh: {video: assets/recording.mp4, frame: laptop}
    parts:
      lid: {rotation: {from: [-10, 0, 0], to: [90, 0, 0], start: 68%, end: 83%, ease: in_out_cubic}}
    position: {from: [0, 0, 0], to: [-6, 0, -1], start: 84%, end: 99%, ease: in_back}
