extends: _base.yaml
camera: {position: [0, -1.6, 1.2], target: [0, 0, 0]}
ground: false
objects:
  sheet: {mesh: plane, rotation: [0, 20, 0], material: {color: red, back_color: teal}}
variants: {without: {objects.sheet.material.back_color: red}}
