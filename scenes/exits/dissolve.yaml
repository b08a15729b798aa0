# A knot burns away.
extends: ../_base.yaml
duration: 5
background: {top: "#0d0d14", bottom: "#2a2633"}
bloom: 0.8
objects:
  knot:
    mesh: knot
    material: {color: "#3d63dd", roughness: 0.25}
    effects: [dissolve]
