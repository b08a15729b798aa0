"""A track gives a number, a vector or a colour over time. It is either constant or follows one of the curves here."""

from __future__ import annotations

from functools import cache, cached_property
from typing import Protocol

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.color import linear_from_srgb
from vfxrender.errors import NOWHERE, Where
from vfxrender.frozen import frozen
from vfxrender.values.eases import Ease, ease
from vfxrender.values.expressions import Expression
from vfxrender.values.intervals import Interval
from vfxrender.values.timeline import Moments, Timeline


class Curve(Protocol):
    """A curve gives the values of an animation at any moments."""

    @property
    def cost(self) -> int:
        """Estimates the operations that one moment takes."""

    def sample(self, moments: Moments) -> Floats:
        """Gives a row of values for each moment."""

    def bounds(self, starts: Moments, ends: Moments) -> Interval:
        """Gives rows that bound its values from each of the `starts` to the same row of `ends`."""

    def critical_times(self, timeline: Timeline) -> Floats:
        """Gives the times at which it is known to jump, bend or turn back. An expression knows of none."""


@cache
def _turning_points(curve: Ease) -> Floats:
    """Gives the shares of the way at which an ease turns back, as those that overshoot or bounce do."""
    steps = np.arange(1025) / 1024
    slopes = np.diff(ease(curve, steps))
    turns = np.flatnonzero((slopes[:-1] * slopes[1:] <= 0) & (slopes[:-1] != 0))
    # An ease turns only a few times, and far apart, so each turn is the one extreme of the two steps round it.
    shares = steps[turns, None] + steps * 2 / 1024
    heights = ease(curve, shares) * np.sign(slopes[turns, None])
    return shares[np.arange(len(turns)), heights.argmax(axis=1)]


@frozen
class Keys:
    """This curve interpolates between keyframes, with an ease leading into each."""

    times: Floats
    values: Floats
    eases: tuple[Ease, ...]  # each leads into its key

    @property
    def cost(self) -> int:
        return 20 + len(self._curves[0]) + 300 * any(not isinstance(curve, str) for curve in self.eases)

    @cached_property
    def _curves(self) -> tuple[list[Ease], Ints]:
        """Gives the different eases, and the index of each key's ease among them."""
        numbers = {curve: number for number, curve in enumerate(dict.fromkeys(self.eases))}
        return list(numbers), np.array([numbers[curve] for curve in self.eases])

    def sample(self, moments: Moments) -> Floats:
        if len(self.times) == 1:
            return np.repeat(self.values, len(moments.times), axis=0)
        times = moments.timeline.key_times(self.times)
        # The nudge lets a frame that rounding put just before a key count as on it.
        into = np.clip(np.searchsorted(times, moments.times + 1e-9, side="right"), 1, len(times) - 1)
        span = times[into] - times[into - 1]
        share = np.clip((moments.times - times[into - 1]) / np.maximum(span, 1e-12), 0, 1)
        share[moments.times + 1e-9 >= times[into]] = 1
        result = np.empty((len(share), self.values.shape[1]))
        curves, numbers = self._curves[0], self._curves[1][into]
        for number in set(numbers.tolist()):
            curve, rows = curves[number], numbers == number if len(curves) > 1 else slice(None)
            key, x = into[rows], ease(curve, share[rows])[:, None]
            before, after = self.values[key - 1], self.values[key]
            result[rows] = before * (1 - x) + after * x
            if curve == "spline":
                slopes, step = self._slopes(times, moments.timeline), span[rows, None]
                leaving, arriving = slopes[key - 1] * step - (after - before), slopes[key] * step - (after - before)
                result[rows] += x * (1 - x) * (leaving * (1 - x) - arriving * x)
        return result

    def bounds(self, starts: Moments, ends: Moments) -> Interval:
        """These are exact, since it runs one way from each critical time to the next."""
        times = np.unique(np.r_[starts.times, ends.times, self.critical_times(starts.timeline)])
        values = self.sample(Moments(starts.timeline, np.r_[times, 0]))  # `reduceat` needs a row after the last
        rows = np.c_[np.searchsorted(times, starts.times), np.searchsorted(times, ends.times) + 1].ravel()
        return Interval(np.minimum.reduceat(values, rows)[::2], np.maximum.reduceat(values, rows)[::2])

    def critical_times(self, timeline: Timeline) -> Floats:
        times, (curves, numbers) = timeline.key_times(self.times), self._curves
        found = [times]
        for number, curve in enumerate(curves):
            if len(into := np.flatnonzero(numbers[1:] == number)):
                shares = self._spline_turns(times, timeline, into) if curve == "spline" else _turning_points(curve)
                found.append((times[into, None] + np.diff(times)[into, None] * shares).ravel())
        return np.unique(np.concatenate(found))

    def _spline_turns(self, times: Floats, timeline: Timeline, into: Ints) -> Floats:
        """Gives, for the segments after these keys, the shares of the way at which a component's slope is 0."""
        slopes, step = self._slopes(times, timeline), np.diff(times)[into, None]
        first, last, rise = slopes[into] * step, slopes[into + 1] * step, np.diff(self.values, axis=0)[into]
        a, half_b = 3 * (first + last - 2 * rise), 3 * rise - 2 * first - last
        with np.errstate(all="ignore"):  # this form of a quadratic's roots holds where `a` is 0 too
            q = -half_b - np.copysign(np.sqrt(half_b**2 - a * first), half_b)
            return np.clip(np.nan_to_num(np.c_[q / a, first / q]), 0, 1)

    def _slopes(self, times: Floats, timeline: Timeline) -> Floats:
        """Gives Catmull-Rom slopes. A closed path in a loop is smooth through its seam too."""
        runs, rises = np.diff(times), np.diff(self.values, axis=0)
        whole = times[0] == 0 and times[-1] == timeline.end
        closed = timeline.loop == "true" and whole and np.allclose(self.values[0], self.values[-1])
        first, last = (-1, 0) if closed else (0, -1)
        order = np.r_[first, : len(runs), last]
        return (rises[order[:-1]] + rises[order[1:]]) / np.maximum(runs[order[:-1]] + runs[order[1:]], 1e-12)[:, None]


