# A title catches the light, and then the wind takes it away as dust.
extends: ../_base.yaml
loop: false
duration: 4.3
poster: 55%
background: {top: "#07080d", bottom: "#191622"}
lights: product
bloom: true
ground: false
camera: {view: front, margin: 0.18, orbit: {from: -8, to: 6}}
objects:
  title:
    mesh: {text: Farewell, depth: 0.14}
    material: {preset: gold, roughness: 0.32}
    effects:
      - glint: {progress: {from: 0, to: 1, end: 1.1}, color: "#fff1cf"}
      - dust: {progress: {from: 0, to: 1, start: 0.8, end: 4.3}}
