"""Finds which shape is on top at each pixel, from a copy of the drawing in which each has a colour of its own."""

from __future__ import annotations

import base64
import io
import math
import re
from collections.abc import Iterator
from copy import deepcopy
from xml.etree.ElementTree import Element

import numpy as np
import PIL.Image

from vfxrender.arrays import Ints, Pixels
from vfxrender.assets.svg.styles import declared, rewrite

_SHAPES = {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon", "image", "text", "use"}
_GROUPS = {"g", "a", "svg", "switch"}
_COLORS = 1 << 24
_SCATTER = 0x9E3779  # spreads the numbers over all colours, so that a blend of two is hardly ever a third
_ZERO = re.compile(r"0*\.?0*%?")
_CLEAR = re.compile(r"none|transparent|\w+a\(.*,0*\.?0*\)|#\w{3}0|#\w{6}00")


class Shapes:
    """These are the shapes that a drawing shows, numbered from 1 in the order of painting. 0 is for none of them."""

    def __init__(self, root: Element) -> None:
        self.root = deepcopy(root)
        """In this copy every paint is the opaque `currentColor`, and each shape has its number as that."""
        self.names = [""]
        self.is_compound = [True]
        """This tells whether each may stand for many shapes, as a `use` and a text do."""
        self.resolutions = [math.inf]
        """This is the number of pixels of each raster image that is scaled smoothly. For others it is infinite."""
        self._is_smooth = not declared(list(root.iter()), "image-rendering")
        self._holders: list[Element] = []
        for mask in self.root.iter("mask"):
            mask.set("fill", mask.get("fill", root.get("fill", "black")))
        elements = [
            *_outside_masks(self.root),
            *(style for mask in self.root.iter("mask") for style in mask.iter("style")),
        ]
        rewrite(elements, "fill|stroke", lambda paint: "none" if _CLEAR.fullmatch(paint) else _kept_or_current(paint))
        rewrite(elements, "(?:fill-|stroke-)?opacity", lambda share: "0" if _ZERO.fullmatch(share) else "1")
        rewrite(elements, "color|filter|mix-blend-mode", lambda _: None)
        self.root.attrib = {"fill": "currentColor", "color": "white"} | self.root.attrib
        self._number(self.root)

    def numbers(self, picture: Pixels) -> Ints:
        """Reads a picture of `root` that was painted without antialiasing."""
        colors = picture.view("<u4")[..., 0]
        numbers = colors * np.uint32(pow(_SCATTER, -1, _COLORS)) & _COLORS - 1
        return np.where((colors >> 24 == 255) & (numbers < len(self.names)), numbers, 0).astype(np.int32)

    def layered(self) -> Element:
        """Makes every shape faint, so that the alpha of a picture tells how many lie on top of one another."""
        for holder in self._holders:
            holder.set("opacity", "0.125")
        return self.root

    def _number(self, parent: Element) -> None:
        for index, child in enumerate(parent):
            if child.tag in _GROUPS:
                self._number(child)
            elif child.tag in _SHAPES:
                self.resolutions.append(_resolution(child) if self._is_smooth else math.inf)
                if child.tag == "image":
                    child.tag, child.attrib = (
                        "rect",
                        child.attrib | {"fill": "currentColor", "stroke": "none", "href": ""},
                    )
                # The colour is on a group round the shape, so that a `use` of the shape gives it another.
                holder = child if parent.tag == "switch" else Element("g")
                if holder is not child:
                    holder.append(child)
                    parent[index] = holder
                holder.set("color", "#" + (len(self.names) * _SCATTER % _COLORS).to_bytes(3, "little").hex())
                self._holders.append(holder)
                self.names.append(child.get("id", ""))
                self.is_compound.append(child.tag in ("use", "text"))


def _resolution(shape: Element) -> float:
    kind, _, content = shape.get("href", "").partition(";base64,")
    if shape.tag != "image" or not content or "svg" in kind:
        return math.inf
    return math.prod(PIL.Image.open(io.BytesIO(base64.b64decode(content))).size)


def _kept_or_current(paint: str) -> str:
    return paint if paint == "inherit" else "currentColor"


def _outside_masks(element: Element) -> Iterator[Element]:
    if element.tag != "mask":
        yield element
        for child in element:
            yield from _outside_masks(child)
