"""Shows rectangles, ellipses and lines."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from vfxrender.compose.flat.marks import Group, Node, Paint, Shape, Stroke, rgba
from vfxrender.compose.flat.plane import Area
from vfxrender.compose.layers.entrances import drawn_on, traced
from vfxrender.compose.layers.view import ContentView, Look, Request, paint_of
from vfxrender.geometry.routes import Route
from vfxrender.scene.keys.layers.shapes import EllipseContent, LineContent, RectContent

_HEAD = 3.0, 7.0  # an arrowhead is this many stroke widths long, and so many points more
_HEAD_WIDTH = 0.5  # half its width, over its length


class ShapeView(ContentView[RectContent | EllipseContent]):
    """Shows a rectangle or an ellipse."""

    def look(self, request: Request) -> Look:
        content, instant, ink = self.content, request.instant, self.setup.ink
        lengths = instant.value(content.rect if isinstance(content, RectContent) else content.ellipse)
        box = Area.of(size := self.box_size(request, request.room.size(lengths)))
        fill, width = paint_of(content.color, box, instant, ink), instant.number(content.stroke_width)
        stroke = rgba(instant.value(content.stroke)) if content.stroke else None if fill else ink
        shape = Shape(box, fill, request.radius or 0, stroke, width, isinstance(content, EllipseContent))
        if not request.passing:
            return Look(size, (shape,), outline=shape, is_solid=fill is not None)
        share, outline = request.passing.shares[0], [shape.outline()]
        if fill:
            node = drawn_on(replace(shape, stroke=None), outline, stroke or fill, width, share, stays=bool(stroke))
        else:
            node = Group((Stroke(traced(outline, share), stroke or ink, width),) if share > 0 else ())
        return Look(size, (node,), outline=shape)


class LineView(ContentView[LineContent]):
    """Shows a line with its dashes and its arrowheads."""

    def look(self, request: Request) -> Look:
        content, instant, route = self.content, request.instant, self.route(None, request)
        share = instant.number(content.drawn) * min(request.passing.shares[0] if request.passing else 1, 1)
        color = rgba(instant.value(content.color)) if content.color else self.setup.ink
        dash, gap = instant.value(content.dash).tolist() if content.dash else (0, 0)
        dashes = (dash, gap, instant.number(content.dash_offset)) if gap else None
        heads = content.arrow in ("start", "both"), content.arrow in ("end", "both")
        nodes = _arrow(route, share, color, instant.number(content.stroke_width), dashes, heads) if share > 0 else ()
        if request.room.is_shared:  # a divider takes only the room that it reaches into
            right, bottom = np.max([request.room.size(instant.value(point)) for point in content.line], axis=0).tolist()
            return Look((max(right, 0), max(bottom, 0)), nodes)
        return Look(request.room.area.size, nodes)

    def route(self, part: str | None, request: Request) -> Route:
        points = np.array([request.room.size(request.instant.value(point)) for point in self.content.line])
        return Route.through(points) if self.content.smooth else Route(points)


def _arrow(
    route: Route,
    share: float,
    color: Paint,
    width: float,
    dashes: tuple[float, float, float] | None,
    heads: tuple[bool, bool],
) -> tuple[Node, ...]:
    """A head grows out of nothing with the line, and its tip is where the line ends."""
    end, full = share * route.length, _HEAD[0] * width + _HEAD[1]
    long = min(full, end / max(sum(heads), 1))
    pen = min(width, width * long / full * 1.5) if any(heads) else width
    nodes: list[Node] = [
        Stroke((route.between(0.8 * long * heads[0], end - 0.8 * long * heads[1]),), color, pen, dashes)
    ]
    for has_head, tip, base in zip(heads, (0, end), (long, end - long), strict=True):
        along = route.at(tip) - route.at(base)
        if has_head and width and along.any():
            along, rounding = along / np.linalg.norm(along), 0.2 * long
            point, across = (
                route.at(tip) - along * rounding / 2,
                _HEAD_WIDTH * (long - rounding) * along[::-1] * (1, -1),
            )
            back = point - along * (long - rounding)
            nodes.append(
                Stroke(
                    (Route(np.array([point, back + across, back - across]), closed=True),),
                    color,
                    rounding,
                    is_filled=True,
                )
            )
    return tuple(nodes)
