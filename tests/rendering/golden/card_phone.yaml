extends: _base.yaml
background: "#7090c0"
objects:
  card: {mesh: {image: _tiles.png, frame: phone}}
variants: {without: {objects.card.mesh: _tiles.png}}
