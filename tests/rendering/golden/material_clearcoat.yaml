extends: _ball.yaml
objects:
  ball: {material: {color: "#200808", roughness: 1, clearcoat: 1, clearcoat_roughness: 0.1}}
variants: {without: {objects.ball.material.clearcoat: 0}}
