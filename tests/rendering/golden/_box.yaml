# A box on the floor.
extends: _base.yaml
camera: {position: [1.6, 1.5, 2.8], target: [0, -0.1, 0]}
objects:
  box: {mesh: box, material: {color: "#3d63dd"}}
