extends: _box.yaml
background: black
bloom: true
objects:
  box: {scale: 0.4, material: {emissive: orange, emissive_strength: 8}}
variants: {without: {bloom: false}}
