extends: _box.yaml
lights: day
ground: {color: white}
objects:
  box: {mesh: sphere, material: {color: white}}
variants: {without: {lights: studio}}
