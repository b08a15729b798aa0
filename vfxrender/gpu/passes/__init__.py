"""The passes turn a `FrameState` into pixels. `pipeline.py` lists them in order, and each has a file of its own."""