@frozen
class Formula:
    """This curve computes each component by an expression."""

    expressions: tuple[Expression, ...]

    @property
    def cost(self) -> int:
        return sum(expression.cost for expression in self.expressions)

    def sample(self, moments: Moments) -> Floats:
        return np.stack([expression.evaluate(moments) for expression in self.expressions], axis=1)

    def bounds(self, starts: Moments, ends: Moments) -> Interval:
        return _side_by_side([expression.bounds(starts, ends) for expression in self.expressions])

    def critical_times(self, timeline: Timeline) -> Floats:
        return np.empty(0)


@frozen
class Components:
    """This curve is a vector whose components are animated one by one."""

    tracks: tuple[Track, ...]

    @property
    def cost(self) -> int:
        return sum(1 + track.cost for track in self.tracks)

    def sample(self, moments: Moments) -> Floats:
        return np.concatenate([track.sample(moments) for track in self.tracks], axis=1)

    def bounds(self, starts: Moments, ends: Moments) -> Interval:
        return _side_by_side([track.bounds(starts, ends) for track in self.tracks])

    def critical_times(self, timeline: Timeline) -> Floats:
        return np.concatenate([track.critical_times(timeline) for track in self.tracks])


def _side_by_side(columns: list[Interval]) -> Interval:
    return Interval(*(np.column_stack(sides) for sides in zip(*columns, strict=True)))


@frozen
class Decoded:
    """This curve is a colour whose sRGB numbers are animated, and then converted to linear."""

    encoded: Curve

    @property
    def cost(self) -> int:
        return self.encoded.cost + 10

    def sample(self, moments: Moments) -> Floats:
        values = self.encoded.sample(moments)
        return np.where(np.isfinite(values), linear_from_srgb(np.clip(values, 0, 1)), np.nan)

    def bounds(self, starts: Moments, ends: Moments) -> Interval:
        return Interval(*(linear_from_srgb(np.clip(side, 0, 1)) for side in self.encoded.bounds(starts, ends)))

    def critical_times(self, timeline: Timeline) -> Floats:
        return self.encoded.critical_times(timeline)


