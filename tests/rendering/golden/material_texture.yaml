extends: _ball.yaml
objects:
  ball: {material: {color: white, texture: _tiles.png}}
variants: {without: {objects.ball.material.texture: _bumps.png}}
