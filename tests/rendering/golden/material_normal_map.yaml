extends: _ball.yaml
objects:
  ball: {material: {color: silver, normal_texture: _bumps.png}}
variants: {without: {objects.ball.material.normal_texture: _flat.png}}
