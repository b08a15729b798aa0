"""Defines the drawn frames that the encoders read."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from vfxrender.arrays import Pixels
from vfxrender.frozen import frozen_with_eq


@frozen_with_eq
class Footage:
    """A clip is a finished run of frames that can be read any number of times, one frame at a time."""

    size: tuple[int, int]
    fps: float
    count: int
    alpha: bool
    frames: Callable[[], Iterator[Pixels]]

    def thinned(self, count: int) -> Footage:
        """Gives a clip of the same duration in `count` frames, if that is fewer."""
        if count >= self.count:
            return self
        kept = [False] * self.count
        for index in range(count):
            kept[(2 * index * self.count + count) // (2 * count)] = True

        def frames() -> Iterator[Pixels]:
            return (frame for frame, keep in zip(self.frames(), kept, strict=True) if keep)

        return replace(self, fps=self.fps * count / self.count, count=count, frames=frames)

    def capped(self, fps: float) -> Footage:
        return self.thinned(max(1, math.floor(self.count * fps / self.fps + 1e-9)))

    def resized(self, size: tuple[int, int]) -> Footage:
        from PIL import Image

        def frames() -> Iterator[Pixels]:
            # Hamming is sharp without the ringing that would cost bytes and stain a flat background.
            return (
                np.asarray(Image.fromarray(frame).resize(size, Image.Resampling.HAMMING)) for frame in self.frames()
            )

        return self if size == self.size else replace(self, size=size, frames=frames)

    def delays(self, ticks: int) -> Iterator[int]:
        """Yields how long each frame shows, at `ticks` a second. Rounding errors do not add up."""
        for index in range(self.count):
            yield math.floor((index + 1) * ticks / self.fps + 0.5) - math.floor(index * ticks / self.fps + 0.5)
