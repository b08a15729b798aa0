# A title forms from dust: the effect runs backward, with the wind from the right, so that it reads from the left.
extends: ../_base.yaml
loop: false
duration: 4.5
poster: 45%
background: {top: "#050a1c", bottom: "#12224d"}
lights: product
bloom: true
ground: false
camera: {view: front, margin: 0.18, orbit: {from: 10, to: 0, ease: out_sine}}
objects:
  title:
    mesh: {text: Stardust, depth: 0.14}
    material: {color: "#8fd8ff", roughness: 0.3}
    effects:
      - dust: {progress: {from: 0.97, to: 0, end: 3.3}, direction: [-1, 0.4, 0]}
      - glint: {progress: {from: 0, to: 1, start: 3.1, end: 4.2}}
