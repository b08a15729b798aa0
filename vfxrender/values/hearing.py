"""Gives the values of `sound()` and `beat()`, and their bounds, from what has been measured of a clip's mix."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vfxrender.arrays import Floats, Ints
from vfxrender.errors import Where
from vfxrender.frozen import frozen
from vfxrender.values.intervals import Interval

STEPS = 100  # measurements a second
_RANGE = 40  # decibels from a level of 0 to one of 1
_FALL = np.cos(np.linspace(0, np.pi / 2, 21)[:-1]) ** 2
"""This is how much is left of a level after each step. With the half of a measurement's window, that is 0.22 s."""
_BEAT_FALL = 0.24  # seconds from an onset to the end of its pulse
_MOST_BANDS = 256  # that are bounded one by one
_ROWS = 8192  # that are worked out at a time


class Levels(Protocol):
    """These say how loud a clip is. Times are the clip's, and a band is its two ends in hertz, or nothing."""

    def sound(self, times: Floats, *band: Floats) -> Floats: ...
    def beat(self, times: Floats) -> Floats: ...
    def sound_bounds(self, times: Interval, *band: Interval) -> Interval: ...
    def beat_bounds(self, times: Interval) -> Interval: ...

    def between(self, first: float, last: float) -> Levels:
        """Gives levels that are the same from the `first` of these times to the `last`, and may lack the others."""

    def digest(self) -> bytes:
        """Gives a hash of all that they hold."""


class StandInLevels:
    """These are the levels of a clip while it is first read, to find its sounds and its length.

    They are a number that no expression is likely to fail at.
    """

    def __init__(self) -> None:
        self.listeners: list[Where] = []  # the places of the expressions that have asked for them

    def sound(self, times: Floats, *band: Floats) -> Floats:
        return np.full(len(times), math.e / 5)

    def sound_bounds(self, times: Interval, *band: Interval) -> Interval:
        return Interval(self.sound(times.low), self.sound(times.low))

    beat, beat_bounds = sound, sound_bounds

    def between(self, first: float, last: float) -> Levels:
        return self

    def digest(self) -> bytes:
        return b""


@frozen
class MeasuredLevels:
    """These are the measurements of a clip's mix."""

    edges: Floats  # of the bands, in hertz, from 0
    powers: Floats
    """A row for each step has the power below each edge, as a share of the whole power at the loudest step."""
    onsets: Floats
    frame: float  # seconds; a beat is at 1 for this long round its onset, so that some frame always shows it whole
    first_step: int = 0

    def sound(self, times: Floats, *band: Floats) -> Floats:
        """Each level is the greatest of what is left of those before it. It runs straight from step to step."""
        low, high = (np.broadcast_to(side, times.shape)[:, None] for side in band or (0, np.inf))
        steps, shares = np.divmod(times * STEPS, 1)
        result = np.empty(len(times))
        for rows in (slice(first, first + _ROWS) for first in range(0, len(times), _ROWS)):
            recent = self._raw(steps[rows, None].astype(int) - np.arange(-1, len(_FALL)), low[rows], high[rows])
            now, then = (recent[:, 1:] * _FALL).max(axis=1), (recent[:, :-1] * _FALL).max(axis=1)
            result[rows] = now + (then - now) * shares[rows]
        return result

    def sound_bounds(self, times: Interval, *band: Interval) -> Interval:
        """These are exact for a band that stays where it is."""
        written = [side for one in band for side in one] or [np.array(side) for side in (0, 0, np.inf, np.inf)]
        sides = np.column_stack([np.broadcast_to(side, times.low.shape) for side in written])
        result = Interval(np.zeros(len(sides)), np.ones(len(sides)))
        is_still = (sides[:, ::2] == sides[:, 1::2]).all(axis=1)
        for low, high in np.unique(sides[is_still, ::2], axis=0)[:_MOST_BANDS]:
            rows = is_still & (sides[:, 0] == low) & (sides[:, 2] == high)
            result.low[rows], result.high[rows] = self._extremes(times.low[rows], times.high[rows], low, high)
        return result

    def _extremes(self, starts: Floats, ends: Floats, low: Floats, high: Floats) -> Interval:
        starts, ends = starts * STEPS, ends * STEPS
        steps = np.arange(math.floor(starts.min()) - len(_FALL) + 1, math.ceil(ends.max()) + 1)
        fallen = (sliding_window_view(self._raw(steps, low, high), len(_FALL)) * _FALL[::-1]).max(axis=1)
        knots = np.unique(np.r_[steps[-len(fallen) :], starts, ends])
        values = np.r_[np.interp(knots, steps[-len(fallen) :], fallen), 0]  # `reduceat` needs a row after the last
        rows = np.c_[np.searchsorted(knots, starts), np.searchsorted(knots, ends) + 1].ravel()
        return Interval(np.minimum.reduceat(values, rows)[::2], np.maximum.reduceat(values, rows)[::2])

    def _raw(self, steps: Ints, low: Floats, high: Floats) -> Floats:
        """Gives the level of a band at each step. Before and after the clip there is silence."""
        rows = np.clip(steps - self.first_step, 0, len(self.powers) - 1)
        power = np.abs(self._power_below(rows, high) - self._power_below(rows, low)) * (rows == steps - self.first_step)
        return np.clip(1 + 10 / _RANGE * np.log10(power + 1e-12), 0, 1)

    def _power_below(self, rows: Ints, hertz: Floats) -> Floats:
        place = np.interp(np.nan_to_num(hertz), self.edges, np.arange(len(self.edges)))
        column = np.minimum(place.astype(int), len(self.edges) - 2)
        return self.powers[rows, column] * (column + 1 - place) + self.powers[rows, column + 1] * (place - column)

    def beat(self, times: Floats) -> Floats:
        age = times - np.r_[-np.inf, self.onsets][self._beats_by(times)]
        return np.clip((_BEAT_FALL - age) / (_BEAT_FALL - self.frame / 2), 0, 1) ** 2

    def beat_bounds(self, times: Interval) -> Interval:
        has_onset = self._beats_by(times.low) != self._beats_by(times.high)
        return Interval(np.where(has_onset, 0, self.beat(times.high)), np.where(has_onset, 1, self.beat(times.low)))

    def _beats_by(self, times: Floats) -> Ints:
        return np.searchsorted(self.onsets, times + self.frame / 2, side="right")

    def between(self, first: float, last: float) -> MeasuredLevels:
        start = min(max(math.floor(first * STEPS) - len(_FALL) - self.first_step, 0), len(self.powers) - 1)
        stop = max(math.floor(last * STEPS) + 2 - self.first_step, start + 1)
        onsets = self.onsets[(self.onsets >= first - _BEAT_FALL) & (self.onsets <= last + self.frame)]
        return replace(self, powers=self.powers[start:stop], onsets=onsets, first_step=self.first_step + start)

    def digest(self) -> bytes:
        import hashlib

        head = repr((self.first_step, self.frame, self.powers.shape)).encode()
        return hashlib.sha256(head + self.onsets.tobytes() + self.powers.tobytes()).digest()


