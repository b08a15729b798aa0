"""Defines what every kind of content tells the layer that holds it, and the colours that contents share."""

from __future__ import annotations

from typing import ClassVar, NamedTuple, Self

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.color import linear_from_srgb
from vfxrender.errors import NOWHERE, InputError, Where
from vfxrender.frozen import frozen_keywords
from vfxrender.values.animated import HEX_WITH_ALPHA, Color, is_animation
from vfxrender.values.kinds import Kind, Schema, entries
from vfxrender.values.nodes import Mapping, Node, Scalar, canonical
from vfxrender.values.reading import Reading
from vfxrender.values.tracks import Track


@frozen_keywords
class Content:
    """This is the base of what a layer shows. A subclass declares its keys, and by itself it stands for a group."""

    units: ClassVar[tuple[str, ...]] = ()
    """An entrance can take it `by` these."""
    entrances: ClassVar[tuple[str, ...]] = ()
    """These are those of `type` and `draw` that it has."""
    where: Where = NOWHERE

    def finished(self, reading: Reading) -> Self:
        """Checks its keys together and loads what they name. The reading is on its layer's clock."""
        return self

    def with_steps_placed(self, reading: Reading) -> Self:
        """Checks its `steps`, if it takes any, once it is `finished`."""
        return self

    def count(self, by: str) -> int:
        """Gives how many of one of its `units` it has."""
        raise NotImplementedError

    def check_route(self, part: str | None) -> None:
        """Raises InputError unless another layer can `follow` it, or this part of it."""
        raise InputError("only a line layer, or LAYER/PART of a drawing, can be followed")


class _ColorWithAlpha(Color):
    """Reads a colour as four numbers, of which the last is its opacity."""

    def __init__(self) -> None:
        super().__init__()
        self.width = 4

    def value(self, node: Node, name: str, reading: Reading) -> Floats:
        if not (isinstance(node, Scalar) and (found := HEX_WITH_ALPHA.fullmatch(node.text.strip()))):
            return np.r_[Color().value(node, name, reading), 1]
        codes = np.array(list(bytes.fromhex(found[1] or "".join(digit * 2 for digit in found[2])))) / 255
        return np.r_[linear_from_srgb(codes[:3]), codes[3]]


class FlatColor(Color):
    """Reads a colour whose hex code may end with an opacity, as in CSS. Only then has its track a fourth number."""

    def read(self, node: Node, name: str, reading: Reading) -> Track:
        return _ColorWithAlpha().read(node, name, reading) if _has_alpha(node) else super().read(node, name, reading)


def _has_alpha(node: Node) -> bool:
    if isinstance(node, Scalar):
        return bool(HEX_WITH_ALPHA.fullmatch(node.text.strip()))
    return any(map(_has_alpha, [value for _, value in node.entries] if isinstance(node, Mapping) else node.items))


class Fill(NamedTuple):
    """A fill is no colour, one colour, or a gradient between two."""

    colors: tuple[Track, ...]
    runs_across: bool = False


class FillColor(Kind[Fill]):
    """Reads a colour, `none` or a gradient."""

    wanted = "a colour, none, {top, bottom} or {left, right}"
    _color, _ends = FlatColor(("none",)), (("top", "bottom"), ("left", "right"))

    def read(self, node: Node, name: str, reading: Reading) -> Fill:
        if isinstance(node, Scalar) and canonical(node.text) in ("none", "transparent"):
            return Fill(())
        if not isinstance(node, Mapping) or is_animation(node):
            return Fill((self._color.read(node, name, reading),))
        given = entries(node, [end for ends in self._ends for end in ends], "a gradient", reading)
        if not (ends := next((ends for ends in self._ends if given.keys() == set(ends)), None)):
            is_noted = len(given) < len(node.entries)
            raise InputError(() if is_noted else "a gradient has top and bottom, or left and right", node.where)
        return Fill(tuple(self._color.read(given[end], end, reading) for end in ends), ends[0] == "left")

    def schema(self) -> Schema:
        color = self._color.schema()
        gradients = (
            {"type": "object", "properties": dict.fromkeys(ends, color), "additionalProperties": False}
            for ends in self._ends
        )
        return {"anyOf": [color, *gradients]}


INK_DOC = "By default it is near black on a light background, and white on any other."
