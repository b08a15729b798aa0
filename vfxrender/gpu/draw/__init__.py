"""Makes the draw calls for meshes, patches and growth. Passes and queries decide what to draw, and these know how."""
