"""These readers turn the files that a scene names into meshes, pixels and sound. Nothing here needs OpenGL."""
