extends: _base.yaml
background: black
camera: front
objects:
  word: {mesh: {text: Og}, material: {color: orange}, effects: [{draw: {shown: 0.45, width: 0.04}}]}
variants: {without: {objects.word.effects.draw.shown: 0.6}}
