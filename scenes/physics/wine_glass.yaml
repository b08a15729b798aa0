# A marble goes through a glass. The objects' time all but stops, while the camera keeps circling.
extends: ../_base.yaml
loop: false
duration: 6
time: {keys: {0: 0, 0.6: 0.2, 4.2: 0.4, 6: 1.7}}
background: {top: "#080b15", bottom: "#2e3d5c"}
exposure: 0.9
ground: {reflection: 0.3, roughness: 0.15}
camera:
  offset: [0, 0.45, 2.7]
  target: {keys: {0: [0, 0.52, 0], 4: [0.2, 0.6, 0], 5.3: [0.4, 0.15, 0]}, ease: in_out_sine}
  orbit: {from: -30, to: 80}
  fov: 30
objects:
  glass:
    mesh: ../assets/wine_glass.obj
    material: {preset: glass, thickness: 0.02}
    shatter: {at: hit, shards: 140, force: 2.2}
  marble: {mesh: sphere, scale: 0.13, position: [-1.9, 0.6, 0], material: gold, physics: {velocity: [8, 1.7, 0], mass: 0.004}}
