extends: _base.yaml
objects:
  box: {mesh: box, material: {color: navy}, effects: [{glint: {progress: 0.5}}]}
variants: {without: {objects.box.effects: []}}
