# Just after the break, before the shards' contacts can differ from one kind of machine to the next.
extends: _base.yaml
poster: 0.1
gravity: [0, 0, 0]
ground: false
camera: {position: [1.6, 1.5, 2.8], target: [0, 0, 0]}
objects:
  box: {mesh: box, material: {color: "#3d63dd"}, shatter: {at: 0, shards: 12, force: 3, inside: white}}
variants: {without: {objects.box.shatter: false}}
