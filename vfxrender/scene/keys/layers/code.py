"""Declares the keys of code, reads its versions, and finds in them what its steps are about."""

from __future__ import annotations

import math
from bisect import bisect_right
from dataclasses import replace
from typing import NamedTuple, Self

from vfxrender import limits
from vfxrender.assets.code.changes import corresponding
from vfxrender.assets.code.coloring import CodeTheme, colored_lines, language_of, theme_named
from vfxrender.assets.code.listing import Listing, line_texts
from vfxrender.assets.text.grid import DRAWN, EM, Grid, Rgb, Row, Stretch
from vfxrender.errors import InputError, quoted
from vfxrender.frozen import frozen_keywords
from vfxrender.scene.keys.layers.code_sources import CODE_SOURCE, CodeSource, Excerpt, ExcerptEntry, Language
from vfxrender.scene.keys.layers.monospace import MonospaceContent
from vfxrender.scene.keys.layers.steps import Step
from vfxrender.scene.keys.layers.subjects import Subject, require_lines
from vfxrender.values.kinds import Flag, Kind, Number, Schema
from vfxrender.values.nodes import Node
from vfxrender.values.reading import Reading
from vfxrender.values.records import REQUIRED, key

_FEWEST_COLUMNS, _MOST_COLUMNS, _MOST_ROWS = 36, 100, 22  # that it has by default
_LINE = 1.5  # ems
_GUTTER_GAP = 2  # cells


class ThemeName(Kind[str]):
    """Reads the name of a theme for code."""

    wanted = "dark, light or a style of Pygments"

    def read(self, node: Node, name: str, reading: Reading) -> str:
        theme_named(theme := self.text(node, name).strip().lower())
        return theme

    def schema(self) -> Schema:
        return {"anyOf": [{"enum": ["dark", "light"]}, {"type": "string"}]}


class _CodeGrid(Grid):
    """Code has more room between its lines than a terminal has."""

    @property
    def cell(self) -> tuple[float, float]:
        return super().cell[0], _LINE * EM


class Version(NamedTuple):
    """This is the code from a time on. The change to it takes so many `seconds`."""

    at: float
    seconds: float
    listing: Listing


