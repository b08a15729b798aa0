"""Takes the tags out of a cue's text. Italics, bold, line breaks and the times of words are kept."""

from __future__ import annotations

import html
import re

from vfxrender import limits
from vfxrender.assets.subtitles.cues import Cue, Run

_OVERRIDES = r"\{(?P<overrides>\\[^{}]*)\}"  # ASS's tags, which SRT files borrow
_HTML = re.compile(
    r"<(?P<closes>/?)(?P<name>[a-zA-Z]\w*)(?:[\s./][^<>]*)?>"
    rf"|<(?P<time>(?:\d{{1,4}}:)?\d\d?:\d\d[.,]\d{{1,3}})>|<!--[^<>]*-->|{_OVERRIDES}"
)
_ASS = re.compile(r"\{(?P<overrides>[^{}]*)\}")
_OVERRIDE = re.compile(r"\\(?:(?P<switch>[ibp])(?P<value>\d{0,3})(?![a-z])|(?P<reset>r)|[kK][fo]?(?P<sung>\d{1,7}))")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|\w{1,32});")  # without its semicolon, as in R&D, it is text
_COLOR_CODE = re.compile(r"\x1b\[[\d;]*m")  # of a terminal, as a transcript that was copied from one has
_CONTROLS = dict.fromkeys([*range(10), *range(11, 32), *range(0x7F, 0xA0), 0x2028, 0x2029], " ") | {0xFEFF: ""}


class CueWriter:
    """Builds a cue piece by piece. Runs of spaces become one, and none stays at the end of a line."""

    def __init__(self, start: float, end: float, italic: bool = False) -> None:
        self._start, self._end, self._is_usually_italic = start, end, italic
        self.italic, self.bold, self.is_hidden = italic, False, False
        self._runs: list[Run] = []
        self._length, self._gap, self._sung = 0, "", start
        self._starts: dict[int, float] = {}
        self._ends: dict[int, float] = {}

    def write(self, text: str) -> None:
        for part in re.split("([ \n]+)", "" if self.is_hidden else _COLOR_CODE.sub("", text).translate(_CONTROLS)):
            if self._length > limits.TEXT_LENGTH:  # the cue will be refused
                return
            if part.strip(" \n"):
                self._append(self._gap * bool(self._length) + part)
            elif part:
                self._gap = "\n" if "\n" in self._gap + part else " "

    def _append(self, text: str) -> None:
        self._length, self._gap, style = self._length + len(text), "", (self.italic, self.bold)
        before = self._runs.pop().text if self._runs and self._runs[-1][1:] == style else ""
        self._runs.append(Run(before + text, *style))

    def note_start(self, time: float) -> None:
        """Notes when what is written next is spoken."""
        self._starts[self._length] = time

    def note_end(self, time: float) -> None:
        """Notes when what was written last has been spoken."""
        self._ends[self._length] = time

    def override(self, tags: str) -> None:
        """Obeys what it can of a block of ASS's tags."""
        for tag in _OVERRIDE.finditer(tags):
            if tag["reset"]:
                self.italic, self.bold = self._is_usually_italic, False
            elif tag["sung"]:  # a karaoke syllable's length, in hundredths of a second
                self.note_start(self._sung)
                self._sung += int(tag["sung"]) / 100
            else:  # what follows \p1 is a drawing
                name = {"i": "italic", "b": "bold", "p": "is_hidden"}[tag["switch"]]
                setattr(self, name, bool(int(tag["value"] or 0)))

    def cue(self) -> Cue:
        return Cue(self._start, self._end, tuple(self._runs), tuple(self._starts.items()), tuple(self._ends.items()))


def from_html(text: str, writer: CueWriter) -> Cue:
    """Reads the text of an SRT or WebVTT cue. A `<` that begins no tag, as in `a < b` or `<3`, is text."""
    done = 0
    for tag in _HTML.finditer(text):
        writer.write(_unescaped(text[done : tag.start()]))
        done, name = tag.end(), (tag["name"] or "").lower()
        if switch := {"i": "italic", "em": "italic", "b": "bold", "strong": "bold", "rt": "is_hidden"}.get(name):
            setattr(writer, switch, not tag["closes"])
        elif name == "ruby":
            writer.is_hidden = False
        elif name == "br":
            writer.write("\n")
        elif tag["time"]:
            parts = reversed(tag["time"].replace(",", ".").split(":"))
            writer.note_start(sum(float(part) * 60**place for place, part in enumerate(parts)))
        elif tag["overrides"]:
            writer.override(tag["overrides"])
    writer.write(_unescaped(text[done:]))
    return writer.cue()


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def from_ass(text: str, writer: CueWriter) -> Cue:
    """Reads the text of an ASS cue, in which all that stands in braces is a tag or a comment."""
    for index, part in enumerate(_ASS.split(text)):
        if index % 2:
            writer.override(part)
        else:
            writer.write(part.replace(r"\N", "\n").replace(r"\n", " ").replace(r"\h", "\xa0"))
    return writer.cue()
