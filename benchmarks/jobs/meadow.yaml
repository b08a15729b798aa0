# Grass with all its defaults, seen from close by, with shadows and the floor.
camera: {position: [0, 2, 6], target: [0, 0.3, 0]}
objects:
  lawn: {mesh: plane, scale: 20, effects: [grass]}
