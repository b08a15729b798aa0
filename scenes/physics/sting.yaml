# A logo sting: it draws itself on, glints and shatters.
extends: ../_base.yaml
loop: false
duration: 6
time: {keys: {0: 0, 3.4: 3.4, 4.4: 3.62, 6: 5.2}}
background: "#0b0d12"
lights: product
bloom: 0.5
ground: {reflection: 0.25, roughness: 0.2}
camera:
  position: {from: [0, 0.15, 3.3], to: [0, 0.75, 4], start: 3.4, ease: in_out_sine}
  target: {from: [0, -0.05, 0], to: [0, -0.35, 0.3], start: 3.9, ease: in_out_sine}
  orbit: {from: -22, to: 16}
  fov: 28
objects:
  logo:
    mesh: {svg: ../assets/logo.svg, depth: 0.14, bevel: 0.012}
    material: {roughness: 0.3, clearcoat: 1}
    effects:
      - draw: {shown: {from: 0, to: 1, start: 0.1, end: 2}}
      - glint: {progress: {from: 0, to: 1, start: 2.1, end: 3.1}}
    shatter: {at: 3.35, shards: 120, force: 1.6}
