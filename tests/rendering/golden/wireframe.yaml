extends: _box.yaml
objects:
  box: {tessellation: 2, material: {wireframe: white}}
variants: {without: {objects.box.material.wireframe: false}}
