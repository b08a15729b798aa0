extends: _base.yaml
camera: {orbit: 25}
objects:
  word: {mesh: {text: Ag, depth: 0.4}}
variants: {without: {objects.word.mesh.depth: 0.05}}
