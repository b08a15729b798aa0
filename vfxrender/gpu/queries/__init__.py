"""Asks what only the GPU can answer, since deformation exists only as GLSL. The answers are NumPy arrays."""
