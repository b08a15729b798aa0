# What a new user tries first.
objects:
  hero:
    mesh: knot
    effects: [black_hole]
