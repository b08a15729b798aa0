"""Lays out a row or a column."""

from __future__ import annotations

import math

from vfxrender.compose.flat.marks import Shape
from vfxrender.compose.flat.plane import Affine, Area, Point
from vfxrender.compose.layers.view import USABLE, ContentView, Look, Request, paint_of
from vfxrender.scene.keys.layers.layer import ANCHORS, ColumnContent, StackContent

_PADDING, _CORNER = 40.0, 24.0  # points, for a stack with a background
_TOO_LONG = 1.25  # texts that would take this many times a row's width wrap, rather than shrink with it
_SIDES = {"start": 0.0, "left": 0.0, "top": 0.0, "center": 0.5, "end": 1.0, "right": 1.0, "bottom": 1.0}


class StackView(ContentView[StackContent]):
    """Gives each member its slot. If they need more room than there is, the whole stack is scaled down."""

    def look(self, request: Request) -> Look:
        content, instant, anchor = self.content, request.instant, ANCHORS[self.setup.layer.anchor]
        main = int(isinstance(content, ColumnContent))  # the axis along which it runs
        padding = (
            instant.value(content.padding).tolist() if content.padding else [_PADDING * bool(content.background)] * 2
        )
        gap, side = instant.number(content.gap), _SIDES[content.align] if content.align else anchor[1 - main]
        thick, along, corners = max((size[1 - main] for size in request.members), default=0.0), 0.0, []
        for size in request.members:
            corners.append(_ordered(along, side * (thick - size[1 - main]), main))
            along += size[main] + gap
        inner = _ordered(along - gap * bool(corners), thick, main)
        needed = inner[0] + 2 * padding[0], inner[1] + 2 * padding[1]
        most = self.box_size(request, (USABLE * request.room.area.size[0], USABLE * request.room.area.size[1]))
        scale = min([1.0, *(room / length for room, length in zip(most, needed, strict=True) if length > 0)])
        box = self.box_size(request, (needed[0] * scale, needed[1] * scale))
        shares = _ordered(anchor[main], side, main)
        x, y = (padding[axis] * scale + shares[axis] * (box[axis] - needed[axis] * scale) for axis in (0, 1))
        slots = tuple(Affine.moving(x + left * scale, y + top * scale, scale) for left, top in corners)
        if not (fill := paint_of(content.background, Area.of(box), instant)):
            return Look(box, slots=slots)
        plate = Shape(Area.of(box), fill, _CORNER * scale if request.radius is None else request.radius)
        return Look(box, (plate,), outline=plate, is_solid=True, slots=slots)


def wrap_width(text_widths: list[float], room: float) -> float:
    """Gives the width at which the texts of a row wrap. Short ones stay whole, and the others share what is left."""
    if sum(text_widths) > _TOO_LONG * room:
        for done, width in enumerate(sorted(text_widths)):
            if width > (share := room / (len(text_widths) - done)):
                return share
            room -= width
    return math.inf


def _ordered(along: float, across: float, main: int) -> Point:
    return (across, along) if main else (along, across)
