# A screenshot folds away.
extends: ../_base.yaml
duration: 6
loop: pingpong
poster: 13%
background: {top: "#2b3a8f", bottom: "#7d8ff5"}
camera: {orbit: -40, elevation: 12, zoom: 1.1}
objects:
  page:
    mesh: ../assets/dashboard.png
    position: {from: [0, 0, 0], to: [-0.6, -0.25, 0], start: 12%, end: 82%, ease: in_out_sine}
    effects:
      - fold: {angle: {from: 0, to: -180, start: 8%, end: 42%, ease: in_out_cubic}}
      - fold: {direction: y, angle: {from: 0, to: -180, start: 42%, end: 70%, ease: in_out_cubic}}
      - fold: {crease: 0.4, angle: {from: 0, to: 180, start: 70%, end: 94%, ease: in_out_cubic}}
