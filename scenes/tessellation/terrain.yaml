# The land is cut finely only near the camera, which flies over it.
extends: ../_base.yaml
duration: 6
loop: pingpong
background: sky
lights: day
ground: false
fog: {start: 8, end: 42}
camera:
  target: {from: [0, 2, 4], to: [3, 2, -6], ease: in_out_sine}
  offset: [0, 3.4, 11]
  fov: 45
objects:
  land:
    mesh: plane
    scale: 80
    tessellation: {level: 24, min_level: 3, near: 6, far: 30}
    material: {color: "#d9a066", roughness: 0.9, wireframe: "#6b3d1e"}
    effects:
      - displace: {height: 4.2, feature_size: 4.5, speed: 0}
