"""Tells whether two clips or stills show the same, for `vfxrender compare`."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from vfxrender.arrays import Pixels
from vfxrender.encode.codecs import FASTEST
from vfxrender.encode.decode import Shown, decoded
from vfxrender.encode.footage import Footage
from vfxrender.encode.formats import FORMATS, PNG
from vfxrender.encode.likeness import Difference, difference
from vfxrender.errors import InputError

_ROUNDING = 0.0101  # seconds; a GIF's clock ticks in hundredths
_TICK = 0.0015  # seconds by which a clock of thousandths may miss the end of a frame
_RATE_SAMPLE = 4  # frames


class Pair(NamedTuple):
    """A pair is two frames that show at the same time, one from each file, with their difference."""

    difference: Difference
    frame: int  # from 0, in the file that has had more frames so far: a GIF merges equal ones
    time: float
    pictures: tuple[Pixels, Pixels]


class Comparison(NamedTuple):
    """A comparison holds the pair of frames that differ most, and any mismatch of size or length."""

    worst: Pair | None  # None if the sizes differ
    mismatch: str | None  # of size or length


class _Frame(NamedTuple):
    pixels: Pixels
    number: int
    start: float
    end: float


def compared(one: Path, other: Path) -> Comparison:
    """Compares two files. Frames are paired by the time at which they show, so the formats may differ."""
    with closing(decoded(one)) as first, closing(decoded(other)) as second:
        clips = _timed(_thinned(first, one, other), one), _timed(_thinned(second, other, one), other)
        a, b = map(next, clips)
        if a.pixels.shape != b.pixels.shape:
            sizes = (f"{frame.pixels.shape[1]}x{frame.pixels.shape[0]}" for frame in (a, b))
            return Comparison(None, "the sizes are {} and {}".format(*sizes))
        worst = _pair(a, b)
        while following := next(clips[0] if a.end <= b.end else clips[1], None):
            a, b = (following, b) if a.end <= b.end else (a, following)
            # Clocks round differently, so a frame also overlaps its partner's neighbours by a little.
            overlap = min(a.end, b.end) - max(a.start, b.start)
            if overlap > min(a.end - a.start, b.end - b.start) / 2:
                worst = max(worst, _pair(a, b), key=lambda pair: pair.difference.amount)
        a, b = (deque(chain([last], rest), 1)[0] for last, rest in zip((a, b), clips, strict=True))
    stills = a.number == b.number == 0 and not (a.end and b.end)
    if stills or abs(a.end - b.end) <= min(_ROUNDING, (a.end - a.start) * 0.6, (b.end - b.start) * 0.6):
        return Comparison(worst, None)
    lengths = (f"{last.end:.3f} s ({last.number + 1} frames)" if last.end else "a still" for last in (a, b))
    return Comparison(worst, "the lengths are {} and {}".format(*lengths))


def _thinned(frames: Iterator[Shown], path: Path, partner: Path) -> Iterator[Shown]:
    """Keeps only the frames that the partner's format would keep, if the clip is too fast for that format."""
    own, fastest = (FASTEST.get(FORMATS.get(each.suffix.lower(), PNG), math.inf) for each in (path, partner))
    head = list(islice(frames, _RATE_SAMPLE if fastest < own else 0))
    frames = chain(head, frames)
    if not 0 < sum(frame.seconds for frame in head) < len(head) / fastest - _TICK:
        return frames
    lengths = [frame.seconds for frame in decoded(path)]
    duration, pixels = sum(lengths), (frame.pixels for frame in frames)
    clip = Footage((0, 0), len(lengths) / duration, len(lengths), True, lambda: pixels)
    clip = clip.thinned(max(1, math.floor((duration + _TICK) * fastest)))
    return (Shown(kept, 1 / clip.fps) for kept in clip.frames())


def _timed(frames: Iterator[Shown], path: Path) -> Iterator[_Frame]:
    start, number = 0.0, -1
    for number, (pixels, seconds) in enumerate(frames):
        yield _Frame(pixels, number, start, start + seconds)
        start += seconds
    if number < 0:
        raise InputError(f'"{path}" has no frames')


def _pair(a: _Frame, b: _Frame) -> Pair:
    return Pair(difference(a.pixels, b.pixels), max(a.number, b.number), max(a.start, b.start), (a.pixels, b.pixels))
