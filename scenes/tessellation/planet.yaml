# A small, grassy planet turns.
extends: ../_base.yaml
duration: 6
background: {top: "#070b24", bottom: "#1c2a63"}
lights:
  - {type: sun, direction: [1, -0.7, -0.6], color: "#fff0d0", intensity: 1.7}
  - {type: sun, direction: [-1, 0.1, 0.9], color: "#6f9bff", intensity: 1.6}
  - {type: ambient, color: "#8fa8ff", intensity: 0.4}
ground: false
camera: {zoom: 1.08}
objects:
  planet:
    mesh: sphere
    rotation: {from: [0, 0, 18], to: [0, 360, 18]}
    tessellation: 1
    effects:
      - displace: {height: 0.16, feature_size: 0.3, speed: 0}
      - grass: {height: 0.07, density: 11000, wind: 0.35}
  moon:
    mesh: sphere
    scale: 0.17
    position: {expr: ["1.05 * sin(tau * phase + 4)", "0.25 * sin(tau * phase + 4)", "0.95 * cos(tau * phase + 4)"]}
    material: {color: "#ffe2c4", roughness: 0.8}
    effects:
      - displace: {speed: 0}
    tessellation: 1
