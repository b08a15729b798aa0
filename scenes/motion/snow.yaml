# Snow falls on a wood at night. In a scene that loops, the preset has no seam.
extends: ../_base.yaml
duration: 6
background: {top: "#0a1633", bottom: "#3d5a8f"}
fog: {start: 17, end: 40}
lights: [{type: sun, direction: [0.6, -0.6, -0.5], color: "#dce8ff", intensity: 1.3}]
camera: {position: [0, 1.6, 13], target: [0, 2.3, 0]}
ground: {color: "#dfe9ff", y: 0}
objects:
  trees:
    mesh: cone
    material: {roughness: 1}
    position: [0, 0, -7]
    repeat: {scatter: 70, within: [34, 0, 16]}
    each:
      position: [0, {expr: "1 + random(0)"}, 0]
      scale: {expr: ["0.9 + 0.6 * random(0)", "2 + 2 * random(0)", "0.9 + 0.6 * random(0)"]}
      color: {expr: [0.06, "0.25 + 0.15 * random(1)", 0.3]}
  snow: {particles: snow}