@frozen_keywords
class CodeContent(MonospaceContent):
    """This code is coloured by Pygments. Its window holds the largest of its versions, or else it scrolls."""

    units = ("lines",)
    entrances = ("type",)

    code: CodeSource = key(CODE_SOURCE, REQUIRED, "A file, or `{text: ...}`.")
    language: str | None = key(
        Language(), None, "Its language, as Pygments names it. By default the file's name or the `title` tells."
    )
    lines: Excerpt | None = key(ExcerptEntry(), None, "The lines to show, as `[from, to]`, counted from 1.")
    line_numbers: bool = key(Flag(), False, "Shows the number that each line has in its file.")
    theme: str = key(ThemeName(), "dark", "Its colours: `dark`, `light` or a style of Pygments, such as `monokai`.")
    columns: int | None = key(
        Number(8, limits.TERMINAL_COLUMNS, whole=True),
        None,
        f"Longer lines wrap. By default it fits the longest, from {_FEWEST_COLUMNS} to {_MOST_COLUMNS}.",
    )
    rows: int | None = key(
        Number(1, limits.CODE_LINES, whole=True), None, "How many rows show at once. By default that suits its box."
    )
    versions: tuple[Version, ...] = ()

    def finished(self, reading: Reading) -> Self:
        changes = sorted((step for step in self.steps if step.code), key=lambda step: step.at)
        language = self.code.language or self.language or self._guessed_language(reading)
        first = self._colored(self.code, language, reading)
        shown = self._shown(self.code, self.code.lines or self.lines, first)
        versions = [Version(-math.inf, 0, self._listing(self.code, first, shown, reading))]
        for step, following in zip(changes, [*changes[1:], None], strict=False):
            assert step.code is not None
            lines = self._colored(step.code, step.code.language or language, reading)
            part = self._shown(step.code, step.code.lines, lines)
            if len(shown) < len(first) and step.code.file and not step.code.lines:  # the same part of another file
                part = corresponding(shown, line_texts(first), line_texts(lines)) or part
            seconds = min(step.duration, following.at - step.at if following else math.inf)
            versions.append(Version(step.at, seconds, self._listing(step.code, lines, part, reading)))
        return replace(self, versions=tuple(versions))

    def _guessed_language(self, reading: Reading) -> str:
        language = language_of(self.code.name or self.title or "", self.code.text or "")
        if self.code.name and not language:
            fault = f"the name {quoted(self.code.name)} does not tell its language, so it is not coloured"
            reading.log.warn(f"{fault}; give language, which may be text", self.code.where)
        return language or "text"

    def _colored(self, source: CodeSource, language: str, reading: Reading) -> list[Row]:
        text = source.text or ""
        return reading.loader.once(
            ("code", text, language, self.theme), lambda: colored_lines(text, language, self.inks)
        )

    def _shown(self, source: CodeSource, excerpt: Excerpt | None, lines: list[Row]) -> range:
        """Gives the lines that show, counted from 0."""
        if not excerpt:
            return range(len(lines))
        owner = quoted(source.name) if source.name else "the code"
        require_lines(excerpt.numbers, range(1, len(lines) + 1), owner, excerpt.where)
        return range(excerpt.numbers.start - 1, excerpt.numbers.stop - 1)

    def _listing(self, source: CodeSource, lines: list[Row], part: range, reading: Reading) -> Listing:
        cells = [cell for line in lines[part.start : part.stop] for run in line for cell in run.cells]
        for noun, count, most in (
            ("lines", len(part), limits.CODE_LINES),
            ("characters", len(cells), limits.CODE_CHARACTERS),
        ):
            if count > most:
                raise InputError(
                    f"this code has {count:,} {noun}; the limit is {most:,}, so choose lines", source.where
                )
        if not "".join(cells).strip():
            raise InputError("this code is blank", source.where)
        self.warn_of_missing(" ".join(sorted(set(cells) - DRAWN)), reading)
        return Listing.of(lines[part.start : part.stop], part.start + 1, self.columns or _MOST_COLUMNS)

    @property
    def inks(self) -> CodeTheme:
        return theme_named(self.theme)

    @property
    def grid(self) -> Grid:
        return _CodeGrid(self.font)

    @property
    def paper(self) -> Rgb:
        return self.inks.paper

    @property
    def gutter(self) -> int:
        """Gives the cells that line numbers take."""
        last = max(one.listing.first + len(one.listing.lines) - 1 for one in self.versions)
        return len(str(last)) + _GUTTER_GAP if self.line_numbers else 0

    @property
    def tallest(self) -> int:
        return max(one.listing.rows for one in self.versions)

    @property
    def dimensions(self) -> tuple[int, int]:
        columns = self.columns or max(_FEWEST_COLUMNS, *(one.listing.columns for one in self.versions))
        return self.gutter + columns, self.rows or min(self.tallest, _MOST_ROWS)

    def count(self, by: str) -> int:
        return sum(map(bool, self.versions[0].listing.lines))

    def version_at(self, time: float) -> int:
        """Gives the index of the version that shows, or that is being changed to."""
        return bisect_right(self.versions, time + 1e-9, key=lambda version: version.at) - 1

    def placed_text(self, word: str, subject: Subject, step: Step) -> Step:
        """A subject is looked for in the version that the step begins with, and followed through later ones."""
        own, hides = self.version_at(step.at), word == "hide"
        listing = self.versions[own].listing
        until = (step.until or math.inf) if hides else step.end
        stretches: dict[int, tuple[Stretch, ...]] = {}
        if subject.lines:
            require_lines(subject.lines, range(listing.first, listing.first + len(listing.lines)), "the code")
        for index in range(max(own - hides, 0), max(self.version_at(until - 1e-6), own) + 1):
            if some := _stretches(subject, listing, self.versions[index].listing, hides):
                stretches[index] = tuple(some)
        if not (stretches if hides else own in stretches):
            raise InputError(f"the code does not have {quoted(subject.find or '')}{f' at {step.at:g} s' * bool(own)}")
        if not hides and (last := max(stretches)) < self.version_at(until - 1e-6):  # its mark goes when it does
            step = replace(step, end=self.versions[last + 1].at)
        followed = any(
            one.column + one.columns < listing.whole([one.row])[0].columns for one in stretches.get(own, ())[-1:]
        )
        return step.about(word, replace(subject, stretches=stretches, has_text_after=followed))


def _stretches(subject: Subject, own: Listing, listing: Listing, hides: bool) -> list[Stretch]:
    """Gives the first match of a text, or all that are to be hidden. Lines are those of the `own` version."""
    if not subject.lines:
        return [one for match in listing.find(subject.find or "")[: None if hides else 1] for one in match]
    lines = range(subject.lines.start - own.first, subject.lines.stop - own.first)
    if listing is own:
        return listing.whole(lines)
    texts = {own.texts[line] for line in lines if hides and len(own.lines[line]) > 1}
    moved = (line for line, text in enumerate(listing.texts) if text in texts)
    return listing.whole(sorted({*corresponding(lines, own.texts, listing.texts), *moved}))
