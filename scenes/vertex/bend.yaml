# A word curls into an arch.
extends: ../_base.yaml
poster: 45%
background: {top: "#b8321a", bottom: "#e2603a"}
camera: {orbit: -10, elevation: 12}
objects:
  word:
    mesh: {text: flexible, depth: 0.3}
    position: {keys: {5%: [0, 0, 0], 45%: [0, 0.75, 0], 55%: [0, 0.75, 0], 95%: [0, 0, 0]}, ease: in_out_cubic}
    material: {color: white}
    effects:
      - bend: {toward: -y, angle: {keys: {5%: 0, 45%: 125, 55%: 125, 95%: 0}, ease: in_out_cubic}}
