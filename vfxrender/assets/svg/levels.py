"""Stacks the shapes of a drawing in levels, so that those which a scene hides or moves leave no hole."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from xml.etree.ElementTree import Element

import numpy as np
import skia

from vfxrender.arrays import Floats, Ints
from vfxrender.assets.svg.document import Document
from vfxrender.assets.svg.painter import Viewport, page_of
from vfxrender.assets.svg.shapes import Shapes
from vfxrender.assets.svg.vector.building import build
from vfxrender.assets.svg.vector.nodes import Node
from vfxrender.assets.svg.vector.outlines import viewed

_MOST_LEVELS = 8  # each is traced by itself


class Footprints:
    """These are the pixels that each shape would cover if it were alone."""

    def __init__(self, document: Document, shapes: Shapes, viewport: Viewport) -> None:
        page = page_of(document.root)
        matrix = viewed(document.root.attrib, skia.Rect.MakeWH(*page.high))[0] if page else skia.Matrix()
        matrix.postTranslate(*-viewport.corner).postScale(1 / viewport.pixel, 1 / viewport.pixel)
        self._picture = skia.Region(skia.IRect.MakeWH(*viewport.size))
        self._regions = [skia.Region() for _ in shapes]
        numbers = {shape.element: number for number, shape in enumerate(shapes) if not shape.is_marker}
        for number, node, outer in _shown(build(document), matrix, numbers):
            self._add(self._regions[number], node, outer)
        if document.root.get("background-color", "#00000000")[7:] != "00":
            self._regions[0] = self._picture
        self._boxes: Floats = np.array([tuple(region.getBounds()) for region in self._regions], float)

    def levels(self, fates: Sequence[Hashable]) -> Ints:
        """Puts each shape above those that it covers, unless the two have one fate, and so stay together."""
        levels, boxes = np.zeros(len(fates), int), self._boxes
        for number, (region, box) in enumerate(zip(self._regions, boxes, strict=True)):
            near = np.flatnonzero(
                (boxes[:number, :2] < box[2:]).all(axis=1) & (boxes[:number, 2:] > box[:2]).all(axis=1)
            )
            for under in near[::-1].tolist():
                level = min(levels[under] + (fates[under] != fates[number]), _MOST_LEVELS - 1)
                if level > levels[number] and region.intersects(self._regions[under]):
                    levels[number] = level
        return levels

    def nearest(self, x: int, y: int, among: Sequence[int]) -> int:
        """Gives the shape that is nearest to a pixel, to within a factor of two. Of several, the top one counts."""
        for reach in (2**power for power in range(1, 14)):
            near = skia.IRect(x - reach, y - reach, x + reach, y + reach)
            if found := [number for number in among if self._regions[number].intersects(near)]:
                return found[-1]
        return 0

    def _add(self, region: skia.Region, node: Node, outer: skia.Matrix) -> None:
        matrix = skia.Matrix.Concat(outer, node.transform)
        for path, paint in node.marks:
            paint.getFillPath(path, filled := skia.Path(), None, max(matrix.getMaxScale(), 1))
            filled.transform(matrix)
            (own := skia.Region()).setPath(filled, self._picture)
            region.op(own, skia.Region.kUnion_Op)
        for child in node.children:
            self._add(region, child, matrix)


def _shown(
    group: Node, outer: skia.Matrix, numbers: dict[Element | None, int]
) -> Iterator[tuple[int, Node, skia.Matrix]]:
    matrix = skia.Matrix.Concat(outer, group.transform)
    for node in group.children:
        yield from [(numbers[node.element], node, matrix)] if node.element in numbers else _shown(node, matrix, numbers)
