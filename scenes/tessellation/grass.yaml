# A windy meadow to the horizon.
extends: ../_base.yaml
duration: 3
background: sky
lights: day
ground: false
fog: {start: 12, end: 150}
camera: {position: [0, 3, 6], target: [0, 2.4, 0]}
objects:
  meadow:
    mesh: plane
    scale: 300
    tessellation: {level: 24, min_level: 8, near: 20, far: 120}
    effects:
      - displace: {height: 3.4, feature_size: 13, speed: 0}
      - grass: {density: 170, height: 0.55, wind: 0.75, near: 6, far: 50}
