# 102,400 lit blades, all at full density.
duration: 1
background: "#8fbbe8"
ground: false
shadows: false
camera: {position: [0, 3, 8], target: [0, 0, 0], fov: 40}
objects:
  lawn:
    mesh: {plane: [10, 10]}
    effects:
      - grass: {density: 1024, height: 0.5, width: 0.024, near: 50, far: 100}
