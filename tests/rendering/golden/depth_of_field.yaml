extends: _box.yaml
background: "#101420"
camera: {position: [0, 0.3, 2.8], aperture: 0.35, focus: box}
objects:
  box: {scale: 0.7, position: [-0.6, 0, 0]}
  far: {mesh: box, position: [1.6, -0.5, -6], scale: 2, material: {color: white}}
variants: {without: {camera.aperture: 0}}
