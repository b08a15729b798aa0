extends: _box.yaml
lights: studio
ground: {color: white}
objects:
  box: {mesh: sphere, material: {color: white}}
variants: {without: {lights: day}}
