extends: _ball.yaml
objects:
  ball: {material: {emissive: "#2060ff"}}
variants: {without: {objects.ball.material.emissive_strength: 0}}
