# A word shakes off its ghost, while a spark leaves a trail through time.
extends: ../_base.yaml
duration: 3
background: {top: "#120a24", bottom: "#35164f"}
ground: false
bloom: 0.5
camera: {elevation: 12, orbit: -12, zoom: 1.15}
objects:
  word:
    mesh: {text: ECHO, depth: 0.22}
    material: {color: white}
    effects:
      - afterimage: {direction: [1, 0, -0.1], offset: 0.22, shake: 0.4, color: "#19e3ff", opacity: 0.6}
  spark:
    mesh: sphere
    scale: 0.24
    position: {expr: ["2 * sin(tau * phase)", "0.55 * sin(tau * phase + 1)", "1.1 * cos(tau * phase)"]}
    material: {color: "#ff3d9a", emissive: "#ff3d9a"}
    effects:
      - afterimage: {copies: 12, delay: 0.055, color: "#ff3d9a", opacity: 0.7}
