"""Mixes decoded sounds into one stereo track that never clips.

A sample depends only on its place in the clip, so any stretch of the mix is the same alone as it is in the whole.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vfxrender.arrays import Floats
from vfxrender.assets.sound import RATE
from vfxrender.frozen import frozen_with_eq

CEILING = 10 ** (-1 / 20)  # -1 dBFS, which leaves room for what AAC and Opus overshoot
_STEP = RATE // 100  # samples between two values of the limiter's gain
_REACH = 12  # steps; the limiter takes twice this to turn the mix down ahead of a peak, and to recover
_BLOCK = 500 * _STEP


@frozen_with_eq
class Voice:
    """A voice is a decoded sound in its place in the clip. Places and lengths are in samples."""

    path: Path  # raw stereo, as 32-bit floats
    period: float  # after which they repeat; it is not rounded, or a loop would drift from its picture
    start: int  # where the first of them falls
    heard: range
    fade_in: range
    fade_out: range
    volume: Callable[[Floats], Floats]  # at times of the clip, in seconds

    def add_to(self, mix: Floats, first: int) -> None:
        """Adds itself to a block of the mix that begins at sample `first`."""
        places = np.arange(max(first, self.heard.start), min(first + len(mix), self.heard.stop))
        if len(places):
            samples = np.memmap(self.path, "<f4", "r").reshape(-1, 2)
            gain = np.minimum((places - self.fade_in.start + 1) / (len(self.fade_in) + 1), 1)
            gain *= np.minimum((self.fade_out.stop - places) / (len(self.fade_out) + 1), 1) * self.volume(places / RATE)
            numbers = ((places - self.start) % self.period).astype(int)
            gain *= numbers <= len(samples)  # a sound may end before its picture does
            played = np.nan_to_num(samples[np.minimum(numbers, len(samples) - 1)], posinf=0, neginf=0)
            mix[places[0] - first : places[-1] + 1 - first] += played * gain[:, None]


def mixed(voices: Sequence[Voice], stretch: range) -> Iterator[Floats]:
    """Gives the samples of `stretch` in blocks, each (samples, 2) of 32-bit floats."""
    margin = (2 * _REACH + 2) * _STEP
    for first in range(stretch.start // _STEP * _STEP, stretch.stop, _BLOCK):
        mix = np.zeros((_BLOCK + 2 * margin, 2))
        for voice in voices:
            voice.add_to(mix, first - margin)
        block = _limited(mix)[margin:-margin]
        yield block[max(stretch.start - first, 0) : stretch.stop - first].astype("<f4")


def _limited(mix: Floats) -> Floats:
    """Applies a look-ahead limiter, which turns the mix down smoothly round whatever would pass the ceiling."""
    allowed = CEILING / np.maximum(np.abs(mix).reshape(-1, 2 * _STEP).max(axis=1), CEILING)
    if allowed.min() == 1:
        return mix
    # A mean of minima is never above what a step allows, as long as the minima reach further than the mean.
    held = sliding_window_view(np.pad(allowed, _REACH + 1, "edge"), 2 * _REACH + 3).min(axis=1)
    gains = sliding_window_view(np.pad(held, _REACH, "edge"), 2 * _REACH + 1).mean(axis=1)
    return mix * np.interp(np.arange(len(mix)), (np.arange(len(gains)) + 0.5) * _STEP, gains)[:, None]
