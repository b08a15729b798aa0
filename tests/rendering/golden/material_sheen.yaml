extends: _ball.yaml
objects:
  ball: {material: {color: "#300820", roughness: 1, sheen: "#ffb0e0"}}
variants: {without: {objects.ball.material.sheen: black}}
