"""Shows a layer of text."""

from __future__ import annotations

import math
import unicodedata
from functools import cached_property, lru_cache
from typing import NamedTuple

from vfxrender.assets.text.layout import ALIGNMENTS, StyledText, TextLine, fitting_size, set_lines, units_of
from vfxrender.assets.text.shaping import Glyph
from vfxrender.compose.flat.glyphs import colored
from vfxrender.compose.flat.marks import Group, Node, Paint, Shape, rgba
from vfxrender.compose.flat.plane import Area, Point
from vfxrender.compose.layers.entrances import Passing, drawn_on
from vfxrender.compose.layers.view import USABLE, ContentView, Look, Request, paint_of
from vfxrender.scene.keys.layers.layer import ANCHORS
from vfxrender.scene.keys.layers.text import TextContent
from vfxrender.values.instant import Instant

# In ems.
_PADDING, _CORNER = (0.55, 0.25), 0.22
_PEN = 0.014
_NARROWEST = 10  # that a row wraps a text to
_CARET = Area(0.04, -0.86, 0.1, 0.14)
_LEAST_SIZE = 0.01  # points


class TextBlock(NamedTuple):
    """This is a text that has been fitted into its box, with its glyphs in their places there."""

    text: str
    lines: tuple[TextLine, ...]
    size: float
    box: Point
    area: Area  # of the lines


class Fitting(NamedTuple):
    """This is all that a text must fit, beside its own words."""

    size: float
    spacing: float
    padding: Point
    width: float | None
    height: float | None
    widest: float  # that the box may be without a `width`
    max_lines: float
    align: Point  # the shares of the room left over that go to the left and to the top
    tallest: float = math.inf  # that wrapping may make the box without a `height`


@lru_cache(256)
def fitted_text(text: StyledText, samples: tuple[StyledText, ...], fit: Fitting) -> TextBlock:
    """Sets the text at the largest size at which all the `samples` fit, so that a counter keeps one size."""
    (pad_x, pad_y), spacing = fit.padding, fit.spacing
    room = max((fit.widest if fit.width is None else fit.width) - 2 * pad_x, _LEAST_SIZE)
    written = len(set_lines(text))  # lines before any wraps
    high = max(fit.tallest - 2 * pad_y, written * spacing * fit.size) if fit.height is None else fit.height - 2 * pad_y

    def fits(size: float, count: int) -> bool:
        return count <= max(fit.max_lines, written) and count * spacing * size <= high + 1e-6

    size = max(min(fitting_size(one, fit.size, room, fits, _LEAST_SIZE) for one in samples), _LEAST_SIZE)
    lines = set_lines(text, room / size, balanced=True)
    used = max((line.width for line in lines), default=0) * size, len(lines) * spacing * size
    box = (
        used[0] + 2 * pad_x if fit.width is None else fit.width,
        used[1] + 2 * pad_y if fit.height is None else fit.height,
    )
    top, (ascent, descent) = (
        pad_y + fit.align[1] * (box[1] - 2 * pad_y - used[1]),
        text.spans[0][1].primary.ascent_and_descent,
    )
    placed = []
    for row, line in enumerate(lines):
        x = pad_x + fit.align[0] * (box[0] - 2 * pad_x - line.width * size)
        y = top + size * ((row + 0.5) * spacing + (ascent - descent) / 2)  # where CSS puts the baseline
        placed.append(line._replace(glyphs=tuple(g._replace(x=x + g.x * size, y=y - g.y * size) for g in line.glyphs)))
    left = pad_x + fit.align[0] * (box[0] - 2 * pad_x - used[0])
    return TextBlock(text.plain, tuple(placed), size, box, Area.of(used, (left, top)))


