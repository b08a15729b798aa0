extends: _base.yaml
objects:
  wire: {mesh: {curve: [[0, 0, 0], [1, 1, 0], [2, 0, 1], [3, 1, 0]], width: 0.3}}
variants: {without: {objects.wire.mesh.width: 0.1}}
