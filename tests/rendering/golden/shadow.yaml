extends: _box.yaml
background: white
lights: [{direction: [1, -0.9, 0.3]}, {type: ambient, intensity: 0.3}]
objects:
  box: {mesh: torus, rotation: [60, 90, 0], position: [-0.5, 0, 0]}
variants: {without: {shadows: false}}
