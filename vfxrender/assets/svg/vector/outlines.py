"""Reads SVG's geometry: transforms, view boxes, path data and the basic shapes."""

from __future__ import annotations

import cmath
import math
import re
from itertools import pairwise
from typing import NamedTuple

import skia

from vfxrender.assets.svg.styles import NUMBER, Style, font_size, length, lengths, numbers

Size = tuple[float, float]
SHAPES = frozenset({"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"})

_NEXT = rf"[\s,]*+({NUMBER})"
_ARGUMENTS = {
    **{letter: re.compile(_NEXT * count) for letter, count in zip("MLHVCSQT", (2, 2, 1, 1, 6, 4, 4, 2), strict=True)},
    "A": re.compile(_NEXT * 3 + r"[\s,]*+([01])" * 2 + _NEXT * 2),
}
_COMMAND = re.compile(r"[\s,]*([MLHVCSQTAZmlhvcsqtaz])")
_SHARES = {"Min": 0.0, "Mid": 0.5, "Max": 1.0}
_SIDES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}


class Outline(NamedTuple):
    """An outline is a path, with the indices of the points at which its segments end."""

    path: skia.Path
    vertices: list[int]

    @property
    def longest(self) -> float:
        """Gives the length along its points, which is no less than its own."""
        points = self.path.getPoints(self.path.countPoints())
        return sum(math.dist(one, other) for one, other in pairwise([*points, *points[:1]]))

    def corners(self) -> list[tuple[complex, float]]:
        """Gives each vertex with the path's direction there, in degrees."""
        points = [complex(point.x(), point.y()) for point in self.path.getPoints(self.path.countPoints())]
        found = []
        for index in self.vertices:
            here = points[index]
            before = next((here - one for one in reversed(points[max(index - 8, 0) : index]) if one != here), 0)
            after = next((one - here for one in points[index : index + 8] if one != here), 0)
            direction = sum(way / abs(way) for way in (before, after) if way)
            found.append((here, math.degrees(cmath.phase(direction))))
        return found


def sized(style: Style, name: str, page: Size, default: float = 0) -> float:
    """Gives a length whose percentages are of the viewport's width, height or diagonal, as its name says."""
    is_across, is_down = "x" in name or name == "width", "y" in name or name == "height"
    whole = page[0] if is_across else page[1] if is_down else math.hypot(*page) / math.sqrt(2)
    return length(style.get(name), whole, font_size(style), default)


def rectangle(style: Style, page: Size, default: Size = (0, 0)) -> skia.Rect:
    width, height = (sized(style, name, page, one) for name, one in zip(("width", "height"), default, strict=True))
    return skia.Rect.MakeXYWH(sized(style, "x", page), sized(style, "y", page), width, height)


def region(style: Style, units: str, box: skia.Rect, page: Size) -> skia.Rect:
    """Gives the rectangle of a filter or a mask, round an element whose bounding box is `box`."""
    style = {"x": "-10%", "y": "-10%", "width": "120%", "height": "120%"} | style
    if style.get(units) == "userSpaceOnUse":
        return rectangle(style, page)
    return from_unit_square(box).mapRect(rectangle(style, (1, 1)))


def from_unit_square(box: skia.Rect) -> skia.Matrix:
    return skia.Matrix.MakeAll(box.width(), 0, box.left(), 0, box.height(), box.top(), 0, 0, 1)


def transform(text: str | None) -> skia.Matrix:
    matrix = skia.Matrix()
    for name, given in re.findall(r"([a-zA-Z]{1,9})\s*\(([^()]*)\)", text or ""):
        match name, numbers(given):
            case "matrix", [a, b, c, d, e, f]:
                matrix.preConcat(skia.Matrix.MakeAll(a, c, e, b, d, f, 0, 0, 1))
            case "translate", [x, *y]:
                matrix.preTranslate(x, y[0] if y else 0)
            case "scale", [x, *y]:
                matrix.preScale(x, y[0] if y else x)
            case "rotate", [degrees, *center] if len(center) in (0, 2):
                matrix.preRotate(degrees, *center)
            case "skewX" | "skewY", [degrees]:
                slope = math.tan(math.radians(degrees))
                matrix.preSkew(*((slope, 0) if name == "skewX" else (0, slope)))
    return matrix


def own_transform(style: Style, box: skia.Rect, page: Size) -> skia.Matrix:
    """Gives an element's `transform` about its `transform-origin`."""
    matrix, words = transform(style.get("transform")), style.get("transform-origin", "").split()
    if words or "transform-box" in style:
        words = [*(words or ["0", "0"]), "center"][:2]
        words = words[::-1] if words[0] in ("top", "bottom") or words[1] in ("left", "right") else words
        frame = box if style.get("transform-box") == "fill-box" else skia.Rect.MakeWH(*page)
        x = frame.left() + length(_SIDES.get(words[0], words[0]), frame.width())
        y = frame.top() + length(_SIDES.get(words[1], words[1]), frame.height())
        matrix.preTranslate(-x, -y).postTranslate(x, y)
    return matrix


