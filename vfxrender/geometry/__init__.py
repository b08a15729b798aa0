"""Meshes, materials and the files that they come from. NumPy only: nothing here needs OpenGL."""
