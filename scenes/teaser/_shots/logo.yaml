# The logo turns to face the camera, and its dot falls into place.
extends: mark.yaml
duration: 3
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
