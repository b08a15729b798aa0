extends: _ball.yaml
objects:
  ball: {material: {color: black, roughness: 0.45, ior: 2.2, specular_color: "#40ff60"}}
variants: {without: {objects.ball.material.specular: 0}}
