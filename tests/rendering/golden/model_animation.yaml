extends: _base.yaml
poster: 0.3
camera: {position: [2.4, 0.8, 0.8], target: [0, 0, 0], fov: 25}
objects:
  fox: {mesh: ../../../scenes/assets/fox.glb, fit: 1.6, animation: Run}
variants: {without: {objects.fox.animation.speed: 0}}
