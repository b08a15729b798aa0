extends: _base.yaml
objects:
  word: {mesh: {text: Pop}, split: letters, stagger: 0.2, each: {rotation: {from: [0, 0, 0], to: [0, 0, 90]}}}
variants: {without: {objects.word.stagger: 0}}
