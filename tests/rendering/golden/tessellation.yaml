extends: _box.yaml
objects:
  box: {tessellation: {level: 8, smooth: true}}
variants: {without: {objects.box.tessellation.smooth: false}}
