extends: _ball.yaml
objects:
  ball: {material: {color: gray, metallic: 1, roughness: 0.3, iridescence: 1, iridescence_ior: 1.8}}
variants: {without: {objects.ball.material.iridescence: 0}}
