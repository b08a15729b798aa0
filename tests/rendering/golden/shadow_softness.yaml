extends: _box.yaml
ground: {color: white, y: -0.5}
lights: [{direction: [0, -1, 0], softness: 40}]
objects:
  box: {position: [0, 1.9, 0]}
variants: {without: {lights.0.softness: 0}}
