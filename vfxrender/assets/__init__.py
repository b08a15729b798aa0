"""Readers that turn the files a scene names into meshes and pixels. Nothing here needs OpenGL."""
