# A flag flies.
extends: ../_base.yaml
duration: 3
background: sky
lights: day
ground: false
camera: {position: [-0.5, -0.55, 3], target: [0, -0.03, 0], fov: 30}
objects:
  flag:
    mesh: {plane: [1.6, 1]}
    rotation: [90, 0, 0]
    material: {texture: ../assets/stripes.png, roughness: 0.55}
    effects:
      - wave: {pin: true, amplitude: 0.1, wavelength: 0.85, direction: [1, 0, 0.25], speed: 1}
      - wave: {pin: true, amplitude: 0.02, wavelength: 0.4, direction: [1, 0, -0.3], speed: 1.67}
  pole:
    mesh: cylinder
    position: [-0.83, -0.94, 0]
    scale: [0.055, 3, 0.055]
    material: {color: white, metallic: 1, roughness: 0.3}
  knob:
    mesh: sphere
    position: [-0.83, 0.6, 0]
    scale: 0.11
    material: {color: "#ffcf7d", metallic: 1, roughness: 0.25}