def fitted(view: skia.Rect, port: skia.Rect, style: Style) -> skia.Matrix:
    """Gives the matrix that shows `view` in `port`, as `preserveAspectRatio` asks."""
    rule = style.get("preserveAspectRatio", "")
    across, down = port.width() / view.width(), port.height() / view.height()
    if "none" not in rule:
        across = down = max(across, down) if "slice" in rule else min(across, down)
    x, y = (_SHARES[found[1]] if (found := re.search(f"{axis}(Min|Mid|Max)", rule)) else 0.5 for axis in "xY")
    left = port.left() + (port.width() - view.width() * across) * x - view.left() * across
    top = port.top() + (port.height() - view.height() * down) * y - view.top() * down
    return skia.Matrix.MakeAll(across, 0, left, 0, down, top, 0, 0, 1)


def viewed(style: Style, port: skia.Rect) -> tuple[skia.Matrix, Size]:
    """Gives the matrix from an element's `viewBox` to its viewport, and the size that percentages in it are of."""
    box = numbers(style.get("viewBox"))
    if len(box) == 4 and not (view := skia.Rect.MakeXYWH(*box)).isEmpty():
        return fitted(view, port, style), (view.width(), view.height())
    return skia.Matrix.Translate(port.left(), port.top()), (port.width(), port.height())


def outline(tag: str, style: Style, page: Size) -> Outline:
    """Reads one of `SHAPES`."""
    if tag == "path":
        return _path(style.get("d", ""))
    path = skia.Path()
    if tag in ("line", "polyline", "polygon"):
        ends = [sized(style, name, page) for name in ("x1", "y1", "x2", "y2")] if tag == "line" else []
        given = ends or numbers(style.get("points"))
        points = [skia.Point(x, y) for x, y in zip(given[::2], given[1::2], strict=False)]
        path.addPoly(points + points[:1] * (tag == "polygon"), tag == "polygon")
        return Outline(path, list(range(path.countPoints())))
    rx, ry = (sized(style, "r" if tag == "circle" else name, page, -1) for name in ("rx", "ry"))
    rx, ry = max(ry if rx < 0 else rx, 0), max(rx if ry < 0 else ry, 0)
    if tag != "rect" and rx and ry:
        x, y = sized(style, "cx", page), sized(style, "cy", page)
        path.addOval(skia.Rect(x - rx, y - ry, x + rx, y + ry), skia.PathDirection.kCW, 1)
    elif tag == "rect" and not (box := rectangle(style, page)).isEmpty():
        corners = skia.RRect.MakeRectXY(box, min(rx, box.width() / 2), min(ry, box.height() / 2))
        path.addRRect(corners, skia.PathDirection.kCW, 0) if rx and ry else path.addRect(box)
    return Outline(path, [])


def dashes(style: Style, page: Size) -> skia.PathEffect | None:
    steps = lengths(style.get("stroke-dasharray"), math.hypot(*page) / math.sqrt(2), font_size(style))
    steps *= 1 + len(steps) % 2
    if not steps or min(steps) < 0 or not any(steps[1::2]):
        return None
    return skia.DashPathEffect.Make(steps, sized(style, "stroke-dashoffset", page))


def _path(data: str) -> Outline:
    """As in a browser, a path with a mistake is drawn up to there."""
    path, vertices = skia.Path(), list[int]()
    at, letter, last = 0, "", ""
    here = start = control = 0j
    while True:
        if command := _COMMAND.match(data, at):
            letter, at = command[1], command.end()
        elif letter in ("", "Z", "z"):
            break
        kind, origin = letter.upper(), here if letter.islower() else 0j
        found = None if kind == "Z" else _ARGUMENTS[kind].match(data, at)
        if (kind != "M" and not vertices) or (kind != "Z" and not found):
            break
        values, at = ([float(one) for one in found.groups()], found.end()) if found else ([], at)
        match kind:
            case "H":
                points = [complex(values[0] + origin.real, here.imag)]
            case "V":
                points = [complex(here.real, values[0] + origin.imag)]
            case _:
                pairs = values[-2:] if kind == "A" else values
                points = [origin + complex(x, y) for x, y in zip(pairs[::2], pairs[1::2], strict=True)] or [start]
        if kind in "ST":
            points.insert(0, 2 * here - control if last in ("CS" if kind == "S" else "QT") else here)
        flat = [one for point in points for one in (point.real, point.imag)]
        if kind == "M":
            path.moveTo(*flat)
            start, letter = points[0], "l" if letter == "m" else "L"
        elif kind == "A":
            size = skia.Path.kLarge_ArcSize if values[3] else skia.Path.kSmall_ArcSize
            path.arcTo(*values[:3], size, skia.PathDirection.kCW if values[4] else skia.PathDirection.kCCW, *flat)
        elif kind != "Z" or here != start:
            (path.lineTo, path.quadTo, path.cubicTo)[len(points) - 1](*flat)
        if kind == "Z":
            path.close()
        vertices.append(path.countPoints() - 1)
        here, control, last = points[-1], points[max(len(points) - 2, 0)], kind
    return Outline(path, vertices) if path.isFinite() else Outline(skia.Path(), [])
