# A block of chocolate melts.
extends: ../_base.yaml
duration: 5
background: {top: "#f3a6b8", bottom: "#fde3df"}
objects:
  block:
    mesh: box
    material: {color: "#6b3620", roughness: 0.35}
    effects: [melt]
