extends: _ball.yaml
background: {image: _tiles.png}
objects:
  ball: {material: {preset: glass, color: white}}
variants: {without: {objects.ball.material.thickness: 0}}
