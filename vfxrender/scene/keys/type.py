"""Declares the keys that every text takes: in a layer, a caption, a subtitle or a mesh."""

from __future__ import annotations

from dataclasses import replace
from itertools import filterfalse
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.assets.text.files import BUNDLED
from vfxrender.assets.text.fonts import Family, Style, font_stack
from vfxrender.errors import InputError, quoted, suggestion
from vfxrender.files import local_path
from vfxrender.frozen import frozen, frozen_keywords
from vfxrender.scene.keys.counter import VALUE_DOC, Counter, read_counter
from vfxrender.values.animated import Animated, Color
from vfxrender.values.inputs import FontFile
from vfxrender.values.instant import Instant
from vfxrender.values.kinds import Flag, Kind, ListOf, Schema, Text
from vfxrender.values.nodes import Filled, Mapping, Node, Scalar, Sequence, canonical
from vfxrender.values.reading import Reading
from vfxrender.values.records import REQUIRED, Record, key
from vfxrender.values.tracks import Track

if TYPE_CHECKING:
    from vfxrender.assets.text.layout import StyledText

_LARGEST_OPTICAL_SIZE = 144
BETWEEN_SPANS = "\x1f"
"""A text's spans are joined by this control character, so that a counter can fill in all of them as one template."""


class FontFamily(Kind[Family]):
    """Reads the name of a bundled font, or the path of a font file."""

    wanted = f"{', '.join(BUNDLED)} or the path of a font file"

    def read(self, node: Node, name: str, reading: Reading) -> Family:
        text = self.text(node, name)
        if canonical(text) in BUNDLED:
            return canonical(text)
        if not PurePath(text).suffix and not reading.loader.files.exists(local_path(text, node.where.folder)):
            hint = suggestion(text, BUNDLED)
            cure = hint if hint.endswith("?") else f"; use {self.wanted}, since the system's fonts are not searched"
            raise InputError(f"there is no font {quoted(text)}{cure}", node.where)
        return FontFile().read(node, name, reading)

    def schema(self) -> Schema:
        return {"anyOf": [{"enum": list(BUNDLED)}, {"type": "string"}]}


class Weight(Animated):
    """Reads a font's weight."""

    _NAMED = (("regular", 400.0), ("bold", 700.0))

    def __init__(self) -> None:
        super().__init__(100, 900)
        self.wanted = "regular, bold or a number from 100 to 900"

    def value(self, node: Node, name: str, reading: Reading) -> Floats:
        if isinstance(node, Scalar) and (named := dict(self._NAMED).get(canonical(node.text))):
            return np.array([named])
        try:
            return super().value(node, name, reading)
        except InputError:
            raise self.refusal(node, name) from None

    def value_schema(self) -> Schema:
        return {"anyOf": [{"enum": list(dict(self._NAMED))}, self.number.schema()]}


FONTS = ListOf(FontFamily(), limits.FONTS)


@frozen
class Span:
    """A span is a stretch of a text. What is None stays as the whole text has it."""

    text: str = key(Text(), REQUIRED, "The stretch of text, with any spaces that stand before or after it.")
    color: Track | None = key(Color(), None, "Its colour.")
    weight: Track | None = key(Weight(), None, "Its weight.")
    italic: bool | None = key(Flag(), None, "Whether it is italic.")
    font: tuple[Family, ...] = key(FONTS, [], "Its font, or a list to try in order.")


SPAN = Record(Span, "a span", lambda node: {"text": node} if isinstance(node, Scalar) else None, Text().schema())


class RichText(str):
    """This is a plain text that also knows the spans that it was joined from."""

    spans: tuple[Span, ...]


