extends: _ball.yaml
environment: {file: _field.hdr, rotation: 40}
objects:
  ball: {material: {color: white, metallic: 1, roughness: 0.15}}
variants: {without: {environment.rotation: 0}}
