"""Turns a `World` into the plan for drawing it, which is a `FrameState`."""
