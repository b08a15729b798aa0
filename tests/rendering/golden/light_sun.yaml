extends: _box.yaml
lights: [{direction: [1, -1, -0.5], color: gold}, {type: ambient, intensity: 0.15}]
ground: {color: white}
objects:
  box: {material: {color: white}}
variants: {without: {lights.0.intensity: 0}}
