"""From a scene to pixels. The only package that uses OpenGL."""
