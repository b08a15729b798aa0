# A logo is pulled into a black hole.
extends: ../_base.yaml
duration: 5
poster: 23%
background: {top: "#05060f", bottom: "#171a33"}
ground: false
bloom: 0.25
camera: {elevation: 10, orbit: -8, zoom: 1.1}
objects:
  logo:
    mesh: {svg: ../assets/logo.svg, depth: 0.16}
    effects: [black_hole]
