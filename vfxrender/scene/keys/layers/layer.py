"""Declares the keys that every layer takes, and those of rows and columns, which hold layers in turn."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import field

from vfxrender import limits
from vfxrender.errors import NOWHERE, Where
from vfxrender.frozen import frozen, frozen_keywords
from vfxrender.scene.keys.allow import ALLOW, ALLOW_DOC
from vfxrender.scene.keys.layers.content import Content, Fill, FillColor
from vfxrender.scene.keys.layers.entrances import Entrance, EntranceEntry
from vfxrender.scene.keys.layers.lengths import FARTHEST, Length, Lengths, points
from vfxrender.scene.keys.layers.text import PADDING
from vfxrender.values.animated import Angle, Animated, Color, Vector
from vfxrender.values.kinds import Choice, Delegated, Flag, Named, Text, Time
from vfxrender.values.records import REQUIRED, Optional, Record, key
from vfxrender.values.tracks import Track

ANCHORS = {
    "_".join(filter(None, (row, column))) or "center": (x, y)
    for row, y in (("", 0.5), ("top", 0.0), ("bottom", 1.0))
    for column, x in (("", 0.5), ("left", 0.0), ("right", 1.0))
}
"""Each anchor is a share of the box's width and height."""
LAYERS: Named[Layer] = Named(
    Delegated("layer", "a layer", {"$ref": "#/$defs/layer"}), "a mapping from name to layer", limits.LAYERS
)


@frozen
class Shadow:
    """These keys describe a drop shadow."""

    blur: Track = key(points(), 56, "How far it spreads, in points, as in CSS.")
    offset: Track = key(Vector(2, -FARTHEST, FARTHEST), [0, 20], "How far right and down it falls, in points.")
    color: Track = key(Color(), "black", "Its colour.")
    opacity: Track = key(Animated(0, 1), 0.3, "How dark it is.")


SHADOW = Optional(Record(Shadow, "a shadow"))


@frozen_keywords
class Layer:
    """A layer lies flat on the picture. All its keys but `start` and `end` run on its own clock."""

    start: float = key(Time(), 0, "When it appears, on its parent's clock. Its own clock is 0 then.")
    end: float = key(Time(), "100%", "When it has gone, on its parent's clock. Its own clock is at `100%` then.")
    at: Track = key(Lengths(), ["50%", "50%"], "Where its anchor lies, from its parent's top left.")
    anchor: str = key(
        Choice(*ANCHORS), "center", "The point of its box that is placed, and that it scales and turns about."
    )
    width: Track | None = key(Length(0), None, "The width of its box. For a picture it gives the height too.")
    height: Track | None = key(Length(0), None, "The height of its box. For a picture it gives the width too.")
    scale: Track = key(Vector(2, -1000, 1000, or_one=True), 1, "Scales it about its anchor, by one number or two.")
    rotation: Track = key(Angle(), 0, "Turns it about its anchor, in degrees clockwise.")
    opacity: Track = key(Animated(0, 1), 1, "The opacity of the layer and its children as one.")
    blur: Track = key(Animated(0, 1000), 0, "Blurs it by this many points, as CSS does.")
    shadow: Shadow | None = key(SHADOW, False, "A drop shadow under the layer and its children.")
    radius: Track | None = key(points(), None, "Rounds its corners, in points, and clips its children to them.")
    behind: bool = key(Flag(), False, "Puts a top layer behind the objects.")
    enter: Entrance | None = key(EntranceEntry(), None, "How it comes, from `start` on.")
    exit: Entrance | None = key(EntranceEntry(), None, "How it goes. That finishes at `end`.")
    follow: str | None = key(
        Text(), None, "In place of `at`: a `line` layer, or `LAYER/PART` of a drawing, that it travels along."
    )
    progress: Track | None = key(
        Animated(0, 1),
        None,
        "How far it has followed, by length. By default it runs from 0 to 1 while the layer shows.",
    )
    layers: dict[str, Layer] = key(LAYERS, {}, "Its children, which move, scale and fade with it.")
    allow: tuple[str, ...] = key(ALLOW, [], ALLOW_DOC)
    content: Content = field(default_factory=Content)
    where: Where = NOWHERE

    @property
    def members(self) -> dict[str, Layer]:
        """Gives the layers that it lays out, if it is a row or a column."""
        return self.content.members if isinstance(self.content, StackContent) else {}

    def inner(self) -> Iterator[tuple[str, Layer]]:
        """Gives its members and then its children, in the order in which they are painted."""
        yield from self.members.items()
        yield from self.layers.items()

    def units(self, entrance: Entrance) -> int:
        """Gives how many things the entrance brings in one after another."""
        if entrance.by == "layers":
            return len(self.members) + len(self.layers)
        return self.content.count(entrance.by) if entrance.by else 1


@frozen_keywords
class StackContent(Content):
    """These keys lay out layers in order. Each keeps its room while it is not showing."""

    gap: Track = key(points(-FARTHEST), 24, "The room between two neighbours, in points.")
    align: str | None = key(
        Choice("start", "center", "end", "left", "right", "top", "bottom"),
        None,
        "How they line up across the direction of the stack. By default it is the anchor's side.",
    )
    background: Fill | None = key(FillColor(), None, "Fills its box.")
    padding: Track | None = key(
        PADDING, None, "The room round them in points, as one number or [x, y]. By default only `background` has some."
    )

    @property
    def members(self) -> dict[str, Layer]:
        raise NotImplementedError


@frozen_keywords
class RowContent(StackContent):
    """A row runs from left to right."""

    row: dict[str, Layer] = key(LAYERS, REQUIRED, "The layers, from left to right.")

    @property
    def members(self) -> dict[str, Layer]:
        return self.row


@frozen_keywords
class ColumnContent(StackContent):
    """A column runs from top to bottom."""

    column: dict[str, Layer] = key(LAYERS, REQUIRED, "The layers, from top to bottom.")

    @property
    def members(self) -> dict[str, Layer]:
        return self.column
