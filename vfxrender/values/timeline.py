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
    stagger: float = 0.0
    """For pieces outside a loop, the seconds from the first to the last. Their animations are that much shorter."""
    count: int | None = None
    """For a clip of shots, its number of frames: each shot is rounded to whole frames, so `duration` cannot say."""

    @cached_property
    def frames(self) -> int:
        return round(self.duration * (self.fps or 0)) if self.count is None else self.count

    @cached_property
    def end(self) -> float:
        """The time of the last frame, or of one frame after it in a loop."""
        if self.fps is None:
            return self.duration
        return (self.frames - (self.loop == "false")) / self.fps

    @property
    def period(self) -> float:
        """When the phase is 1."""
        return max(self.end - self.stagger, 0.0)

    def time_of(self, frame: float) -> float:
        return frame / (self.fps or 1)

    def frame_at(self, time: float) -> int:
        """The nearest frame."""
        nearest = math.floor(time * (self.fps or 1) + 0.5)
        return min(nearest, self.frames - 1) if self.loop == "false" else nearest % self.frames

    def key_times(self, times: Floats) -> Floats:
        """Keys at 100% fall where the phase is 1, and no key is later than the end."""
        ends = np.where(times <= self.duration - self.stagger + 1e-9, self.period, self.end)
        return np.where(times >= self.duration, self.end, np.minimum(times, ends))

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


class PieceFacts(NamedTuple):
    """What expressions know about the piece at each of some moments. One row may stand for all."""

    numbers: Floats  # from 0
    total: int
    centers: Floats  # at rest, in object space


WHOLE_OBJECT = PieceFacts(np.zeros(1), 1, np.zeros((1, 3)))


class Moments(NamedTuple):
    """The times at which animations are sampled, all at once. Each may belong to a different piece of an object."""

    timeline: Timeline
    times: Floats  # from 0 to the timeline's end
    pieces: PieceFacts = WHOLE_OBJECT

    @property
    def phases(self) -> Floats:
        period = self.timeline.period
        return np.minimum(self.times / period, 1) if period else np.ones_like(self.times)

    def out_and_back(self) -> Moments:
        end, fps = self.timeline.end, self.timeline.fps
        times = end - np.abs(end - 2 * self.times)
        # Rounded in frames, so that a frame on the way back shows the very time of its twin on the way out.
        return self._replace(times=np.round(times * fps, 6) / fps if fps else times)
