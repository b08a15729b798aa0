"""Answers what the world has to ask the device, since deformation exists only as GLSL."""