class TextView(ContentView[TextContent]):
    """Fits the text, and shows the entrances that take it by letters, words or lines."""

    def look(self, request: Request) -> Look:
        content, instant, block = self.content, request.instant, self.block(request)
        own, box = paint_of(content.color, block.area, instant, self.setup.ink), Area.of(block.box)
        paints = [rgba(instant.value(span.color)) if span.color else own for span in content.text.spans]
        nodes: tuple[Node, ...]
        if passing := request.passing:
            nodes = _passing(block, paints, passing)
        else:
            nodes = colored([glyph for line in block.lines for glyph in line.glyphs], block.size, paints)
        if not (background := paint_of(content.background, box, instant)):
            return Look(block.box, nodes, outline=Shape(box, None, request.radius or 0))
        plate = Shape(box, background, _CORNER * block.size if request.radius is None else request.radius)
        shown = Group((plate,), opacity=min(max(passing.shares, default=1) * 4, 1)) if passing else plate
        return Look(block.box, (shown, *nodes), outline=plate, is_solid=not passing)

    @cached_property
    def text_width(self) -> float:
        first = Instant(self.setup.timeline, 0)
        size = first.number(self.content.size)
        texts = map(self.content.setting(first, size).of, self.content.samples)
        return size * max((line.width for text in texts for line in set_lines(text)), default=0)

    def count(self, by: str, request: Request) -> int:
        block = self.block(request)
        return len(units_of(block.text, block.lines, by))

    def block(self, request: Request) -> TextBlock:
        content, instant, anchor = self.content, request.instant, ANCHORS[self.setup.layer.anchor]
        size = instant.number(content.size)
        padding = (_PADDING[0] * size, _PADDING[1] * size) if content.background else (0.0, 0.0)
        fit = Fitting(
            size=size,
            spacing=instant.number(content.line_spacing),
            padding=tuple(instant.value(content.padding).tolist()) if content.padding else padding,
            width=request.width,
            height=request.height,
            widest=min(USABLE * request.room.area.size[0], max(request.room.wraps_at, _NARROWEST * size)),
            max_lines=content.max_lines or math.inf,
            align=(ALIGNMENTS[content.align] if content.align else anchor[0], anchor[1]),
            tallest=USABLE * request.room.area.size[1],
        )
        # Its shapes must not change as its size is animated, nor when an entrance by letters ends.
        setting, layer = content.setting(instant, 72 if content.size.curve else size), self.setup.layer
        ligatures = not any(one and (one.by == "letters" or one.name == "type") for one in (layer.enter, layer.exit))
        text, *samples = (setting.of(one, ligatures=ligatures) for one in (content.text_at(instant), *content.samples))
        return fitted_text(text, (text, *samples), fit)


def _passing(block: TextBlock, paints: list[Paint | None], passing: Passing) -> tuple[Node, ...]:
    by, name = passing.entrance.by, passing.entrance.name
    units = [[glyph for _, glyph in unit] for unit in units_of(block.text, block.lines, by or "lines")]
    units = units if by else [[glyph for unit in units for glyph in unit]]
    if name == "type":
        return _typed(block, paints, units, passing.shares)
    nodes: list[Node] = []
    for index, (glyphs, share) in enumerate(zip(units, passing.shares, strict=True)):
        marks = colored(glyphs, block.size, paints) if share > 0 else ()
        if name == "draw" and share < 1:
            nodes += [drawn_on(one, one.outlines(), one.color, _PEN * block.size, share, stays=False) for one in marks]
        elif marks:
            # Every unit has the height of its line, so that a comma rises as far as a capital does.
            strut = Shape(
                Area(glyphs[0].x, glyphs[0].y - block.size, glyphs[0].x + 1e-3, glyphs[0].y + block.size / 4), None
            )
            nodes.append(passing.apply(Group(marks if share == 1 else (strut, *marks)), index))
    return tuple(nodes)


def _typed(
    block: TextBlock, paints: list[Paint | None], units: list[list[Glyph]], shares: tuple[float, ...]
) -> tuple[Node, ...]:
    """One caret types from the start to the end, so it is as far on as all the units are together."""
    glyphs = sorted((glyph for line in block.lines for glyph in line.glyphs), key=lambda glyph: glyph.source)
    letters = list(dict.fromkeys(glyph.source for glyph in glyphs))
    done = sum(len(unit) * min(share, 1) for unit, share in zip(units, shares, strict=True)) / (
        sum(map(len, units)) or 1
    )
    if done <= 0 or not letters:
        return ()
    count = int(done * len(letters) + 1e-9)
    shown = [glyph for glyph in glyphs if count == len(letters) or glyph.source < letters[count]]
    last = shown[-1] if shown else glyphs[0]._replace(advance=0)
    if _ends_leftward(block.text[: last.source + 1]):
        x = last.x - (_CARET.left + _CARET.right) * block.size + (0 if shown else glyphs[0].advance * block.size)
    else:
        x = last.x + last.advance * block.size
    caret = Area(*(side * block.size for side in _CARET)).moved(x, last.y)
    return (*colored(shown, block.size, paints), Shape(caret, paints[last.span]))


def _ends_leftward(text: str) -> bool:
    """Tells whether the last of its characters that has a direction runs from right to left."""
    kinds = map(unicodedata.bidirectional, reversed(text))
    return next((kind for kind in kinds if kind in ("L", "EN", "AN", "R", "AL")), "L") in ("R", "AL")
