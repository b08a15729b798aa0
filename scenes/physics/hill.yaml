# A ball is let go on a hillside. It rolls where the ground takes it, and leaves a trail in the grass.
extends: ../_base.yaml
loop: false
duration: 5
background: sky
lights: sunset
ground: false
fog: {start: 8, end: 60}
camera: {target: ball, offset: [-1.2, 1.3, 5.4], fov: 38}
objects:
  ball: {mesh: sphere, rest_on: hill, position: [6, 0, 0], physics: {velocity: [-1.5, 0, 0]}, material: {texture: ../assets/stripes.png}}
  hill:
    mesh: plane
    scale: 120
    rotation: [0, 0, 11]
    physics: solid
    tessellation: {level: 32, min_level: 6, near: 12, far: 50}
    effects:
      - displace: {height: 1.1, feature_size: 7, speed: 0}
      - grass: {density: 230, height: 0.45, colliders: [ball], recovery: 4, near: 7, far: 36}
