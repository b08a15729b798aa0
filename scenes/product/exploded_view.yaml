# A planetary gear comes apart into its parts.
extends: ../_base.yaml
duration: 5
poster: 50%
camera: {elevation: 16}
objects:
  gearbox:
    mesh: ../assets/gearbox.obj
    rotation: {from: [0, 0, 0], to: [0, 360, 0]}
    effects:
      - explode: {pieces: parts, distance: 0.62, progress: {keys: {8%: 0, 42%: 1, 58%: 1, 92%: 0}, ease: in_out_cubic}}
