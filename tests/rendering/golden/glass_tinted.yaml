extends: _box.yaml
objects:
  box: {material: {preset: glass, color: white, attenuation_color: "#30c070"}}
variants: {without: {objects.box.material.attenuation_color: white}}
