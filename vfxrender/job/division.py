"""These names have moved to `frame_sets.py`."""

from vfxrender.job.frame_sets import Draft, FrameSet, is_streamed

__all__ = ["Draft", "FrameSet", "is_streamed"]
