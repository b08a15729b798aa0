"""Evaluates the values that the YAML alone decides, at any one time."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.values.timeline import Timeline
from vfxrender.values.tracks import Track


class Instant:
    """Evaluates animated keys at `time`, which need not fall on a frame of the clip, nor inside it."""

    def __init__(self, timeline: Timeline, time: float, heard: float | None = None) -> None:
        """`heard` is the clip's own clock, where a scene's `time` makes that differ and expressions listen to it."""
        self.timeline = timeline
        self.time, self.heard = time, heard
        self.moments = timeline.moments(np.array([time])).heard_at(heard)

    @cached_property
    def clock(self) -> float:
        """Gives the time that animations see, which is held at the clip's ends, wrapped or turned back."""
        return float(self.moments.times[0])

    def value(self, track: Track) -> Floats:
        return track.constant if track.curve is None else track.sample(self.moments)[0]

    def number(self, track: Track | None, absent: float = 0.0) -> float:
        return absent if track is None else float(self.value(track)[0])


def nearest_int(number: float) -> int:
    """Rounds an animated number to a whole one that fits a shader's `int`."""
    return int(min(max(np.floor(number + 0.5), -(2**31)), 2**31 - 1))
