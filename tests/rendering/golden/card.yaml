extends: _base.yaml
camera: front
objects:
  card: {mesh: {image: _tiles.png, radius: 0.3}}
variants: {without: {objects.card.mesh.radius: 0}}
