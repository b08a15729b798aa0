extends: _box.yaml
background: "#101420"
camera: {position: [1.6, 0.6, 3.4], target: [0, -0.5, 0]}
ground: {reflection: 0.8}
objects:
  box: {material: {color: orange}}
variants: {without: {ground.reflection: 0}}
