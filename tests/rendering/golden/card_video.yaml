extends: _base.yaml
camera: front
objects:
  card: {mesh: {video: ../../../scenes/assets/recording.mp4, speed: 10}}
variants: {without: {objects.card.mesh.speed: 0}}
