"""Holds the eases and the timing that all steps share."""

from __future__ import annotations

from vfxrender.compose.flat.plane import Area

NUDGE = 1e-9  # lets a frame that rounding put just before a time count as on it
_COMING, _GOING = 0.35, 0.2  # seconds


def progress(time: float, start: float, seconds: float) -> float:
    """Runs from 0 at `start` to 1 after so many `seconds`."""
    if time + NUDGE >= start + seconds:
        return 1.0
    return max((time - start) / seconds, 0.0) if seconds else 0.0


def settling(x: float) -> float:
    """This ease is like a damped spring that arrives on time. It has no speed or acceleration at either end."""
    return 1 - (1 - x) ** 4 * (1 + 4 * x + 10 * x * x)


def coming(time: float, start: float, end: float) -> float:
    """Gives how far a mark that shows between two times has come in."""
    return settling(progress(time, start, min(_COMING, (end - start) / 2)))


def staying(time: float, start: float, end: float) -> float:
    """Gives how much of such a mark is left. It has gone at its `end`."""
    seconds = min(_GOING, (end - start) / 2)
    gone = progress(time, end - seconds, seconds)
    return 1 - gone * gone * (3 - 2 * gone)


def between(one: Area, other: Area, share: float) -> Area:
    return other if share == 1 else Area(*(a + (b - a) * share for a, b in zip(one, other, strict=True)))
