"""Lays out a `text` element, and gives the outlines of its glyphs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise
from xml.etree.ElementTree import Element

import skia
from fontTools.pens.basePen import BasePen

from vfxrender.assets.svg.fonts import Fonts
from vfxrender.assets.svg.styles import Style, font_size, length, lengths, style_of
from vfxrender.assets.svg.vector.outlines import Size
from vfxrender.assets.text.fonts import Font
from vfxrender.assets.text.shaping import Glyph

_ANCHORS = {"middle": 0.5, "end": 1.0}
_RULES = {"underline": 0.1, "overline": -0.9, "line-through": -0.3}  # ems below the baseline
_RULE = 0.05  # ems thick


@dataclass
class _Letter:
    """This is one character, with what the `x`, `y`, `dx`, `dy` and `rotate` of the elements round it say."""

    text: str
    style: Style
    given: dict[str, float]
    glyphs: tuple[tuple[Glyph, float], ...] = ()  # each with its offset from the character's own place, in ems
    advance: float = 0.0
    stretch: float = 1.0
    x: float = 0.0
    y: float = 0.0


def spans(text: Element, style: Style, page: Size, fonts: Fonts) -> Iterator[tuple[skia.Path, Style]]:
    """Gives a path for each stretch of the text that has one style."""
    letters: list[_Letter] = []
    lengths_wanted: list[tuple[slice, Style]] = []
    _gather(text, style | {"shift": "0"}, page, letters, lengths_wanted)
    while letters and letters[-1].text == " " and not _keeps_spaces(letters[-1].style):
        letters.pop()
    starts = [index for index, letter in enumerate(letters) if not index or not letter.given.keys().isdisjoint("xy")]
    chunks = [letters[start:end] for start, end in pairwise([*starts, len(letters)])]
    for run in (run for chunk in chunks for run in _runs(chunk)):
        _shape(run, fonts)
    for stretch, own in lengths_wanted:
        _fit(letters[stretch], length(own["textLength"], page[0]), own.get("lengthAdjust") == "spacingAndGlyphs")
    x = y = 0.0
    for chunk in chunks:
        first = x = chunk[0].given.get("x", x)
        for letter in chunk:
            x, y = x + letter.given.get("dx", 0), letter.given.get("y", y) + letter.given.get("dy", 0)
            letter.x, letter.y, x = x, y, x + letter.advance
        for letter in chunk:
            letter.x -= (x - first) * _ANCHORS.get(chunk[0].style.get("text-anchor", ""), 0)
    for run in _runs(letters):
        yield _outlines(run, fonts), run[0].style


def _runs(letters: list[_Letter]) -> list[list[_Letter]]:
    return [list(run) for _, run in groupby(letters, lambda letter: id(letter.style))]


def _keeps_spaces(style: Style) -> bool:
    return style.get("xml:space") == "preserve" or style.get("white-space", "").startswith(("pre", "break"))


def _gather(
    element: Element, style: Style, page: Size, letters: list[_Letter], fits: list[tuple[slice, Style]]
) -> None:
    def add(text: str | None) -> None:
        for letter in re.sub(r"[\t\r\n]", " ", text or ""):
            if letter != " " or _keeps_spaces(style) or (letters and letters[-1].text != " "):
                letters.append(_Letter(letter, style, {}))

    start, em = len(letters), font_size(style)
    add(element.text)
    for child in element:
        if child.tag in ("tspan", "a") and child.get("display") != "none":
            shift = child.get("baseline-shift", "")
            lift = {"sub": -0.2 * em, "super": 0.4 * em}.get(shift, length(shift, em, em))
            _gather(child, style_of(child, style) | {"shift": str(float(style["shift"]) - lift)}, page, letters, fits)
        add(child.tail)
    for name in ("x", "y", "dx", "dy", "rotate"):
        values = lengths(style.get(name), page["y" in name], em)
        values += values[-1:] * (len(letters) - start) * (name == "rotate")
        for letter, value in zip(letters[start : start + len(values)], values, strict=False):
            letter.given.setdefault(name, value)
    if "textLength" in style:
        fits.append((slice(start, len(letters)), style))


def _shape(run: list[_Letter], fonts: Fonts) -> None:
    """Hands out the glyphs from left to right, so that text which runs the other way keeps its order."""
    style, em = run[0].style, font_size(run[0].style)
    clusters = [list(one) for _, one in groupby(fonts.line("".join(one.text for one in run), style).glyphs, _source)]
    pen = 0.0
    for source, glyphs in zip(sorted(one[0].source for one in clusters), clusters, strict=True):
        letter, advance = run[source], sum(glyph.advance for glyph in glyphs)
        letter.glyphs, pen = tuple((glyph, glyph.x - pen) for glyph in glyphs), pen + advance
        spacing = ("letter-spacing", "word-spacing")[: 1 + (letter.text == " ")]
        letter.advance = advance * em + sum(length(style.get(name), em, em) for name in spacing)


def _source(glyph: Glyph) -> int:
    return glyph.source


def _fit(letters: list[_Letter], wanted: float, stretches_glyphs: bool) -> None:
    letters = [letter for letter in letters if letter.glyphs]
    if wanted <= 0 or (natural := sum(letter.advance for letter in letters)) <= 0:
        return
    for letter in letters if stretches_glyphs else letters[:-1]:
        if stretches_glyphs:
            letter.stretch, letter.advance = wanted / natural, letter.advance * wanted / natural
        else:
            letter.advance += (wanted - natural) / (len(letters) - 1)


def _outlines(run: list[_Letter], fonts: Fonts) -> skia.Path:
    style, em, path = run[0].style, font_size(run[0].style), skia.Path()
    drop = float(style["shift"]) + _baseline(style, fonts) * em
    for letter in run:
        for glyph, offset in letter.glyphs:
            matrix = skia.Matrix.Translate(letter.x, letter.y + drop).preRotate(letter.given.get("rotate", 0))
            matrix.preScale(em * letter.stretch, -em).preTranslate(offset, glyph.y)
            path.addPath(_glyph(glyph.font, glyph.id), matrix)
    for name in _RULES.keys() & style.get("text-decoration", "").split():
        top = run[0].y + drop + _RULES[name] * em
        path.addRect(skia.Rect(run[0].x, top, run[-1].x + run[-1].advance, top + _RULE * em))
    return path


def _baseline(style: Style, fonts: Fonts) -> float:
    """Gives how many ems below its `y` a text's baseline lies."""
    ascent, descent = fonts.stack(style).primary.ascent_and_descent
    drops = {"middle": 0.265, "central": (ascent - descent) / 2, "hanging": 0.8 * ascent, "mathematical": ascent / 2}
    drops |= dict.fromkeys(("text-before-edge", "before-edge", "text-top"), ascent)
    drops |= dict.fromkeys(("text-after-edge", "after-edge", "ideographic"), -descent)
    return drops.get(style.get("alignment-baseline", ""), drops.get(style.get("dominant-baseline", ""), 0))


class _Pen(BasePen):  # type: ignore[misc]
    """This draws a glyph into a path."""

    def __init__(self, path: skia.Path) -> None:
        super().__init__()
        self._moveTo, self._lineTo, self._closePath = path.moveTo, path.lineTo, path.close
        self._qCurveToOne, self._curveToOne = path.quadTo, path.cubicTo


@lru_cache(4096)
def _glyph(font: Font, number: int) -> skia.Path:
    """Gives the outline in ems, with y up."""
    font.native.draw_glyph_with_pen(number, _Pen(path := skia.Path()))
    path.transform(skia.Matrix.Scale(1 / font.units, 1 / font.units))
    return path
