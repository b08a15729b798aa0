"""Declares the keys of a layer of text."""

from __future__ import annotations

from typing import Self

from vfxrender.frozen import frozen_keywords
from vfxrender.scene.keys.layers.content import INK_DOC, Content, Fill, FillColor
from vfxrender.scene.keys.layers.lengths import FARTHEST, points
from vfxrender.scene.keys.type import TypeKeys
from vfxrender.values.animated import Animated, Vector
from vfxrender.values.kinds import Choice, Number
from vfxrender.values.reading import Reading
from vfxrender.values.records import key
from vfxrender.values.tracks import Track

LAYER_FONT = ("inter",)
PADDING = Vector(2, 0, FARTHEST, or_one=True)


@frozen_keywords
class TextContent(Content, TypeKeys):
    """This text shrinks until it fits its layer's `width`, `height` and `max_lines`."""

    units = ("letters", "words", "lines")
    entrances = ("type", "draw")

    size: Track = key(points(), 72, "The font size in points.")
    color: Fill | None = key(FillColor(), None, f"The colour of the letters. {INK_DOC}")
    align: str | None = key(
        Choice("left", "center", "right"), None, "How the lines are aligned. By default it is the anchor's side."
    )
    line_spacing: Track = key(Animated(0, 100), 1.2, "The distance from one baseline to the next, in ems.")
    max_lines: int | None = key(Number(1, whole=True), None, "The text shrinks until it has no more lines than this.")
    background: Fill | None = key(FillColor(), None, "Fills its box.")
    padding: Track | None = key(
        PADDING,
        None,
        "The room round the lines in points, as one number or [x, y]. By default only `background` has some.",
    )

    def finished(self, reading: Reading) -> Self:
        return self.completed(reading, LAYER_FONT)

    def count(self, by: str) -> int:
        """The lines are counted before they wrap, since that depends on the picture's shape."""
        from vfxrender.assets.text.layout import set_lines, units_of

        texts = [self.setting(None).of(sample, ligatures=by != "letters") for sample in self.samples]
        return max(len(units_of(text.plain, set_lines(text), by)) for text in texts)
