extends: _box.yaml
lights: [{type: ambient}]
ground: {color: white}
objects:
  box: {mesh: knot, scale: 1.5, material: {color: tomato}}
variants: {without: {shadows: false}}
