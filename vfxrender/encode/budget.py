"""Finds the best picture that fits in `max_bytes`. It gives up quality first, then frames and size, never time."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from vfxrender.encode.footage import Footage
from vfxrender.errors import WorkError

_FULL = 0.93  # of the budget: another try could not gain enough to be seen
_TRIES = 7
_SLOWEST = 8  # frames a second; below it a clip reads as a slide show
_STEPS = ((2, 1), (2, 0.84), (2, 0.7), (2, 0.58), (3, 0.5), (3, 0.4), (3, 0.32), (4, 0.25))
"""Each step keeps one frame in so many, at this fraction of the width."""


class Codec(NamedTuple):
    """A codec writes one format at any quality, and says how far that quality may be lowered."""

    write: Callable[[Footage, Path, float], str]
    """Takes a loss from 0, the usual quality, to 1, the worst. Gives the quality in the format's own terms."""
    bearable: float  # the loss past which a smaller or less fluent clip looks better
    lavish: tuple[float, ...] = ()  # losses below 0, the best first, on which spare bytes are well spent


class Fit(NamedTuple):
    """A fit is the version of a clip that was written, with a list of what it gave up to meet the budget."""

    clip: Footage
    given_up: list[str]


def fit(clip: Footage, codec: Codec, path: Path, most: int, name: str) -> Fit:
    """Writes `path`. Raises WorkError if nothing fits."""
    trial, kept_quality = path.with_name(f"{path.name}.trial"), ""

    def attempt(version: Footage, loss: float) -> int:
        nonlocal kept_quality
        quality = codec.write(version, trial, loss)
        length = trial.stat().st_size
        if length <= most:  # each try that fits is better than the one before
            os.replace(trial, path)
            kept_quality = quality
        return length

    if (length := attempt(clip, 0)) <= most:
        for loss in codec.lavish:
            if length >= _FULL * most or attempt(clip, loss) <= most:
                break
        return Fit(clip, [])
    version, loss, usual = clip, codec.bearable, length
    length = attempt(clip, loss)
    smaller = list(_smaller(clip))
    while length > most and smaller:
        # Skip the steps that cannot be enough even if the bytes fell as fast as the pixels.
        enough = _pixels(version) * most / length
        while _pixels(version := smaller.pop(0)) > 1.3 * enough and smaller:
            pass
        length = attempt(version, loss)
    too_good = 0.0, usual * _pixels(version) / _pixels(clip)
    if length > most:
        too_good, loss = (loss, length), 1
        if (length := attempt(version, loss)) > most:
            least = f"{version.size[0]}x{version.size[1]} with the worst quality"
            raise WorkError(
                f'"{name}" does not fit in {most:,} bytes: even at {least} it takes {length:,};'
                " raise max_bytes, or shorten or simplify the clip"
            )
    _narrow(lambda loss: attempt(version, loss), too_good, (loss, length), most)
    given_up = [kept_quality]
    given_up += [f"{version.fps:.3g} frames a second in place of {clip.fps:.3g}"] * (version.count != clip.count)
    given_up += ["{}x{} in place of {}x{}".format(*version.size, *clip.size)] * (version.size != clip.size)
    return Fit(version, given_up)


def _narrow(attempt: Callable[[float], int], over: tuple[float, float], under: tuple[float, int], most: int) -> None:
    """Tries losses between one whose file is too large and one whose file fits, each given with its bytes."""
    for _ in range(_TRIES):
        if under[1] >= _FULL * most:
            break
        # Bytes fall about exponentially with the loss. Staying off the ends keeps a bad guess from stalling the search.
        share = math.log(most * (1 + _FULL) / 2 / under[1]) / math.log(max(over[1], most) / under[1])
        loss = under[0] + (over[0] - under[0]) * min(max(share, 0.15), 0.85)
        if (length := attempt(loss)) <= most:
            under = loss, length
        else:
            over = loss, length


def _smaller(clip: Footage) -> Iterator[Footage]:
    seen = {(clip.count, clip.size)}
    for stride, share in _STEPS:
        count = math.ceil(clip.count / max(1, min(stride, int(clip.fps / _SLOWEST))))
        width, height = (min(side, max(2, 2 * round(side * share / 2))) if share < 1 else side for side in clip.size)
        if (count, (width, height)) not in seen:
            seen.add((count, (width, height)))
            yield clip.thinned(count).resized((width, height))


def _pixels(clip: Footage) -> int:
    return clip.count * clip.size[0] * clip.size[1]
