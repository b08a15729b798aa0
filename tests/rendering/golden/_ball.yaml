# A ball that fills the picture, for materials and lights.
extends: _base.yaml
size: 64x64
background: "#303640"
ground: false
camera: {position: [0, 0.3, 1.75], target: [0, 0, 0]}
objects:
  ball: {mesh: sphere, material: {color: "#b03020"}}
