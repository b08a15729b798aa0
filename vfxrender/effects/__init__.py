"""Reads effect files, and assembles shaders from their headers and their GLSL. Nothing here needs OpenGL."""
