# The logo again, with the name and the command.
extends: mark.yaml
duration: 3.5
ground: {reflection: 0.06}
camera:
  aspect: "16:9"
  fov: 24
  target: [0, -0.2, 0]
  offset: {from: [0, 0.3, 9.2], to: [0, 0.3, 8.6], ease: out_sine}
  orbit: {from: 10, to: 0, ease: out_sine}
objects:
  mark:
    position: [-2.05, 0, 0]
    effects: [{pop: {shown: {from: 0, to: 1, start: 0.75, end: 1.5}}}]
  ball:
    effects: [{drop: {shown: {from: 0, to: 1, start: 1.3, end: 2.2}, height: 0.8}}]
  name:
    mesh: {text: vfxrender, depth: 0.16, anchor: left}
    scale: 0.9
    position: [-1.3, -0.02, 0]
    material: {color: white, roughness: 0.3}
    split: letters
    stagger: 0.04
    effects: [{pop: {shown: {from: 0, to: 1, start: 0.85, end: 1.45}}}]
captions:
  - {text: This video took one command., start: 1.6, at: [50%, 88%], size: 0.056, background_opacity: 0}
