"""Holds what the frames of cards and of layers share: their colours and their titles."""

from __future__ import annotations

from typing import NamedTuple

from vfxrender.assets.text.fonts import Style, font_stack
from vfxrender.assets.text.layout import StyledText, set_lines
from vfxrender.assets.text.shaping import Glyph

BUTTONS = "#f2695f", "#f4bd4f", "#5fc45a"


class Theme(NamedTuple):
    """These are the colours of a window."""

    bar: str
    field: str
    text: str
    faint: str
    rule: str  # under the bar
    paper: str  # what the screen shows where its picture is transparent


THEMES = {
    "light": Theme("#eceef2", "#ffffff", "#6d7380", "#b2b7c1", "#d3d6dd", "#ffffff"),
    "dark": Theme("#23262e", "#14161b", "#a9afbc", "#555b68", "#0e1014", "#14161b"),
}


class Framing(NamedTuple):
    """This says what frame a picture has."""

    frame: str = "none"
    title: str | None = None
    theme: str = "light"


def title_text(title: str) -> StyledText:
    return StyledText(((" ".join(title.split()), font_stack(("inter",), Style(500), color=True)),))


def title_glyphs(title: str, size: float, center: tuple[float, float], room: float) -> tuple[Glyph, ...]:
    """Sets a title on one line round a point, with y down, and cuts it short if it is wider than `room`."""
    if room < size or not (lines := set_lines(text := title_text(title))):
        return ()
    if lines[0].width * size > room:
        kept = sum((glyph.x + glyph.advance + 1) * size < room for glyph in lines[0].glyphs)
        lines = set_lines(title_text(text.plain[:kept] + "\N{HORIZONTAL ELLIPSIS}"))
    x, y = center[0] - lines[0].width * size / 2, center[1] + 0.36 * size
    return tuple(glyph._replace(x=x + glyph.x * size, y=y - glyph.y * size) for glyph in lines[0].glyphs)
