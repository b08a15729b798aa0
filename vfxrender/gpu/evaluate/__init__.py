"""Turns a time into a `FrameState`: transforms, deformation, clip bounds, the camera and the lights."""