class Hearing(NamedTuple):
    """This is the sound of a clip as it is heard on one clock, such as a shot's or a layer's."""

    levels: Levels
    period: float = math.inf  # after which a clip that loops begins again
    zero: float = 0.0  # the clip's time at which this clock reads 0
    pace: float = 1.0  # the seconds of the clip that pass in one of this clock

    def later(self, seconds: float) -> Hearing:
        """Gives the hearing of a clock that reads 0 when this one reads `seconds`."""
        return self._replace(zero=self.zero + self.pace * seconds)

    def during(self, first: float, last: float) -> Hearing:
        """Gives a hearing that holds no more than it needs between these times of its clock."""
        times, wraps = self._span(Interval(np.array([first]), np.array([last])))
        return self if wraps[0] else self._replace(levels=self.levels.between(times.low[0], times.high[0]))

    def digest(self, first: float, last: float) -> bytes:
        """Gives a hash of all that `sound()` and `beat()` can give between these times of its clock."""
        return repr(self[1:]).encode() + self.during(first, last).levels.digest()

    def value(self, name: str, clocks: Floats, *band: Floats) -> Floats:
        """`name` is "sound" or "beat"."""
        times = self._clip_times(clocks)
        return self.levels.beat(times) if name == "beat" else self.levels.sound(times, *band)

    def bounds(self, name: str, clocks: Interval, *band: Interval) -> Interval:
        bound = self.levels.beat_bounds if name == "beat" else self.levels.sound_bounds
        times, wraps = self._span(clocks)
        low, high = bound(times, *band)
        return Interval(np.where(wraps, 0, low), np.where(wraps, 1, high))

    def _clip_times(self, clocks: Floats) -> Floats:
        times = self.zero + self.pace * clocks
        return times - self._passes(times) * self.period if self.period < math.inf else times

    def _passes(self, times: Floats) -> Floats:
        return np.floor((times + 1e-9) / self.period)

    def _span(self, clocks: Interval) -> tuple[Interval, Floats]:
        """Gives the clip's times as far as the seam of a loop, and whether each span runs on through that."""
        first, last = (self._passes(self.zero + self.pace * side) for side in clocks)
        ends = np.where(first == last, self._clip_times(clocks.high), self.period)
        return Interval(self._clip_times(clocks.low), ends), first != last
