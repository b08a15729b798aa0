# The logo turns to face the camera, and its dot falls into place.
extends: mark.yaml
duration: 3
lights:
  - {type: ambient, intensity: 0.3, color: "#b9c4ff"}
  - {type: point, position: {from: [-2, 1.2, 0.8], to: [-0.5, 1.3, 1.8], ease: out_cubic}, intensity: 1.1}
  - {direction: [-1, -0.3, 0.5], color: "#ffb02e", intensity: 1.5}
camera:
  aspect: "4:5"
  fov: 28
  target: [0, -0.04, 0]
  offset: {from: [0, 0.1, 2.7], to: [0, 0.25, 3.5], end: 2, ease: out_cubic}
objects:
  mark:
    rotation: [0, {from: -55, to: 12, end: 2.4, ease: out_cubic}, 0]
  ball:
    effects: [{drop: {shown: {from: 0, to: 1, start: 0.55, end: 1.65}, height: 1}}]
