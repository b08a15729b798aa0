"""Effect files: their headers, their GLSL, and the shaders assembled from them. Nothing here needs OpenGL."""
