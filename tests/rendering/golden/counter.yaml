extends: _base.yaml
camera: front
objects:
  number: {mesh: {text: "{value:.0f}%", value: {from: 0, to: 84}}}
variants: {without: {objects.number.mesh.value: 84}}
