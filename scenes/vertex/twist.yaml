# A copper bar is wrung.
extends: ../_base.yaml
poster: 45%
background: {top: "#1d2b3a", bottom: "#51708c"}
objects:
  bar:
    mesh: box
    scale: [2.4, 0.62, 0.62]
    position: [0, 0.14, 0]
    material: {color: "#ffb08a", metallic: 1, roughness: 0.3}
    effects:
      - twist: {direction: x, angle: {keys: {5%: 0, 45%: 420, 55%: 420, 95%: 0}, ease: in_out_cubic}}
ground: {y: -0.31}
