# A ripple runs through four hundred cubes.
extends: _base.yaml
duration: 3
background: {top: "#0f1330", bottom: "#2a2160"}
ground: false
camera: {position: [31, 27, 31], target: [0, -2.4, 0], fov: 26.5}
objects:
  cubes:
    mesh: box
    material: {roughness: 0.35}
    repeat: {grid: [20, 1, 20], spacing: 1.12}
    each:
      position: [0, {expr: "1.1 * sin(tau * phase - 0.55 * hypot(x, z))"}, 0]
      scale: [1, 2, 1]
      color:
        expr:
          - "0.62 + 0.38 * sin(tau * phase - 0.55 * hypot(x, z))"
          - "0.42 + 0.12 * sin(tau * phase - 0.55 * hypot(x, z)) ** 3"
          - "0.72 - 0.28 * sin(tau * phase - 0.55 * hypot(x, z))"
