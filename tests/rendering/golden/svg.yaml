extends: _base.yaml
objects:
  logo: {mesh: {svg: ../../../scenes/assets/logo.svg, depth: 0.3}}
variants: {without: {objects.logo.mesh.depth: 0}}
