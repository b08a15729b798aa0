extends: _box.yaml
lights: night
ground: {color: white}
objects:
  box: {mesh: sphere, material: {color: white}}
variants: {without: {lights: studio}}
