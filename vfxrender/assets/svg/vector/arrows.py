"""Finds a drawing's lines, and the heads and dots that belong to each."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
import skia

from vfxrender.arrays import Floats
from vfxrender.assets.svg.vector.nodes import Node

_LARGEST_HEAD = 20  # times the width of its line
_MOST_HEADS = 4
_MOST_DOTS = 2000
_SAMPLES, _FEW_SAMPLES = 512, 64


class Line:
    """This is the first contour of a path, measured by length. Shares of it run the way that it is drawn."""

    def __init__(self, path: skia.Path) -> None:
        self._measure = skia.PathMeasure(path, False, 16)
        self.length: float = self._measure.getLength()
        self.is_backward = False
        """A line is drawn towards its head, and so from its end if only its start has one."""

    def at(self, share: float) -> tuple[float, float, float]:
        """Gives x, y and the direction in degrees."""
        point, way = self._measure.getPosTan((1 - share if self.is_backward else share) * self.length)
        return point.x(), point.y(), math.degrees(math.atan2(way.y(), way.x()))

    def points(self, count: int = _SAMPLES) -> Floats:
        return np.array([self.at(share)[:2] for share in np.linspace(0, 1, count).tolist()])


class Rider(NamedTuple):
    """A rider is something that sits on a line, and appears as that is drawn."""

    node: Node  # of the line
    share: float  # of the line's length, at which it sits
    is_head: bool


class Arrows:
    """These are the lines of one drawing. Most exporters draw a head as a small shape after its line, not a marker."""

    def __init__(self, root: Node) -> None:
        self.lines: dict[Node, Line] = {}
        self.riders: dict[Node, Rider] = {}
        self._find(root)
        sizes = (node.to_page.mapRect(node.reach) for node, rider in self.riders.items() if rider.is_head)
        self.overhang: float = max((math.hypot(box.width(), box.height()) for box in sizes), default=0)
        """This is how far, on the page, a head can stick out from its line."""

    def nearest_share(self, node: Node, point: tuple[float, float]) -> float | None:
        """Gives where along a shape's outline it is nearest to a point of the page, if that is one closed contour."""
        assert node.path is not None
        line = Line(node.path)
        if not (line.length and _is_closed(node.path)) or skia.PathMeasure(node.path, False).nextContour():
            return None
        points = on_page(node, line.points(_FEW_SAMPLES))
        return int(np.hypot(*(points - point).T).argmin()) / (_FEW_SAMPLES - 1)

    def _find(self, parent: Node) -> None:
        for index, node in enumerate(parent.children):
            if node in self.riders:
                continue
            if node.path is None:
                self._find(node)
            elif _is_line(node) and (line := Line(node.path)).length:
                self.lines[node] = line
                self._add_riders(node, line, parent.children[index + 1 : index + 1 + _MOST_HEADS])

    def _add_riders(self, node: Node, line: Line, after: list[Node]) -> None:
        ends = {marker: marker.vertex for marker in node.children if marker.vertex in (0, 1)}
        for head in after:
            if (end := _end_at(head, node, line)) is None:
                break
            ends[head] = end
        line.is_backward = set(ends.values()) == {0}
        self.riders |= {head: Rider(node, float(line.is_backward or end or 0), True) for head, end in ends.items()}
        dots = {marker: skia.Matrix() for marker in node.children if marker not in ends}
        inverse, marks = skia.Matrix(), after[0].children if after else []
        if marks and all(dot.element.tag == "use" for dot in marks) and node.transform.invert(inverse):
            dots |= dict.fromkeys(marks, inverse.preConcat(after[0].transform))  # as matplotlib marks its data
        if 0 < len(dots) <= _MOST_DOTS:
            points = line.points()
            for dot, matrix in dots.items():
                box = matrix.mapRect(dot.transform.mapRect(dot.box))
                distances = np.hypot(*(points - (box.centerX(), box.centerY())).T)
                if distances.min() <= box.width() / 2 + line.length / _SAMPLES:
                    self.riders[dot] = Rider(node, int(distances.argmin()) / (_SAMPLES - 1), False)


def on_page(node: Node, points: Floats) -> Floats:
    """Takes points from a node's own space to the page."""
    return np.c_[points, np.ones(len(points))] @ np.reshape(node.to_page.get9(), (3, 3))[:2].T


def _is_line(node: Node) -> bool:
    """A line is an open stroke of one contour, with nothing filled."""
    assert node.path is not None
    is_filled = node.path.countPoints() > 2 and not all(mark.is_stroke for mark in node.marks)
    is_open = not _is_closed(node.path) and not skia.PathMeasure(node.path, False).nextContour()
    return any(mark.is_stroke for mark in node.marks) and is_open and not is_filled


def _is_closed(path: skia.Path) -> bool:
    return bool(path.isLastContourClosed() or path.getPoint(0) == path.getPoint(path.countPoints() - 1))


def _end_at(head: Node, node: Node, line: Line) -> int | None:
    """Gives the end of the line, 0 or 1, whose head a shape is."""
    if head.path is None or head.is_text or head.path.countPoints() < 3 or head.children or head.element.get("id"):
        return None
    box, pen = head.transform.mapRect(head.box), max(mark.paint.getStrokeWidth() for mark in node.marks)
    size = max(box.width(), box.height())
    ends = (node.transform.mapXY(*line.at(end)[:2]) for end in (0, 1))
    distance, end = min((math.hypot(x - box.centerX(), y - box.centerY()), end) for end, (x, y) in enumerate(ends))
    return end if distance <= size <= min(_LARGEST_HEAD * pen, 3 * line.length) else None
