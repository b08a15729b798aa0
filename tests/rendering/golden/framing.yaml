extends: _base.yaml
objects:
  knot: {mesh: knot, position: {from: [-0.6, 0, 0], to: [0.6, 0.4, 0]}}
variants: {without: {camera.frame: start}}
