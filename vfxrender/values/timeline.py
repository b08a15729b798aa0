"""How frames, seconds and the ends of a clip relate."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from vfxrender.arrays import Floats

Loop = Literal["false", "true", "pingpong"]


@dataclass(frozen=True)
class Timeline:
    duration: float
    fps: float | None
    """None is the clip as an unbroken stretch of time, for what must not depend on the frame rate."""
    loop: Loop = "false"

    @cached_property
    def frames(self) -> int:
        return round(self.duration * (self.fps or 0))

    @cached_property
    def end(self) -> float:
        """When the phase is 1: on the last frame, or one frame after it in a loop."""
        if self.fps is None:
            return self.duration
        return (self.frames - (self.loop == "false")) / self.fps

    def time_of(self, frame: float) -> float:
        return frame / (self.fps or 1)

    def frame_at(self, time: float) -> int:
        """The nearest frame."""
        nearest = math.floor(time * (self.fps or 1) + 0.5)
        return min(nearest, self.frames - 1) if self.loop == "false" else nearest % self.frames

    def key_times(self, times: Floats) -> Floats:
        """Keys at the duration, or later than the end, fall on the end."""
        return np.where(times >= self.duration, self.end, np.minimum(times, self.end))

    def whole_cycles(self, rate: float) -> float:
        """`rate` in cycles a second, rounded in a loop so that it has no seam but still moves."""
        if self.loop != "true" or rate == 0:
            return rate
        return math.copysign(max(1, round(abs(rate) * self.end)), rate) / self.end

    def moments(self, times: Floats) -> Moments:
        """What animations see at these times of the clip, which may lie outside it."""
        if self.loop == "false":
            return Moments(self, np.clip(times, 0, self.end))
        wrapped = Moments(self, times % self.end)
        return wrapped.out_and_back() if self.loop == "pingpong" else wrapped


class Moments(NamedTuple):
    timeline: Timeline
    times: Floats  # from 0 to the timeline's end

    @property
    def phases(self) -> Floats:
        return self.times / self.timeline.end if self.timeline.end else np.ones_like(self.times)

    def out_and_back(self) -> Moments:
        end, fps = self.timeline.end, self.timeline.fps
        times = end - np.abs(end - 2 * self.times)
        # Rounded in frames, so that a frame on the way back shows the very time of its twin on the way out.
        return Moments(self.timeline, np.round(times * fps, 6) / fps if fps else times)
