# The ten material presets, each on the same knot.
extends: _base.yaml
size: 960x540
ground: {reflection: 0.18, roughness: 0.2}
camera: {position: [0, 10, 17], target: [0, -0.1, 0.35], fov: 15.5, aspect: "16:9"}
objects:
  plastic: &knot
    mesh: knot
    fit: 1.35
    rotation: {from: [0, 0, 0], to: [0, 360, 0]}
    position: [-3.7, 0, -2.2]
    material: plastic
  rubber: {<<: *knot, position: [-1.85, 0, -2.2], material: rubber}
  clay: {<<: *knot, position: [0, 0, -2.2], material: clay}
  velvet: {<<: *knot, position: [1.85, 0, -2.2], material: velvet}
  car_paint: {<<: *knot, position: [3.7, 0, -2.2], material: car_paint}
  glass: {<<: *knot, position: [-3.2, 0, 2.4], material: glass}
  frosted_glass: {<<: *knot, position: [-1.6, 0, 2.4], material: frosted_glass}
  chrome: {<<: *knot, position: [0, 0, 2.4], material: chrome}
  gold: {<<: *knot, position: [1.6, 0, 2.4], material: gold}
  copper: {<<: *knot, position: [3.2, 0, 2.4], material: copper}
captions:
  - &name {text: plastic, at: [14.8%, 44%], size: 0.034, color: "#3a4050", background_opacity: 0}
  - {<<: *name, text: rubber, at: [32.4%, 44%]}
  - {<<: *name, text: clay, at: [50%, 44%]}
  - {<<: *name, text: velvet, at: [67.6%, 44%]}
  - {<<: *name, text: car_paint, at: [85.2%, 44%]}
  - {<<: *name, text: glass, at: [14.8%, 91%]}
  - {<<: *name, text: frosted_glass, at: [32.4%, 91%]}
  - {<<: *name, text: chrome, at: [50%, 91%]}
  - {<<: *name, text: gold, at: [67.6%, 91%]}
  - {<<: *name, text: copper, at: [85.2%, 91%]}
