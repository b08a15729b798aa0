extends: _base.yaml
objects:
  boxes:
    mesh: box
    repeat: {grid: [4, 1, 3]}
    each: {scale: [1, {expr: 0.4 + 0.15 * i}, 1], color: [{expr: i / 12}, 0.4, 0.8]}
variants: {without: {objects.boxes.each.scale: 1}}
