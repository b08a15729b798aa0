# A number counts up, and a caption keeps pace with it.
extends: _base.yaml
loop: false
poster: 90%
background: {top: "#1b1740", bottom: "#0b0a18"}
ground: {reflection: 0.2, roughness: 0.25}
camera: {view: front, elevation: 6, zoom: 0.8, orbit: {from: -32, to: -4, ease: out_cubic}}
objects:
  count:
    mesh: {text: "{value:,d}", value: {from: 0, to: 12480, end: 70%, ease: out_cubic}, anchor: right, depth: 0.16}
    material: {color: white, roughness: 0.3}
  star:
    mesh: {text: ★, depth: 0.2, bevel: 0.05}
    position: [0.62, 0.06, 0]
    scale: 1.15
    rotation: {from: [0, -720, 0], to: [0, 0, 0], end: 70%, ease: out_cubic}
    material: gold
captions:
  - {text: "↑ {value:.0%} this month", value: {from: 0, to: 0.38, end: 70%, ease: out_cubic}, size: 0.06,
     at: {from: [50%, 24%], to: [50%, 19%], end: 30%, ease: out_cubic}, color: "#8ff0b4", background: "#123527"}
