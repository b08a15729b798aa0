# A box becomes a ball.
extends: ../_base.yaml
duration: 5
loop: pingpong
poster: 25%
background: {top: "#101a2e", bottom: "#27406b"}
objects:
  box:
    mesh: box
    rotation: {from: [0, 0, 0], to: [0, 50, 0], ease: in_out_sine}
    tessellation: 6
    material: {color: "#1d4fd8", wireframe: "#d7f3ff", roughness: 0.45}
    effects:
      - spherify: {radius: 0.62, progress: {from: 0, to: 1, start: 10%, end: 92%, ease: in_out_sine}}
