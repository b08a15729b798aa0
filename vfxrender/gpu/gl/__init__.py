"""This thin layer over moderngl knows nothing of scenes. It has the device, programs, buffers, textures and targets."""
