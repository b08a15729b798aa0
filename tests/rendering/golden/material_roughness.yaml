extends: _ball.yaml
objects:
  ball: {material: {color: silver, metallic: 1, roughness: 0.7}}
variants: {without: {objects.ball.material.roughness: 0.1}}
