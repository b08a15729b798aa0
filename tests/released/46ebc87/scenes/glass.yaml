# A product shot: a glass knot turns on a glossy floor, in front of things that are out of focus.
extends: _base.yaml
duration: 6
background: {top: "#080b15", bottom: "#2e3d5c"}
exposure: 0.9
ground: {reflection: 0.45, roughness: 0.15}
camera: {position: [0, 0.35, 4.6], target: [0, -0.12, 0], fov: 22, focus: knot, aperture: 0.07, aspect: "16:9"}
bloom: 0.4
objects:
  knot:
    mesh: knot
    fit: 1.15
    rotation: {from: [0, 0, 0], to: [0, 360, 0]}
    material: glass
  gold: {mesh: sphere, scale: 0.7, position: [-1.5, -0.22, -2.2], material: gold}
  paint: {mesh: sphere, scale: 0.9, position: [1.6, -0.12, -3], material: car_paint}
  lamps:
    mesh: sphere
    scale: 0.05
    repeat: {scatter: 40, within: [180, 30, 60]}
    position: [0, 0.5, -8]
    casts_shadow: false
    material: {emissive: "#ffb060", emissive_strength: 14}
