extends: _box.yaml
lights: [{type: spot, position: [-1.2, 2.2, 1], angle: 40, color: gold}, {type: ambient, intensity: 0.15}]
ground: {color: white}
objects:
  box: {material: {color: white}}
variants: {without: {lights.0.intensity: 0}}
