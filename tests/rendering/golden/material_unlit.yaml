extends: _ball.yaml
objects:
  ball: {material: {unlit: true}}
variants: {without: {objects.ball.material.unlit: false}}
