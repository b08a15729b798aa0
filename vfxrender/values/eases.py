"""Defines the easing curves. Each runs from 0 to 1, and some overshoot on the way."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from vfxrender.arrays import Floats

Ease = str | tuple[float, ...]
"""An ease is a name, or the four numbers of a CSS cubic Bézier curve."""

_OVERSHOOT = 1.70158  # makes `back` overshoot by a tenth


def _back(x: Floats, overshoot: float = _OVERSHOOT) -> Floats:
    return x * x * ((overshoot + 1) * x - overshoot)


def _elastic(x: Floats, period: float = 0.3) -> Floats:
    return 2 ** (10 * x - 10) * np.cos((x - 1) * 2 * np.pi / period)


def _bounce(x: Floats) -> Floats:
    fall = (1 - x) * 2.75
    arcs = [fall**2, (fall - 1.5) ** 2 + 0.75, (fall - 2.25) ** 2 + 0.9375, (fall - 2.625) ** 2 + 0.984375]
    return 1 - np.minimum.reduce(arcs)


_IN: dict[str, Callable[[Floats], Floats]] = {
    "sine": lambda x: 1 - np.cos(x * np.pi / 2),
    "quad": lambda x: x**2,
    "cubic": lambda x: x**3,
    "quart": lambda x: x**4,
    "expo": lambda x: 2 ** (10 * x - 10),
    "circ": lambda x: 1 - np.sqrt(np.maximum(1 - x * x, 0)),
    "back": _back,
    "elastic": _elastic,
    "bounce": _bounce,
}
# The customary in-out forms of these two are not just their halves joined.
_IN_OUT = _IN | {"back": lambda x: _back(x, _OVERSHOOT * 1.525), "elastic": lambda x: _elastic(x, 0.45)}

NAMES = ("linear", "step", "spline", "spring", *(f"{side}_{name}" for name in _IN for side in ("in", "out", "in_out")))


def ease(curve: Ease, x: Floats) -> Floats:
    """Evaluates an ease. `spline` is straight here, because it bends by neighbouring keys that only the track knows."""
    return np.where(x <= 0, 0.0, np.where(x >= 1, 1.0, _inside(curve, x)))


def _inside(curve: Ease, x: Floats) -> Floats:
    if not isinstance(curve, str):
        return _bezier(curve, x)
    if curve in ("linear", "spline"):
        return x
    if curve == "spring":  # a damped swing from rest, which passes 1 once
        return 1 - (1 - x) ** 3 * (np.cos(5 * x) + 0.6 * np.sin(5 * x))
    if curve == "step":
        return np.zeros_like(x)
    side, _, name = curve.rpartition("_")
    if side == "in":
        return _IN[name](x)
    if side == "out":
        return 1 - _IN[name](1 - x)
    half = _IN_OUT[name](2 * np.minimum(x, 1 - x)) / 2
    return np.where(x < 0.5, half, 1 - half)


def _bezier(points: tuple[float, ...], x: Floats) -> Floats:
    def along(first: float, second: float, s: Floats) -> Floats:
        return 3 * s * (1 - s) * (first * (1 - s) + second * s) + s**3

    x1, y1, x2, y2 = points
    s: Floats = np.full_like(x, 0.5)
    for halving in range(2, 32):
        s = s + np.sign(x - along(x1, x2, s)) * 0.5**halving
    return along(y1, y2, s)
