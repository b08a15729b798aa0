"""Works out which frame of a video shows when, and reads its frames in any order."""

from __future__ import annotations

from collections.abc import Callable, Generator

import numpy as np
from numpy.typing import ArrayLike

from vfxrender.arrays import Floats, Pixels
from vfxrender.caching import may_reuse
from vfxrender.files import LocalFile
from vfxrender.frozen import frozen, frozen_with_eq

_ROUNDING = 0.000501  # seconds; Matroska rounds a frame's time to a millisecond
_KEPT_BYTES = 100_000_000  # of the frames that are decoded ahead for playing backward
_KEPT_FRAMES = 32
_TOO_SHORT, _USUAL = 10, 100  # milliseconds; browsers show an animated image's frame of up to the first for the second

Decoded = Callable[[], list[Pixels]]
"""A decoded frame gives its `FrameReader.levels` when it is called, so one that is passed over is not converted."""


@frozen
class Video:
    """This is what is known of a video file without decoding it. A subclass decodes one kind of file."""

    file: LocalFile
    size: tuple[int, int]  # in pixels, upright
    aspect: float  # as it is shown; its pixels need not be square
    has_alpha: bool
    times: Floats  # when each frame begins, in seconds, ascending
    duration: float

    def frames(self, first: int) -> Generator[tuple[int, Decoded]]:
        """Decodes from frame `first` on, and gives each frame with its number."""
        raise NotImplementedError

    def seek_cost(self, number: int) -> float:
        """Gives the time that a new decoder takes to reach a frame, in units of one frame read in order."""
        raise NotImplementedError


@frozen_with_eq
class Playback:
    """A playback is a stretch of a video on a scene's clock. It is a `LivePicture`."""

    video: Video
    trim: tuple[float, float]
    start: float = 0.0
    speed: float = 1.0
    loop: bool = False

    @property
    def aspect(self) -> float:
        return self.video.aspect

    @property
    def has_alpha(self) -> bool:
        return self.video.has_alpha

    def frame_at(self, time: float) -> int:
        begin, end = self.trim
        played = max(time - self.start, 0) * self.speed + _ROUNDING
        position = begin + (played % (end - begin) if self.loop else played)
        position = max(min(position, end - _ROUNDING), begin + _ROUNDING)
        return max(int(np.searchsorted(self.video.times, position, "right")) - 1, 0)

    def open(self) -> VideoReader:
        return VideoReader(self.video)


class VideoReader:
    """Reads on while frames are asked for in order, and starts a new decoder to go back or far ahead."""

    def __init__(self, video: Video) -> None:
        self._video = video
        self._frames: Generator[tuple[int, Decoded]] | None = None
        self._kept: dict[int, list[Pixels]] = {}
        self._decoded = self._asked = -1
        self._most = min(max(_KEPT_BYTES // (5 * video.size[0] * video.size[1]), 1), _KEPT_FRAMES)

    def levels(self, number: int) -> list[Pixels]:
        if not may_reuse():
            self._decode(number, number)
        elif number not in self._kept:
            # A step back is likely to be followed by more, as in a pingpong, so the frames before it are kept too.
            first = max(number - self._most + 1, 0) if 0 < self._asked - number <= self._most else number
            self._decode(first, number)
        self._asked = number
        return self._kept[number]

    def close(self) -> None:
        if self._frames:
            self._frames.close()
        self._frames = None

    def _decode(self, first: int, last: int) -> None:
        if not 0 < first - self._decoded <= self._video.seek_cost(first):
            self.close()
        self._kept.clear()
        # Taken out while it runs, so that a decoder that has failed is not asked again.
        frames, self._frames = self._frames or self._video.frames(first), None
        while last not in self._kept:
            self._decoded, frame = next(frames)
            if self._decoded >= first:
                self._kept[self._decoded] = frame() if self._decoded == last else [level.copy() for level in frame()]
        self._frames = frames


def animation_times(delays: ArrayLike) -> Floats:
    """Gives when each frame of an animated image begins, and then its end, in seconds. `delays` are milliseconds."""
    return np.cumsum([0, *np.where(np.greater(delays, _TOO_SHORT), delays, _USUAL)]) / 1000
