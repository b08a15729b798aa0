extends: _base.yaml
background: sky
camera: {position: [0, 0.5, 1.8], target: [0, 0.15, 0]}
objects:
  field: {mesh: {plane: [2, 2]}, effects: [{grass: {density: 120, height: 0.3, width: 0.04}}]}
variants: {without: {objects.field.effects.grass.height: 0.2}}
