# Seven folds make a paper plane.
extends: ../_base.yaml
duration: 8
loop: pingpong
poster: 48%
background: {top: "#7fd1c7", bottom: "#d5f2ea"}
camera: {orbit: 95, elevation: 30}
objects:
  sheet:
    mesh: {plane: [1, 1.4]}
    position: {from: [0, 0, 0], to: [0, 0.14, 0], start: 66%, end: 92%, ease: in_out_sine}
    rotation: {from: [0, 0, 0], to: [10, 0, 0], start: 74%, end: 96%, ease: in_out_sine}
    material: {color: "#fff8ee", back_color: "#f2543d", roughness: 0.8}
    effects:
      # The nose's corners, twice.
      - fold: {radius: 0.0004, direction: [1, 0, 1], crease: -0.497, angle: {from: 0, to: 180, start: 4%, end: 22%, ease: in_out_sine}}
      - fold: {radius: 0.0004, direction: [-1, 0, 1], crease: -0.497, angle: {from: 0, to: 180, start: 17%, end: 35%, ease: in_out_sine}}
      - fold: {radius: 0.0004, direction: [12, 0, 5], crease: -0.275, angle: {from: 0, to: 180, start: 35%, end: 53%, ease: in_out_sine}}
      - fold: {radius: 0.0004, direction: [-12, 0, 5], crease: -0.275, angle: {from: 0, to: 180, start: 48%, end: 66%, ease: in_out_sine}}
      # The wings fold down as the keel folds up.
      - fold: {radius: 0.0004, direction: [1, 0, 0.1], crease: -0.075, angle: {from: 0, to: -62, start: 68%, end: 92%, ease: in_out_sine}}
      - fold: {radius: 0.0004, direction: [-1, 0, 0.1], crease: -0.075, angle: {from: 0, to: -62, start: 68%, end: 92%, ease: in_out_sine}}
      - fold: {radius: 0.0004, double: true, crease: 0, angle: {from: 0, to: 72, start: 68%, end: 92%, ease: in_out_sine}}
