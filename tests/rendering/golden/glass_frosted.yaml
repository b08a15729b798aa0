extends: _ball.yaml
background: {image: _tiles.png}
objects:
  ball: {material: {preset: frosted_glass, color: white}}
variants: {without: {objects.ball.material.roughness: 0}}
