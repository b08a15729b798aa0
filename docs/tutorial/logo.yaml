size: 640x360
background: {top: "#0b0d1a", bottom: "#2a2f5e"}
ground: {reflection: 0.3, roughness: 0.2}
bloom: 0.5
camera: {elevation: 10, zoom: 0.85}
objects:
  logo:
    mesh: {svg: logo.svg, depth: 0.2}
    rotation: {from: [0, -40, 0], to: [0, 26, 0], ease: out_cubic}
    effects:
      - reveal: {color: "#ffb02e"}
