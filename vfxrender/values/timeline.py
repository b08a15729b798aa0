"""Relates frames, seconds and the ends of a clip to one another.

A *frame* is a picture of the clip, known by its number. A *time* is in seconds from the clip's start, and may lie
outside it. The *clock* is the time that animations then see: held at the ends, wrapped or turned back. *Moments* are
many clocks at once, and an `Instant` is one time with its clock.
"""

from __future__ import annotations

import math
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.frozen import frozen_with_eq

Loop = Literal["false", "true", "pingpong"]


@frozen_with_eq
class Timeline:
    """A timeline holds a clip's length, its frame rate and how it loops."""

    duration: float
    fps: float | None
    """It is None only on a `continuous` timeline."""
    loop: Loop = "false"
    stagger: float = 0.0
    """This is the seconds by which the last piece lags the first, outside a loop.

    Their animations are that much shorter.
    """
    count: int | None = None
    """A clip of shots gives its number of frames here, because each shot is rounded to whole frames."""

    @classmethod
    def without_frames(cls, duration: float, loop: Loop = "false") -> Timeline:
        return cls(duration, None, loop)

    @cached_property
    def frames(self) -> int:
        return round(self.duration * self.rate) if self.count is None else self.count

    @cached_property
    def end(self) -> float:
        """Gives the time of the last frame, or of one frame after it in a loop."""
        return self.duration if self.is_continuous else self.time_of(self.frames - (self.loop == "false"))

    @property
    def is_continuous(self) -> bool:
        return self.fps is None

    @property
    def rate(self) -> float:
        """Gives its frames a second. Asking a continuous timeline for anything about frames is a mistake."""
        assert self.fps is not None
        return self.fps

    @property
    def continuous(self) -> Timeline:
        """Gives the same clip without frames, for whatever must not depend on the frame rate."""
        return Timeline.without_frames(self.duration, self.loop)

    @property
    def period(self) -> float:
        """Gives the time at which the phase reaches 1."""
        return max(self.end - self.stagger, 0.0)

    def time_of(self, frame: float) -> float:
        return frame / self.rate

    def frame_at(self, time: float) -> int:
        """Gives the number of the frame that is nearest to `time`."""
        nearest = math.floor(time * self.rate + 0.5)
        return min(nearest, self.frames - 1) if self.loop == "false" else nearest % self.frames

    def key_times(self, times: Floats) -> Floats:
        """Keys at 100% fall where the phase is 1, and no key is later than the end."""
        ends = np.where(times <= self.duration - self.stagger + 1e-9, self.period, self.end)
        return np.where(times >= self.duration, self.end, np.minimum(times, ends))

    def whole_cycles(self, rate: float) -> float:
        """Gives `rate`, in cycles a second, rounded in a loop so that it leaves no seam but still moves."""
        if self.loop != "true" or rate == 0:
            return rate
        return math.copysign(max(1, round(abs(rate) * self.end)), rate) / self.end

    def first_times(self, clocks: Floats) -> Floats:
        """Gives the first time at which animations see each clock. The very end of a loop would be its start again."""
        return clocks / 2 if self.loop == "pingpong" else np.minimum(clocks, self.end * (1 - 1e-9))

    def moments(self, times: Floats) -> Moments:
        """Gives the times that animations see, by clamping or wrapping these times into the clip."""
        if self.loop == "false":
            return Moments(self, np.clip(times, 0, self.end))
        wrapped = Moments(self, times % self.end)
        return wrapped.out_and_back() if self.loop == "pingpong" else wrapped


class PieceFacts(NamedTuple):
    """This is what expressions know about the piece at each of some moments. One row may stand for all."""

    numbers: Floats  # from 0
    total: int
    centers: Floats  # at rest, in object space
    clip_times: Floats | None = None  # for pieces whose clocks run from their births: the clip's, by which they hear


WHOLE_OBJECT = PieceFacts(np.zeros(1), 1, np.zeros((1, 3)))


class Moments(NamedTuple):
    """These are the times at which animations are sampled, all at once. Each may belong to a different piece."""

    timeline: Timeline
    times: Floats  # from 0 to the timeline's end
    pieces: PieceFacts = WHOLE_OBJECT

    @property
    def phases(self) -> Floats:
        period = self.timeline.period
        return np.minimum(self.times / period, 1) if period else np.ones_like(self.times)

    def first(self) -> Moments:
        """Gives the first of them, as a whole object sees it."""
        heard = self.pieces.clip_times
        return Moments(self.timeline, self.times[:1]).heard_at(None if heard is None else float(heard[0]))

    def heard_at(self, clock: float | None) -> Moments:
        """Gives the same moments, at which `sound()` and `beat()` hear the clip at another clock, if one is given."""
        return self if clock is None else self._replace(pieces=self.pieces._replace(clip_times=np.array([clock])))

    def out_and_back(self) -> Moments:
        end, fps = self.timeline.end, self.timeline.fps
        times = end - np.abs(end - 2 * self.times)
        # Rounded in frames, so that a frame on the way back shows the very time of its twin on the way out.
        return self._replace(times=np.round(times * fps, 6) / fps if fps else times)
