extends: _box.yaml
background: "#101420"
camera: {position: [1.6, 0.6, 3.4], target: [0, -0.5, 0]}
ground: {reflection: 1, roughness: 0.6}
objects:
  box: {material: {color: white}}
variants: {without: {ground.roughness: 0}}
