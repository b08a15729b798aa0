"""Defines meshes, and the operations that make and refine them. Nothing here reads a file or needs OpenGL."""
