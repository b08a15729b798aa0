"""Defines the kind of value that is a place in the picture, such as `[30%, 80%]`."""

from __future__ import annotations

from vfxrender.errors import InputError
from vfxrender.values.animated import Animated, Vector, is_animation
from vfxrender.values.kinds import Number, Schema
from vfxrender.values.nodes import Node, Scalar, Sequence
from vfxrender.values.reading import Reading
from vfxrender.values.tracks import Components, Curve, Track

_FARTHEST = 10  # pictures away, for what flies in or out


class _Percentage(Number):
    """Reads a fraction that is written as 30% or as 0.3."""

    def __init__(self) -> None:
        super().__init__(-_FARTHEST, _FARTHEST)
        self.wanted = "a share of the picture, such as 30% or 0.3"

    def read(self, node: Node, name: str, reading: Reading) -> float:
        text = self.text(node, name).strip()
        try:
            value = Number().read(Scalar(text.removesuffix("%"), node.where), name, reading)
        except InputError:
            raise self.refusal(node, name) from None
        share = value / 100 if text.endswith("%") else value
        if abs(share) > _FARTHEST:
            raise self.refusal(node, name)
        return share

    def schema(self) -> Schema:
        return {"anyOf": [super().schema(), {"type": "string", "pattern": r"%\s*$"}]}


class Place(Vector):
    """Reads a place as fractions of the picture's width and height, from its top left.

    Only an animated place may leave the picture.
    """

    def __init__(self) -> None:
        super().__init__(2)
        self.number = _Percentage()
        self.wanted = "a place such as [30%, 80%]"

    def read(self, node: Node, name: str, reading: Reading) -> Track:
        if isinstance(node, Scalar) or (isinstance(node, Sequence) and len(node.items) != 2):
            raise self.refusal(node, name)
        track = super().read(node, name, reading)
        if not 0 <= track.constant.min() <= track.constant.max() <= 1:
            raise InputError(
                f"{name} is outside the picture; give shares from 0% to 100%, as in [30%, 80%]", node.where
            )
        return track

    def animated_parts(self, node: Node, name: str, reading: Reading) -> Curve | None:
        if isinstance(node, Sequence) and any(map(is_animation, node.items)):
            part = Animated()
            part.number = self.number
            return Components(tuple(reading.log.each(lambda one: part.read(one, name, reading), node.items)))
        return None
