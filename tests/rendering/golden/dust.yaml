extends: _base.yaml
background: black
objects:
  box: {mesh: box, material: {color: orange}, effects: [{dust: {progress: 0.4}}]}
variants: {without: {objects.box.effects: [{dissolve: {progress: 0.5, glow: 0}}]}}
