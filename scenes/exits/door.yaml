# A chrome knot leaves through a portal, and comes back.
extends: ../_base.yaml
duration: 5
lights: night
exposure: 0.8
bloom: 0.8
objects:
  knot:
    mesh: knot
    rotation: {from: [0, 0, 0], to: [0, 360, 0]}
    material: {color: "#e8ecf5", metallic: 0.85, roughness: 0.3}
    effects: [door]
