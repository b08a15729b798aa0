# The logo on a dark mirror, which the first and the last shot share.
background: {shader: glow.glsl}
exposure: 0.3
ground: {y: -0.5, reflection: 0.22, roughness: 0.12}
objects:
  mark:
    mesh: {svg: ../../assets/logo.svg, depth: 0.22, bevel: 0.02}
    material: {roughness: 0.3, clearcoat: 1}
    parts:
      shape_1: {position: [0, 0, 0.06]}
      shape_2: {material: {color: "#4f6bff"}}
  ball:
    mesh: sphere
    parent: mark
    fit: 0.18
    position: [0, 0.21, 0.17]
    material: {color: "#ffb02e", roughness: 0.2}
