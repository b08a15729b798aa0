"""A thin layer over moderngl that knows nothing of scenes: the device, programs, buffers, textures and targets."""
