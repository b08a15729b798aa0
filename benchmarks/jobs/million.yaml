# A little over a million lit blades, all in view and at full density, with shadows.
duration: 30
size: 1080p
background: sky
lights: day
ground: false
camera: {position: [0, 15, 37], target: [0, 0, 3], fov: 36}
objects:
  lawn:
    mesh: {plane: [30, 30]}
    effects:
      - grass: {density: 1130, height: 0.5, width: 0.024, near: 100, far: 200}
