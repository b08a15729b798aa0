"""`Figure` is a drawing that a layer shows: its nodes, their names, and the order in which they are built up."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree.ElementTree import Element, SubElement

import numpy as np
import skia

from vfxrender import limits
from vfxrender.arrays import Floats, Pixels
from vfxrender.assets.svg.document import Document, load
from vfxrender.assets.svg.names import names_of
from vfxrender.assets.svg.painter import Painter, PaintRequest, Viewport
from vfxrender.assets.svg.styles import Style, style_of
from vfxrender.assets.svg.tree import view_box
from vfxrender.assets.svg.vector import paints
from vfxrender.assets.svg.vector.arrows import Arrows, Line, on_page
from vfxrender.assets.svg.vector.building import build
from vfxrender.assets.svg.vector.nodes import Mark, Node
from vfxrender.assets.svg.vector.order import Unit, in_order
from vfxrender.assets.svg.vector.outlines import Size
from vfxrender.caching import Immutable
from vfxrender.errors import InputError
from vfxrender.files import Files
from vfxrender.geometry.mesh import Box
from vfxrender.workers.scratch import scratch_folder

_RASTER_SIDES = 256, 2048  # the fewest and the most pixels a side of what resvg paints
_PAGE_SIDE = 4096  # within those, it is painted as if the whole page were this many
_APPLIED = {"id", "transform", "opacity", "clip-path", "mask", "style"}  # by a node, to whatever it holds


class Figure(Immutable):
    """The page's space has the units of the `viewBox`, and its origin at the top left.

    Skia's objects cannot be pickled, so a process builds its own nodes. They have the same numbers in each.
    """

    def __init__(self, path: Path, data: bytes, files: Files, warn: Callable[[str], None]) -> None:
        notes: list[str] = []
        self._document = load(path, data, files, notes.append)
        self._rasters: list[Pixels] = []
        self.root = self._built(self._rasterized)
        if self.root.reach.isEmpty():
            raise InputError("; it ".join(["it has nothing to draw", *notes[:1]]))
        for note in list(dict.fromkeys(notes))[:20]:
            warn(note)

    def __getstate__(self) -> dict[str, Any]:
        return {"_document": self._document, "_rasters": self._rasters}

    @cached_property
    def root(self) -> Node:
        rasters = iter(self._rasters)
        return self._built(lambda *_: next(rasters))

    @cached_property
    def size(self) -> Size:
        return self.root.box.width(), self.root.box.height()

    @cached_property
    def nodes(self) -> list[Node]:
        """Gives all the nodes, depth first."""
        return list(self.root.walk())

    @cached_property
    def numbers(self) -> dict[Node, int]:
        return {node: number for number, node in enumerate(self.nodes)}

    @cached_property
    def arrows(self) -> Arrows:
        return Arrows(self.root)

    @cached_property
    def names(self) -> dict[str, list[Node]]:
        """Gives the parts that each name stands for. What a `use` or a marker shows has no names of its own."""
        found: dict[str, list[Node]] = {}
        for node in self.root.children[-1].parts():
            for name in names_of(node.element):
                found.setdefault(name, []).append(node)
        return found

    @cached_property
    def backdrop(self) -> Node | None:
        """Gives the first shape if it fills the page, as the white of Graphviz and matplotlib does."""
        first = next((node for node in self.nodes if node.marks), None)
        if first is None or first.path is None or first.path.countPoints() > 24 or first.marks[0].is_stroke:
            return None
        box = first.page_box
        return first if box.width() > 0.97 * self.size[0] and box.height() > 0.97 * self.size[1] else None

    @property
    def page_color(self) -> tuple[int, int, int] | None:
        """Gives the sRGB codes of the backdrop, if it is one opaque colour."""
        paint = self.backdrop and self.backdrop.marks[0].paint
        if not (self.backdrop and paint) or paint.getShader() or paint.getAlphaf() * self.backdrop.opacity < 1:
            return None
        red, green, blue = paint.getColor().to_bytes(4, "big")[1:]
        return red, green, blue

    @cached_property
    def units(self) -> list[Unit]:
        """Gives what `by: parts` brings in one after another, without the backdrop."""
        return in_order(self.root.children[-1], self.arrows, self.backdrop)

    def units_in(self, parts: Iterable[Node]) -> list[Unit]:
        """Gives the same for some parts. One that is smaller than a unit is its own."""
        wanted = dict.fromkeys(parts)
        inside = {node for part in wanted for node in part.walk()}
        cut = (unit._replace(nodes=tuple(node for node in unit.nodes if node in inside)) for unit in self.units)
        units = [unit for unit in cut if unit.nodes]
        taken = {node for unit in units for member in unit.nodes for node in member.lineage()}
        return units + [Unit((part,)) for part in wanted if part not in taken]

    def colored(self, parts: Iterable[Node]) -> list[Node]:
        """Gives the shapes that take the colour of these parts. Their labels do only if there is nothing else."""
        shapes = [node for part in parts for node in part.walk() if node.marks and node.element.tag != "image"]
        plain = [node for node in shapes if not any(one.is_label for one in node.lineage())]
        return plain or [node for node in shapes if any(one.is_text for one in node.lineage())] or shapes

    def track(self, parts: Iterable[Node]) -> tuple[Node, Floats] | None:
        """Gives the longest line of the parts, or else the longest outline, with points along it on the page."""
        shapes = [node for part in parts for node in part.walk() if node.path is not None and not node.is_text]
        lines = {node: self.arrows.lines[node] for node in shapes if node in self.arrows.lines}
        lines = lines or {node: line for node in shapes if (line := Line(node.path)).length}
        if not lines:
            return None
        node = max(lines, key=lambda node: lines[node].length * node.to_page.getMaxScale())
        return node, on_page(node, lines[node].points())

    def _built(self, rasterize: Callable[[Element, Style, Size, skia.Rect], Pixels]) -> Node:
        """A drawing that states no size has the page that just holds it."""
        drawing, box = build(self._document, rasterize), view_box(self._document.root)
        view = skia.Rect.MakeXYWH(*box) if box else drawing.transform.mapRect(drawing.reach)
        if not drawing.reach.isEmpty() and not all(1e-6 <= side <= 1e9 for side in (view.width(), view.height())):
            raise InputError("its size is not between 1e-06 and 1e+09, or it lies too far from its origin")
        drawing.transform.postTranslate(-view.left(), -view.top())
        page = skia.Path.Rect(skia.Rect.MakeWH(view.width(), view.height()))
        color = paints.color(self._document.root.get("background-color", "none"), {})
        marks = [Mark(page, skia.Paint(Color4f=color, AntiAlias=True))] if color and color.fA else []
        root = Node(Element("g"), [*(Node(Element("rect"), [], [mark], path=page) for mark in marks), drawing])
        root.box = page.getBounds()
        for node in root.walk():
            for child in node.children:
                child.parent = node
        return root

    def _rasterized(self, element: Element, style: Style, page: Size, area: skia.Rect) -> Pixels:
        """Has resvg paint an element in its own space, without what its node goes on to do to it."""
        if len(self._rasters) >= limits.SVG_RASTERS:
            excess = f"more than {limits.SVG_RASTERS} of its elements have filters or text that must be rasterised"
            raise InputError(f"{excess}, which is the limit")
        root = Element("svg", width=str(page[0]), height=str(page[1]))
        SubElement(root, "defs").extend(self._document.root)
        own = style_of(Element("g"), style) | element.attrib
        SubElement(root, element.tag, {name: value for name, value in own.items() if name not in _APPLIED}).extend(
            element
        )
        root[-1].text = element.text
        box = Box(np.array([area.left(), area.top()]), np.array([area.right(), area.bottom()]))
        side = np.clip(_PAGE_SIDE * math.sqrt(box.extent.prod()) / max(*page, 1e-6), *_RASTER_SIDES)
        viewport = Viewport.over(box, side / (1 + len(self._rasters) // 10))
        with TemporaryDirectory(dir=scratch_folder()) as scratch:
            painter = Painter(Document(root, self._document.fonts), Path(scratch))
            self._rasters += painter.paint([PaintRequest(root, viewport, True)], limits.SVG_PROBE_SECONDS)
        return self._rasters[-1]
