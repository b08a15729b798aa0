extends: _box.yaml
fog: {start: 2, end: 9}
objects:
  box: {scale: [0.8, 0.8, 12], position: [0.4, 0, -5]}
variants: {without: {fog: false}}
