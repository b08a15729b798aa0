"""Interval arithmetic: each function here bounds one of an expression's, for any operands within given bounds.

Bounds may be wider than the truth, and never narrower. A bound that is NaN or infinite means that nothing is known.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.values import randomness

_NOISE_SLOPE = 1.875  # the steepest that `noise` is along an axis


class Interval(NamedTuple):
    """These are the least and the greatest that some values may be."""

    low: Floats
    high: Floats


Rule = Callable[..., Interval]


def monotone(function: Callable[..., Any]) -> Rule:
    """Gives the rule for a function that only rises or only falls with each operand, while the others stand still."""

    def bounded(*operands: Interval) -> Interval:
        corners = [function(*corner) for corner in product(*operands)]
        return Interval(reduce(np.minimum, corners), reduce(np.maximum, corners))

    return bounded


def rising(function: Callable[..., Any]) -> Rule:
    """Gives the rule for a function that never falls as any of its operands rises."""
    return lambda *operands: Interval(*(function(*ends) for ends in zip(*operands, strict=True)))


def _unless(condition: Any, known: Interval, low: Any = -np.inf, high: Any = np.inf) -> Interval:
    return Interval(np.where(condition, low, known.low), np.where(condition, high, known.high))


def _holds_zero(x: Interval) -> Any:
    return (x.low <= 0) & (x.high >= 0)


def _holds(x: Interval, first: float, period: float) -> Any:
    """Tells whether it holds any of the points that lie a whole number of periods from `first`."""
    return ~(np.floor((x.high - first) / period) < np.ceil((x.low - first) / period))


def absolute(x: Interval) -> Interval:
    return Interval(np.maximum(np.maximum(x.low, -x.high), 0), np.maximum(-x.low, x.high))


def even(function: Callable[..., Any]) -> Rule:
    """Gives the rule for a function that rises with each operand's distance from 0."""
    return lambda *operands: rising(function)(*map(absolute, operands))


def wave(function: Callable[..., Any], crest: float) -> Rule:
    """Gives the rule for the sine or the cosine."""

    def bounded(x: Interval) -> Interval:
        low, high = monotone(function)(x)
        return Interval(
            np.where(_holds(x, crest + np.pi, 2 * np.pi), -1, low), np.where(_holds(x, crest, 2 * np.pi), 1, high)
        )

    return bounded


def tan(x: Interval) -> Interval:
    return _unless(_holds(x, np.pi / 2, np.pi), rising(np.tan)(x))


def sqrt(x: Interval) -> Interval:
    return Interval(np.sqrt(np.maximum(x.low, 0)), np.sqrt(x.high))


def divide(x: Interval, y: Interval) -> Interval:
    return _unless(_holds_zero(y), monotone(np.divide)(x, y))


def floor_divide(x: Interval, y: Interval) -> Interval:
    return _unless(_holds_zero(y), monotone(np.floor_divide)(x, y))


def log(x: Interval, base: Interval | None = None) -> Interval:
    return rising(np.log)(x) if base is None else divide(log(x), log(base))


def mod(x: Interval, y: Interval) -> Interval:
    wraps = floor_divide(x, y)
    return _unless(wraps.low != wraps.high, monotone(np.mod)(x, y), np.minimum(y.low, 0), np.maximum(y.high, 0))


def fmod(x: Interval, y: Interval) -> Interval:
    return monotone(np.multiply)(rising(np.sign)(x), mod(absolute(x), absolute(y)))


def fract(x: Interval) -> Interval:
    return mod(x, Interval(np.ones(1), np.ones(1)))


def power(x: Interval, y: Interval) -> Interval:
    low, high = monotone(np.power)(x, y)
    is_unknown = (_holds_zero(x) & (y.low < 0)) | ((x.low < 0) & (y.low != y.high))
    return _unless(is_unknown, Interval(np.where(_holds_zero(x), np.minimum(low, 0), low), high))


def atan2(y: Interval, x: Interval) -> Interval:
    return _unless(_holds_zero(y) & (x.low <= 0), monotone(np.atan2)(y, x), -np.pi, np.pi)


def smoothstep(low: Interval, high: Interval, x: Interval) -> Interval:
    subtract = monotone(np.subtract)
    shares = rising(lambda share: np.clip(share, 0, 1))(divide(subtract(x, low), subtract(high, low)))
    return rising(lambda share: share * share * (3 - 2 * share))(shares)


def random(seed: int, index: Floats, key: Interval) -> Interval:
    value = randomness.random(seed, index, key.low)
    return _unless(key.low != key.high, Interval(value, value), 0, 1)


def noise(seed: int, *place: Interval) -> Interval:
    middle = randomness.noise(seed, *((low + high) / 2 for low, high in place))
    reach = _NOISE_SLOPE * sum((high - low) / 2 for low, high in place)
    return Interval(np.fmax(middle - reach, 0), np.fmin(middle + reach, 1))
