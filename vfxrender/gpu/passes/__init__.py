"""From a `FrameState` to pixels. `pipeline.py` lists the passes in order, and each has a file of its own."""
