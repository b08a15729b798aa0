extends: _base.yaml
lights: product
background: black
camera: front
objects:
  box: {mesh: box, material: chrome}
variants: {without: {lights: studio}}
