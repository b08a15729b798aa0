size: 640x360
background: {top: "#0b0d1a", bottom: "#2a2f5e"}
camera: {view: front, elevation: 8, zoom: 0.8}
objects:
  title:
    mesh: {text: Hello world}
    material: gold
    split: letters
    stagger: 0.06
    effects: [pop]
captions:
  - {text: Version 1.0 is out, start: 1.5, size: 0.07}
