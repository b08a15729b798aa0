# A textured model turns once. `model.py` writes model.glb.
duration: 4
loop: true
background: "#1e2430"
ground: false
shadows: false
camera: {position: [0, 0.9, 4], target: [0, 0, 0], fov: 30, orbit: {from: 0, to: 360}}
objects:
  model: {mesh: model.glb}
