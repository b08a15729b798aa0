# A line refines into a curve as its tessellation level rises.
extends: ../_base.yaml
loop: pingpong
camera: {orbit: -14, elevation: 14}
captions:
  - {text: "Level 1: straight segments", end: 22%, position: top_left}
  - {text: "Level 24: a smooth tube", start: 78%, position: top_left}
objects:
  line:
    mesh:
      curve: [[-1.5, 0.1, 0], [-0.9, 1, -0.3], [-0.3, 0.15, 0.4], [0.5, 1.1, 0.2], [0.2, 0.7, -0.6], [0.9, 0.1, 0], [1.5, 0.8, 0.2]]
      width: 0.14
    tessellation: {keys: {20%: 1, 65%: 5, 85%: 24}}
    material: {color: "#4f6bff", roughness: 0.25}
