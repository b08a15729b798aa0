"""Paints nodes as they are while they are being drawn, or in another colour."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import skia

from vfxrender.assets.svg.vector.arrows import Arrows, Rider
from vfxrender.assets.svg.vector.nodes import Mark, Node, open_layer

_GROWING = 0.3  # the last share of a line, along which its head grows
_POPPING = 0.08  # likewise for a dot, before the pen gets there


class Pen(NamedTuple):
    """This says how far a part has been drawn, in shares from 0 to 1."""

    lines: float = 1.0  # of the length of open strokes
    outlines: float = 1.0  # of that of any other strokes
    fills: float = 1.0  # of the opacity of fills, text and images
    inlet: tuple[float, float] | None = None
    """Closed outlines are drawn both ways round from near this point of the page, and not from their own start."""

    def within(self, outer: Pen) -> Pen:
        lines, outlines, fills = map(min, self[:3], outer[:3])
        return Pen(lines, outlines, fills, self.inlet or outer.inlet)


WHOLE = Pen()
Tints = Mapping[Node, tuple[int, int, int]]
"""These are the sRGB codes of the shapes that have been given a colour."""


def paint(node: Node, canvas: skia.Canvas, arrows: Arrows, pen: Pen, tints: Tints) -> None:
    depth = canvas.save()
    if pen != WHOLE and (rider := arrows.riders.get(node)):
        matrix, pen = _riding(node, rider, arrows, pen.lines), WHOLE
        canvas.concat(matrix) if matrix else canvas.clipRect(skia.Rect.MakeEmpty())
    if pen != WHOLE and _fades_as_one(node):
        open_layer(canvas, node.transform.mapRect(node.reach), skia.Paint(Alphaf=pen.fills))
        pen = WHOLE
    with node.entered(canvas):
        line = arrows.lines.get(node)
        for mark in node.marks:
            own = _tinted(mark, node, tints[node]) if node in tints else skia.Paint(mark.paint)
            share = pen.fills if not mark.is_stroke else pen.lines if line else pen.outlines
            if not mark.is_stroke:
                own.setAlphaf(own.getAlphaf() * share)
            elif 0 < share < 1:
                trim, dashes = _trim(node, arrows, share, pen), own.getPathEffect()
                own.setPathEffect(skia.PathEffect.MakeCompose(dashes, trim) if dashes else trim)
            if share > 0:
                canvas.drawPath(mark.path, own)
        for child in node.children:
            paint(child, canvas, arrows, pen, tints)
    canvas.restoreToCount(depth)


def _fades_as_one(node: Node) -> bool:
    """Fills that overlap must not show through one another, and the plate under a label comes with its text."""
    return bool(node.children or node.filter) and (not node.has_strokes or (node.is_label and not node.is_text))


def _trim(node: Node, arrows: Arrows, share: float, pen: Pen) -> skia.PathEffect:
    if line := arrows.lines.get(node):
        return skia.TrimPathEffect.Make(*((1 - share, 1) if line.is_backward else (0, share)))
    if not pen.inlet or (middle := arrows.nearest_share(node, pen.inlet)) is None:
        return skia.TrimPathEffect.Make(0, share)
    start, end = (middle - share / 2) % 1, (middle + share / 2) % 1
    if start < end:
        return skia.TrimPathEffect.Make(start, end)
    return skia.TrimPathEffect.Make(end, start, skia.TrimPathEffect.Mode.kInverted)


def _riding(node: Node, rider: Rider, arrows: Arrows, drawn: float) -> skia.Matrix | None:
    """A head grows as the line nears its end, and rides the tip, so that it is the last to arrive."""
    line, span = arrows.lines[rider.node], _GROWING if rider.is_head else _POPPING
    due = 1 if rider.is_head else max(rider.share, span)
    if (grown := min((drawn - due) / span + 1, 1)) <= 0:
        return None
    grown *= 2 - grown
    if not rider.is_head:
        box = node.transform.mapRect(node.box)
        return skia.Matrix().setScale(grown, grown, box.centerX(), box.centerY())
    (x, y, rest), (tip_x, tip_y, way) = line.at(rider.share), line.at(rider.share * drawn)
    matrix = skia.Matrix.Translate(tip_x, tip_y).preRotate(way - rest).preScale(grown, grown).preTranslate(-x, -y)
    if node.vertex is None and rider.node.transform.invert(inverse := skia.Matrix()):  # it lies beside its line
        matrix.preConcat(inverse).postConcat(rider.node.transform)
    return matrix


def _tinted(mark: Mark, node: Node, color: tuple[int, int, int]) -> skia.Paint:
    """A filled shape keeps an outline that has a colour of its own."""
    own = skia.Paint(mark.paint)
    fills = [one.paint.getColor() for one in node.marks if not one.is_stroke and one.path.countPoints() > 2]
    if not (mark.is_stroke and fills and own.getColor() not in fills):
        own.setColorFilter(skia.ColorFilters.Blend(skia.Color(*color), skia.BlendMode.kSrcIn))
    return own