class Spans(Kind[RichText]):
    """Reads a text, or a list of spans."""

    wanted = "text, or a list of spans"
    _listed = ListOf(SPAN, limits.SPANS, 1)

    def read(self, node: Node, name: str, reading: Reading) -> RichText:
        if isinstance(node, Mapping) and not node.get("text"):
            raise self.refusal(node, name, "; put it in quotes")
        if isinstance(node, Scalar):
            Text().read(node, name, Reading.new())  # so that an empty text is refused as text, and not as a span
        if isinstance(node, Sequence):
            node = Sequence(tuple(filterfalse(_is_empty_variable, node.items)) or node.items, node.where)
        spans = [replace(one, text=_printable(one.text)) for one in self._listed.read(node, name, reading)]
        text = RichText("".join(span.text for span in spans))
        if len(text) > limits.TEXT_LENGTH:
            raise InputError(f"the text has {len(text):,} characters; the limit is {limits.TEXT_LENGTH:,}")
        text.spans = tuple(spans)
        return text

    def schema(self) -> Schema:
        return self._listed.schema()


def _is_empty_variable(span: Node) -> bool:
    """Such a span is left out, as it would be from the middle of a text."""
    text = span.get("text") if isinstance(span, Mapping) else span
    return isinstance(text, Filled) and not text.text


def _printable(text: str) -> str:
    return text.replace(BETWEEN_SPANS, " ").expandtabs(4)


class Setting(NamedTuple):
    """This is how a text's spans are set at one instant. It holds no open font, so it can be pickled."""

    fonts: tuple[tuple[tuple[Family, ...], Style], ...]  # for each span
    tracking: float
    tabular: bool
    color: bool  # whether colour glyphs can be shown

    def of(self, text: str, *, ligatures: bool = True) -> StyledText:
        """`text` has `BETWEEN_SPANS` between its spans."""
        from vfxrender.assets.text.layout import StyledText

        stacks = (font_stack(families, style, color=self.color) for families, style in self.fonts)
        spans = tuple(zip(text.split(BETWEEN_SPANS), stacks, strict=True))
        return StyledText(spans, self.tracking, self.tabular, ligatures)


@frozen_keywords
class FontKeys:
    """These keys choose a font and set it."""

    font: tuple[Family, ...] = key(
        FONTS, [], "The font, or a list to try in order. By default it is the scene's `font`."
    )
    weight: Track | None = key(Weight(), None, "How heavy the letters are. A variable font has 400 by default.")
    italic: bool = key(Flag(), False, "Sets the text in italics.")
    tracking: Track = key(Animated(-1, 10), 0, "The space that is added between letters, in ems.")


@frozen_keywords
class TypeKeys(FontKeys):
    """These keys give a text, which may count."""

    text: RichText = key(Spans(), REQUIRED, "The text, or a list of [spans](#span), which are joined as written.")
    value: Track | None = key(Animated(), None, VALUE_DOC)
    counter: Counter | None = None

    def completed(self, reading: Reading, usual_font: tuple[Family, ...] = (), *, color: bool = True) -> Self:
        """Gives the keys with their counter and the scene's font. Raises InputError for a missing character."""
        counter = read_counter(self._template, self.value, reading) if self.value else None
        whole = replace(self, font=self.font or reading.scope.font or usual_font, counter=counter)
        setting = whole.setting(None, color=color)
        for sample in whole.samples:
            for text, fonts in setting.of(sample).spans:
                fonts.require(text)
        return whole

    @property
    def _template(self) -> str:
        return BETWEEN_SPANS.join(span.text for span in self.text.spans)

    @property
    def samples(self) -> tuple[str, ...]:
        """Gives one text of each pattern that it shows, for measuring."""
        return self.counter.samples if self.counter else (self._template,)

    def text_at(self, instant: Instant) -> str:
        return self.counter.text_at(instant) if self.counter else self._template

    def setting(self, instant: Instant | None, optical_size: float | None = None, *, color: bool = True) -> Setting:
        """Without an `instant`, an animated weight or tracking is left out."""

        def number(track: Track | None) -> float | None:
            if track and instant:
                return instant.number(track)
            return float(track.constant[0]) if track and not track.curve else None

        fonts = tuple(
            (
                span.font or self.font,
                Style(
                    (weight := number(span.weight or self.weight)) and round(weight),
                    self.italic if span.italic is None else span.italic,
                    optical_size and min(round(optical_size), _LARGEST_OPTICAL_SIZE),
                ),
            )
            for span in self.text.spans
        )
        return Setting(fonts, number(self.tracking) or 0.0, self.value is not None, color)
