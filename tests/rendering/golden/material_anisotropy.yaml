extends: _ball.yaml
objects:
  ball: {material: {color: silver, metallic: 1, roughness: 0.25, anisotropy: 1}}
variants: {without: {objects.ball.material.anisotropy: 0}}
