extends: _box.yaml
objects:
  box: {material: {opacity: 0.5}}
  behind: {mesh: sphere, position: [-0.7, 0, -0.9], material: {color: tomato}}
variants: {without: {objects.box.material.opacity: 1}}
