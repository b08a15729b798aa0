# A logo sting: it draws itself on, glints and shatters.
extends: ../_base.yaml
loop: false
duration: 6
time: {keys: {0: 0, 3.4: 3.4, 4.4: 3.62, 6: 5.2}}  # slow motion from 3.4 s to 4.4 s
background: "#0b0d12"
lights: product
bloom: 0.5
ground: {reflection: 0.25, roughness: 0.2}
camera:  # it frames a logo of any shape, and then rises to show the shards
  view: front
  frame: start
  margin: 0.18
  fov: 28
  orbit: {from: -22, to: 16}
  elevation: {from: 4, to: 16, start: 3.4, ease: in_out_sine}
  zoom: {from: 1, to: 0.7, start: 3.4, ease: in_out_sine}
objects:
  logo:
    mesh: {svg: ../assets/logo.svg, depth: 0.14, bevel: 0.012}  # put your own SVG here
    material: {roughness: 0.3, clearcoat: 1}
    effects:
      - draw: {shown: {from: 0, to: 1, start: 0.1, end: 2}}
      - glint: {progress: {from: 0, to: 1, start: 2.1, end: 3.1}}
    shatter: {at: 3.35, shards: 120, force: 1.6}  # without this line and `time`, it stays whole
