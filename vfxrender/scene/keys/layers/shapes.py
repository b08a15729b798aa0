"""Declares the keys of rectangles, ellipses and lines."""

from __future__ import annotations

from vfxrender import limits
from vfxrender.errors import InputError, quoted
from vfxrender.frozen import frozen_keywords
from vfxrender.scene.keys.layers.content import INK_DOC, Content, Fill, FillColor, FlatColor
from vfxrender.scene.keys.layers.lengths import FARTHEST, Lengths, points
from vfxrender.values.animated import Share, Vector
from vfxrender.values.kinds import Choice, Flag, ListOf
from vfxrender.values.records import REQUIRED, key
from vfxrender.values.tracks import Track

_SIZE = Lengths(0, "[400, 25%]")


@frozen_keywords
class ShapeContent(Content):
    """These keys paint a closed shape."""

    entrances = ("draw",)

    color: Fill | None = key(FillColor(), None, f"What fills it. {INK_DOC}")
    stroke: Track | None = key(
        FlatColor(), None, "The colour of its outline. A shape with `color: none` always has one."
    )
    stroke_width: Track = key(points(), 4, "The width of its outline in points, centred on the edge.")


@frozen_keywords
class RectContent(ShapeContent):
    """The layer's `radius` rounds this rectangle's corners."""

    rect: Track = key(_SIZE, REQUIRED, "Its width and height.")


@frozen_keywords
class EllipseContent(ShapeContent):
    """This ellipse fills its box."""

    ellipse: Track = key(_SIZE, REQUIRED, "Its width and height.")


@frozen_keywords
class LineContent(Content):
    """This line runs through places in its parent."""

    entrances = ("draw",)

    line: tuple[Track, ...] = key(ListOf(Lengths(), limits.LINE_POINTS, 2), REQUIRED, "The places that it joins.")
    color: Track | None = key(FlatColor(), None, f"Its colour. {INK_DOC}")
    stroke_width: Track = key(points(), 6, "Its width in points.")
    smooth: bool = key(Flag(), False, "Curves through its places, with no corners.")
    arrow: str | None = key(Choice("start", "end", "both"), None, "Which of its ends have a head.")
    dash: Track | None = key(
        Vector(2, 0, FARTHEST, or_one=True), None, "The length of its dashes and of its gaps, in points."
    )
    dash_offset: Track = key(points(-FARTHEST), 0, "Moves the dashes back along it, as in SVG.")
    drawn: Track = key(Share(), 1, "How much of its length shows. The head rides the tip.")

    def check_route(self, part: str | None) -> None:
        if part is not None:
            raise InputError(f"a line has no part {quoted(part)}; name the line alone")
