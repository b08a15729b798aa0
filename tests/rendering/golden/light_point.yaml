extends: _box.yaml
lights: [{type: point, position: [-0.6, 0.9, 1], color: gold}, {type: ambient, intensity: 0.15}]
ground: {color: white}
objects:
  box: {material: {color: white}}
variants: {without: {lights.0.intensity: 0}}
