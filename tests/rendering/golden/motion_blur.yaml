extends: _box.yaml
motion_blur: 2
objects:
  box: {scale: 0.8, position: {from: [-2, 0, 0], to: [2, 0, 0]}}
variants: {without: {motion_blur: 0}}
