# A ball rolls over hills at sunset, and leaves a trail in the grass.
extends: ../_base.yaml
duration: 5
background: sky
lights: sunset
ground: false
fog: {start: 8, end: 110}
camera: {position: [0.8, 3, 7.4], target: [0, 1.95, 0], fov: 38}
objects:
  ball:
    mesh: sphere
    position: {expr: ["2 * cos(tau * phase)", 0, "2 * sin(tau * phase)"]}
    rest_on: hills
    rolling: true
    material: {texture: ../assets/stripes.png, roughness: 0.3}
  hills:
    mesh: plane
    scale: 220
    tessellation: {level: 32, min_level: 6, near: 12, far: 60}
    effects:
      - displace: {height: 1.7, feature_size: 6, speed: 0}
      - grass: {density: 230, height: 0.45, colliders: [ball], recovery: 3, near: 7, far: 44}