@frozen
class Cycle:
    """This curve gives each piece the next of some values."""

    values: Floats

    @property
    def cost(self) -> int:
        return 2

    def sample(self, moments: Moments) -> Floats:
        return self.values[np.broadcast_to(moments.pieces.numbers, moments.times.shape).astype(int) % len(self.values)]

    def bounds(self, starts: Moments, ends: Moments) -> Interval:
        return Interval(self.sample(starts), self.sample(starts))

    def critical_times(self, timeline: Timeline) -> Floats:
        return np.empty(0)


@frozen
class OutAndBack:
    """This curve plays an effect's default animation, and in a loop plays it forwards and then backwards."""

    run: Curve

    @property
    def cost(self) -> int:
        return self.run.cost

    def sample(self, moments: Moments) -> Floats:
        return self.run.sample(moments.out_and_back() if moments.timeline.loop == "true" else moments)

    def bounds(self, starts: Moments, ends: Moments) -> Interval:
        if starts.timeline.loop != "true":
            return self.run.bounds(starts, ends)
        first, last, end = starts.out_and_back().times, ends.out_and_back().times, starts.timeline.end
        latest = np.where((starts.times <= end / 2) & (end / 2 <= ends.times), end, np.maximum(first, last))
        return self.run.bounds(starts._replace(times=np.minimum(first, last)), ends._replace(times=latest))

    def critical_times(self, timeline: Timeline) -> Floats:
        times, end = self.run.critical_times(timeline), timeline.end
        return np.r_[times / 2, end / 2, end - times / 2] if timeline.loop == "true" else times


@frozen
class Track:
    """A track is the value of a key that may be animated, with the range that it is clamped to. Colours are linear."""

    curve: Curve | None
    constant: Floats  # the value where there is no curve; otherwise it only gives the width
    name: str = ""
    where: Where = NOWHERE
    low: float = -np.inf
    high: float = np.inf
    nonzero: bool = False
    period: float = 0  # values that differ by this much look the same, as angles do

    @property
    def cost(self) -> int:
        return self.curve.cost if self.curve else 0

    @property
    def is_zero(self) -> bool:
        """Tells whether it is a constant 0, so that what it stands for can be left out."""
        return self.curve is None and not self.constant.any()

    @property
    def _source(self) -> Curve | None:
        return self.curve.encoded if isinstance(self.curve, Decoded) else self.curve

    @property
    def is_computed(self) -> bool:
        """Tells whether expressions give its values."""
        return isinstance(self._source, Formula)

    @property
    def parts(self) -> tuple[Track, ...]:
        """Gives the tracks of its components, if they are animated one by one."""
        return self._source.tracks if isinstance(self._source, Components) else ()

    @cached_property
    def words(self) -> set[str]:
        """Gives the names and functions in its expressions."""
        if isinstance(self.curve, Cycle):
            return {"i"}
        own = self._source.expressions if isinstance(self._source, Formula) else ()
        return set[str]().union(*(one.words for one in own), *(part.words for part in self.parts))

    def raw(self, moments: Moments) -> Floats:
        """Gives its values before clamping, which would hide an infinity."""
        values = self.constant if self.curve is None else self.curve.sample(moments)
        shape = len(moments.times), len(self.constant)
        return values if values.shape == shape else np.broadcast_to(values, shape)

    def sample(self, moments: Moments) -> Floats:
        # Every frame was checked to be finite, but trails and motion blur also look between frames.
        values = self.raw(moments)
        return np.where(np.isfinite(values), values, 0.0).clip(self.low, self.high)

    def bounds(self, starts: Moments, ends: Moments) -> Interval:
        """Bounds its values from each start to its end. Where nothing is known, those are its own `low` and `high`."""
        low, high = (self.constant, self.constant) if self.curve is None else self.curve.bounds(starts, ends)
        shape = len(starts.times), len(self.constant)
        sides = np.where(np.isnan(low), -np.inf, low), np.where(np.isnan(high), np.inf, high)
        return Interval(*(np.broadcast_to(np.clip(side, self.low, self.high), shape) for side in sides))

    def critical_times(self, timeline: Timeline) -> Floats:
        return self.curve.critical_times(timeline) if self.curve else np.empty(0)
