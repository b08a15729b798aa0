"""An SVG drawing as flat patches, with y up."""

from __future__ import annotations

import io
import math
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import svgelements as svg

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.assets.svg.tree import Prepared, prepared
from vfxrender.errors import InputError, quoted
from vfxrender.geometry.contours import Pen
from vfxrender.geometry.regions import Canvas, Paint, Patch

_TOLERANCE = 3e-4  # of the drawing's size
_REFERENCE = re.compile(r"""url\(\s*["']?#?([^)"']*)""")


def drawing(data: bytes, warn: Callable[[str], None]) -> list[Patch]:
    notes: list[str] = []
    tree = prepared(data, notes.append)
    try:
        with np.errstate(all="ignore"):  # numbers that overflow are refused once they are seen not to be finite
            patches = _painted(tree, notes.append)
    except (ValueError, TypeError, ArithmeticError, LookupError, AttributeError, RecursionError, SyntaxError) as error:
        # svgelements reads attributes when they are used, and fails on a bad one wherever that happens to be.
        raise InputError(f"it has a path, length, colour or transform that is not valid ({error!r:.80})") from None
    if not patches:
        raise InputError("; it ".join(["it has nothing to draw", *notes[:1]]))
    for note in list(dict.fromkeys(notes))[:20]:
        warn(note)
    return patches


def _painted(tree: Prepared, warn: Callable[[str], None]) -> list[Patch]:
    document = svg.SVG.parse(io.BytesIO(tree.text), reify=False, on_error="raise")
    shapes = [(shape, path) for shape in _shown(document) if (path := list(shape.segments(transformed=False)))]
    ends = [_moved(_landmarks(path), shape) for shape, path in shapes]
    if not ends:
        return []
    if not np.abs(corners := np.concatenate(ends)).max() <= limits.MAGNITUDE:
        raise InputError(f"it has a coordinate that is not a finite number of at most {limits.MAGNITUDE:g}")
    if tree.page:
        corners = corners.clip(0, tree.page)
    origin, size = corners.min(axis=0), float(np.ptp(corners, axis=0).max()) or max(tree.page or (1,))

    def upright(points: Floats) -> Floats:
        return (points - origin) / [size, -size]

    canvas, pen = Canvas(), Pen(1)
    page = tree.page and canvas.filled([upright(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * tree.page)])
    for shape, path in shapes:
        matrix, values = shape.transform, shape.values
        if not (area_scale := abs(matrix.determinant)):
            continue
        pen.tolerance = _TOLERANCE * size / math.hypot(matrix.a, matrix.b, matrix.c, matrix.d)
        contours = [(upright(_moved(points, shape)), closed) for points, closed in _traced(path, pen)]
        layers = []
        if fill := _paint(shape, "fill", tree, warn):
            layers.append(
                (canvas.filled([points for points, _ in contours], values.get("fill-rule") == "evenodd"), fill)
            )
        if (stroke := _paint(shape, "stroke", tree, warn)) and shape.stroke_width > 0:
            width = min(shape.stroke_width * math.sqrt(area_scale) / size, 1000)
            style = values.get("stroke-linejoin", ""), values.get("stroke-linecap", "")
            miter = float(values.get("stroke-miterlimit", 4))
            layers.append((canvas.stroked(contours, width, *style, miter, _nib(matrix)), stroke))
        for region, paint in layers[:: -1 if values.get("paint-order", "").startswith("stroke") else 1]:
            canvas.paint(canvas.cropped(region, page) if page else region, paint)
    return canvas.patches


def _shown(document: Any) -> Iterator[Any]:
    for element in document.elements() if isinstance(document, svg.SVG) else ():
        if isinstance(element, svg.Shape) and element.values.get("visibility") not in ("hidden", "collapse"):
            yield element


def _landmarks(path: list[Any]) -> Floats:
    """Enough points to tell the path's size roughly."""
    middles = [segment.point(0.5) for segment in path if isinstance(segment, svg.Curve)]
    return np.array([(point.x, point.y) for point in (*middles, *(segment.end for segment in path))], float)


def _moved(points: Floats, shape: Any) -> Floats:
    matrix = shape.transform
    return points @ np.array([[matrix.a, matrix.b], [matrix.c, matrix.d]], float) + [float(matrix.e), float(matrix.f)]


def _nib(matrix: Any) -> Floats:
    """How a transform stretches a stroke's pen, with y up and apart from its size."""
    _, (long, short), axes = np.linalg.svd([[matrix.a, -matrix.b], [-matrix.c, matrix.d]])
    stretch = min(np.sqrt(long / short), 100)
    return axes.T @ np.diag([stretch, 1 / stretch]) @ axes


def _traced(path: list[Any], pen: Pen) -> list[tuple[Floats, bool]]:
    lifted = True
    for segment in path:
        if isinstance(segment, svg.Move):
            pen.move(segment.end)
        elif isinstance(segment, svg.Close):
            pen.close()
        else:
            if lifted:  # what follows a closed contour starts a new one at the same point
                pen.move(segment.start)
            if isinstance(segment, svg.QuadraticBezier):
                pen.quadratic(segment.control, segment.end)
            elif isinstance(segment, svg.CubicBezier):
                pen.cubic(segment.control1, segment.control2, segment.end)
            elif isinstance(segment, svg.Arc) and segment.sweep:
                for curve in segment.as_cubic_curves():
                    pen.cubic(curve.control1, curve.control2, curve.end)
            else:
                pen.line(segment.end)
        lifted = isinstance(segment, svg.Close)
    contours = pen.taken()
    if not all(np.isfinite(points).all() for points, _ in contours):
        raise ValueError("a coordinate is not finite")
    return contours


def _paint(shape: Any, role: str, tree: Prepared, warn: Callable[[str], None]) -> Paint | None:
    color, values = getattr(shape, role), shape.values
    if color is None or color.value is None:
        return None
    rgba = _channels(color)
    if reference := _REFERENCE.match(str(values.get(role))):
        if not (stops := tree.gradients.get(reference[1])):
            warn(f"paints with {quoted(reference[1])}, which is not a gradient in the file; that is left out")
            return None
        warn("has a gradient, which is drawn in its average colour")
        shades = np.array([_channels(svg.Color(shade)) * [1, 1, 1, _share(opacity)] for shade, opacity in stops])
        rgba = np.r_[np.average(shades[:, :3], 0, shades[:, 3] + 1e-9), shades[:, 3].mean() * rgba[3]]
    opacity = float(rgba[3]) * _share(values.get("opacity", "1"))
    return (float(rgba[0]), float(rgba[1]), float(rgba[2]), opacity) if opacity > 0.002 else None


def _channels(color: Any) -> Floats:
    return np.array([color.red or 0, color.green or 0, color.blue or 0, color.alpha or 0]) / 255


def _share(text: str) -> float:
    return min(1.0, max(0.0, float(text[:-1]) / 100 if text.endswith("%") else float(text)))
