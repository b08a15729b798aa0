"""Finds which shape is on top at each pixel, from a copy of the drawing in which each has a colour of its own."""

from __future__ import annotations

import io
import math
import re
from collections.abc import Collection, Iterator
from copy import deepcopy
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

import numpy as np
import PIL.Image

from vfxrender.arrays import Ints, Pixels
from vfxrender.assets.svg import links
from vfxrender.assets.svg.names import names_of
from vfxrender.assets.svg.styles import link
from vfxrender.assets.svg.tree import by_id

_SHAPES = {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon", "image", "text", "use"}
_GROUPS = {"g", "a", "svg"}
_MARKERS = "marker-start", "marker-mid", "marker-end"
_COLORS = 1 << 24
_SCATTER = 0x9E3779  # spreads the numbers over all colours, so that a blend of two is hardly ever a third
_ZERO = re.compile(r"0*\.?0*%?")
_CLEAR = re.compile(r"none|#\w{6}00")


class Shape(NamedTuple):
    """This is one element that a drawing shows, or all the markers of one."""

    element: Element | None
    groups: tuple[Element, ...] = ()  # those round it that have a name, from the outermost
    is_marker: bool = False  # then the shape before it is its path
    resolution: float = math.inf  # the number of pixels of a raster image that is scaled smoothly

    @property
    def name(self) -> str:
        return "" if self.element is None or self.is_marker else self.element.get("id", "")

    @property
    def comes_apart(self) -> bool:
        """Tells whether each of its areas is a part, as those of an unnamed `use` or text are."""
        return not self.name and (self.element is None or self.is_marker or self.element.tag in ("use", "text"))


class Shapes(list[Shape]):
    """These are the shapes that a drawing shows, numbered from 1 in the order of painting. 0 is for none of them."""

    def __init__(self, root: Element) -> None:
        super().__init__([Shape(None)])
        self.root = deepcopy(root)
        """In this copy every paint is the opaque `currentColor`, and each shape has its number as that."""
        self._original = root
        self._is_smooth = not any("image-rendering" in element.attrib for element in root.iter())
        self._holders: dict[Element, Element] = {}
        for mask in self.root.iter("mask"):
            mask.set("fill", mask.get("fill", root.get("fill", "black")))
        for element in _outside_masks(self.root):
            _make_plain(element.attrib)
        self.root.attrib = {"fill": "currentColor", "color": "white"} | self.root.attrib
        self._markers = {name: one for name, one in by_id(self.root).items() if one.tag == "marker"}
        self._places = {marker: parent for parent in self.root.iter() for marker in parent.findall("marker")}
        self._number(root, self.root, (), {})

    def numbers(self, picture: Pixels) -> Ints:
        """Reads a picture of `root` that was painted without antialiasing."""
        colors = picture.view("<u4")[..., 0]
        numbers = colors * np.uint32(pow(_SCATTER, -1, _COLORS)) & _COLORS - 1
        numbers = np.where((colors >> 24 == 255) & (numbers < len(self)), numbers, 0).astype(np.int32)
        # The edge of a marker's viewport is antialiased all the same, and its blends belong to the marker.
        is_marker = np.array([shape.is_marker for shape in self])
        rows, columns = np.nonzero((numbers == 0) & (colors >> 24 > 0)) if is_marker.any() else np.empty((2, 0), int)
        padded = np.pad(numbers, 1)
        for down, across in np.ndindex(3, 3):
            near = padded[rows + down, columns + across]
            numbers[rows[is_marker[near]], columns[is_marker[near]]] = near[is_marker[near]]
        return numbers

    def layered(self) -> Element:
        """Gives `root` with every shape faint, so that a picture's alpha tells how many lie on top of one another."""
        faint = {holder: Element("g", holder.attrib, opacity="0.125") for holder in self._holders.values()}
        for holder, copy in faint.items():
            copy.extend(holder)
        return _rebuilt(self.root, faint, keeps_rest=True)

    def only(self, numbers: Collection[int]) -> tuple[Element, Element]:
        """Gives the drawing, and `root`, with none but these shapes."""
        elements = [element for number in numbers if (element := self[number].element) is not None]
        own, numbered = {one: one for one in elements}, {self._holders[one]: self._holders[one] for one in elements}
        roots = _rebuilt(self._original, own, keeps_rest=False), _rebuilt(self.root, numbered, keeps_rest=False)
        for root, whole in zip(roots, (self._original, self.root), strict=True):
            root.insert(0, definitions := Element("defs"))
            definitions.extend(whole)
        if 0 not in numbers:
            roots[0].attrib.pop("background-color", None)
        return roots

    def _number(self, parent: Element, twin: Element, groups: tuple[Element, ...], markers: dict[str, str]) -> None:
        markers = markers | {name: link(parent.get(name)) for name in _MARKERS if name in parent.attrib}
        for index, (child, copy) in enumerate(zip(parent, list(twin), strict=False)):
            if child.tag in _GROUPS:
                self._number(child, copy, groups + (child,) * bool(names_of(child)), markers)
            elif child.tag in _SHAPES:
                if child.tag == "image":
                    copy.tag = "rect"
                    copy.attrib |= {"fill": "currentColor", "stroke": "none", "href": ""}
                # The colour is on a group round the shape, so that a `use` of the shape gives it another.
                holder = twin[index] = self._holders[child] = Element("g", color=self._next_color())
                holder.append(copy)
                self.append(Shape(child, groups, resolution=_resolution(child) if self._is_smooth else math.inf))
                own = markers | {name: link(child.get(name)) for name in _MARKERS if name in child.attrib}
                if used := {name: self._markers[own[name]] for name in own if own[name] in self._markers}:
                    copy.attrib |= {name: self._own_marker(marker, name) for name, marker in used.items()}
                    self.append(Shape(child, groups, is_marker=True))

    def _next_color(self) -> str:
        return "#" + (len(self) * _SCATTER % _COLORS).to_bytes(3, "little").hex()

    def _own_marker(self, marker: Element, place: str) -> str:
        """A marker inherits nothing from its path, so each path is given a copy in the next colour."""
        content = f"vfxrender-content-{marker.get('id')}"
        if not len(marker) or marker[0].get("id") != content:
            group = Element("g", id=content)
            group.extend(marker)
            marker[:] = [group]
        own = {"id": f"vfxrender-{place}-{len(self)}", "color": self._next_color()}
        SubElement(SubElement(self._places[marker], "marker", marker.attrib | own), "use", href=f"#{content}")
        return f"url(#{own['id']})"


def _rebuilt(parent: Element, replaced: dict[Element, Element], keeps_rest: bool) -> Element:
    """Copies the groups, with other elements in the place of some. Without the rest, the copies have no `id`."""
    copy = Element(parent.tag, {name: value for name, value in parent.items() if keeps_rest or name != "id"})
    for child in parent:
        if child in replaced:
            copy.append(replaced[child])
        elif child.tag in _GROUPS:
            copy.append(_rebuilt(child, replaced, keeps_rest))
        elif keeps_rest:
            copy.append(child)
    return copy


def _resolution(shape: Element) -> float:
    if (
        shape.tag != "image"
        or not shape.get("href")
        or not links.raster_kind(data := links.decoded(shape.attrib["href"]))
    ):
        return math.inf
    return math.prod(PIL.Image.open(io.BytesIO(data)).size)


def _make_plain(attributes: dict[str, str]) -> None:
    for name, value in list(attributes.items()):
        if name in ("fill", "stroke") and value != "inherit":
            attributes[name] = "none" if _CLEAR.fullmatch(value) else "currentColor"
        elif name in ("opacity", "fill-opacity", "stroke-opacity"):
            attributes[name] = "0" if _ZERO.fullmatch(value) else "1"
        elif name in ("color", "filter", "mix-blend-mode", "style", "background-color"):
            del attributes[name]


def _outside_masks(element: Element) -> Iterator[Element]:
    if element.tag != "mask":
        yield element
        for child in element:
            yield from _outside_masks(child)
