# The name arrives letter by letter, and the line under it word by word.
duration: 3.5
background: {top: "#5b76ff", bottom: "#3a2fc4"}
ground: false
exposure: 0.3
fog: {start: 7, end: 19}
camera:
  aspect: "3:2"
  fov: 26
  target: [0, -0.2, 0]
  offset: {from: [0, 0.3, 7.8], to: [0, 0.5, 7]}
  orbit: {from: -16, to: 8, ease: out_sine}
objects:
  name:
    mesh: {text: vfxrender, depth: 0.12}
    position: [0, 0.15, 0]
    material: {color: white, roughness: 0.3}
    split: letters
    stagger: 0.0625
    effects: [{pop: {shown: {from: 0, to: 1, start: 0.2, end: 0.9}}}]
  line:
    mesh: {text: YAML in. Video out., depth: 0.1}
    scale: 0.42
    position: [0, -0.7, 0]
    material: {color: "#ffc55c", unlit: true}
    split: words
    stagger: 0.125
    effects: [{pop: {shown: {from: 0, to: 1, start: 0.95, end: 1.45}}}]
  cubes:
    mesh: {box: [0.44, 0.8, 0.44]}
    position: [0, -1.95, -3]
    material: {roughness: 0.3}
    repeat: {grid: [33, 1, 33], spacing: 0.5}
    each:
      position: [0, {expr: "0.2 * sin(tau * t / 2 - 1.3 * hypot(x, z - 3))"}, 0]
      color: {expr: [0.23, "0.25 + 0.11 * sin(tau * t / 2 - 1.3 * hypot(x, z - 3))", 0.9]}
