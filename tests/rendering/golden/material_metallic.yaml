extends: _ball.yaml
objects:
  ball: {material: {color: gold, metallic: 1, roughness: 0.3}}
variants: {without: {objects.ball.material.metallic: 0}}
