# A fox runs over hills at sunset, and leaves a trail in the grass.
extends: _base.yaml
duration: 6
poster: 20%
background: sky
lights: sunset
ground: false
fog: {start: 8, end: 110}
camera: {target: back, offset: [0.6, 1.6, 5.2], fov: 42}
objects:
  # The runner is a point on the ground, so the fox can leap from it and the camera does not bob.
  runner:
    position: {expr: ["3.4 * cos(tau * phase)", 0, "3.4 * sin(tau * phase)"]}
    heading: path
    rest_on: hills
  back: {parent: runner, position: [0, 0.9, -0.5]}
  fox: {mesh: assets/fox.glb, parent: runner, scale: 1.5, animation: Run}
  hills:
    mesh: plane
    scale: 220
    tessellation: {level: 32, min_level: 6, near: 12, far: 60}
    effects:
      - displace: {height: 1.7, feature_size: 6, speed: 0}
      - grass: {density: 230, height: 0.45, colliders: [fox], recovery: 3, near: 7, far: 44}
