"""Reads a layer's lengths, which are in points or are a percentage of its parent."""

from __future__ import annotations

import math

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.errors import InputError
from vfxrender.values.animated import ANIMATION, Animated, is_animation
from vfxrender.values.expressions import Expression
from vfxrender.values.kinds import Number, Schema
from vfxrender.values.nodes import Node, Scalar, Sequence
from vfxrender.values.reading import Reading
from vfxrender.values.tracks import Components, Curve, Formula

POINTS = 1080
"""The picture's shorter side is this many points."""
FARTHEST = 1e6  # points


class Length(Animated):
    """Reads one length as two numbers: its points, and its share of the parent. So it can move from 40 to 50%."""

    width = 2

    def __init__(self, low: float = -FARTHEST) -> None:
        super().__init__(low, FARTHEST)
        self.wanted = f"a length in points{' from 0' * (not low)}, or a share such as 40%"

    def value(self, node: Node, name: str, reading: Reading) -> Floats:
        text = self.text(node, name).strip()
        try:
            number = self.number.read(Scalar(text.removesuffix("%"), node.where), name, reading)
        except InputError:
            has_unit = text.lower().endswith(("px", "pt"))
            raise self.refusal(node, name, "; write it without a unit" * has_unit) from None
        return np.array([0, number / 100] if text.endswith("%") else [number, 0], float)

    def value_schema(self) -> Schema:
        return {"anyOf": [Number(self.number.low, math.inf).schema(), {"type": "string", "pattern": r"%\s*$"}]}

    def expression_counts(self) -> tuple[int, ...]:
        return (self.width // 2,)

    def computed(self, curve: Curve) -> Curve:
        """An expression gives points."""
        assert isinstance(curve, Formula)
        return Formula(tuple(part for points in curve.expressions for part in (points, Expression("0"))))

    def animated_parts(self, node: Node, name: str, reading: Reading) -> Curve | None:
        return None


class Lengths(Length):
    """Reads a place or a size as four numbers: those of a `Length` across, and those of one down."""

    width = 4

    def __init__(self, low: float = -FARTHEST, example: str = "[50%, 120]") -> None:
        super().__init__(low)
        self._one = Length(low)
        self.wanted = f"two lengths, such as {example}"

    def value(self, node: Node, name: str, reading: Reading) -> Floats:
        if not isinstance(node, Sequence) or len(node.items) != 2:
            is_side = isinstance(node, Scalar) and any(side in node.text for side in ("top", "bottom", "left", "right"))
            raise self.refusal(node, name, "; a side or a corner goes in anchor, beside at" * is_side)
        return np.concatenate(reading.log.each(lambda item: self._one.value(item, name, reading), node.items))

    def value_schema(self) -> Schema:
        items = {"anyOf": [self._one.value_schema(), ANIMATION]}
        return {"type": "array", "items": items, "minItems": 2, "maxItems": 2}

    def animated_parts(self, node: Node, name: str, reading: Reading) -> Curve | None:
        if not (isinstance(node, Sequence) and len(node.items) == 2 and any(map(is_animation, node.items))):
            return None
        return Components(tuple(reading.log.each(lambda item: self._one.read(item, name, reading), node.items)))


def points(low: float = 0.0, *, above: bool = False) -> Animated:
    """Gives the kind of a number of points that is never a share, such as a type size or a stroke's width."""
    return Animated(low, FARTHEST, above=above)
