"""From a time to a `FrameState`: transforms, deformation, clip bounds, the camera and the lights."""
