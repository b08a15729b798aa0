"""Declares the keys of a terminal, which plays a cast or an acted session."""

from __future__ import annotations

from dataclasses import field, replace
from pathlib import Path
from typing import Self

from vfxrender import limits
from vfxrender.assets.frames import title_text
from vfxrender.assets.terminal.acting import Act, acted
from vfxrender.assets.terminal.casts import read_cast
from vfxrender.assets.terminal.palettes import PALETTES
from vfxrender.assets.terminal.playing import Playing
from vfxrender.assets.terminal.recording import Recording
from vfxrender.assets.text.grid import Rgb
from vfxrender.errors import InputError
from vfxrender.frozen import frozen_keywords, frozen_with_eq
from vfxrender.libraries import require
from vfxrender.scene.keys.layers.monospace import MonospaceContent
from vfxrender.scene.keys.layers.steps import Step
from vfxrender.scene.keys.layers.subjects import Subject
from vfxrender.scene.keys.layers.terminal_steps import placed_in_terminal
from vfxrender.values import nodes
from vfxrender.values.kinds import Choice, Flag, InputPath, Kind, ListOf, Number, Schema, Text
from vfxrender.values.nodes import Mapping, Node, Scalar
from vfxrender.values.reading import Reading, ShareOfDuration
from vfxrender.values.records import REQUIRED, Record, key
from vfxrender.values.stretches import Moment, trimmed
from vfxrender.values.videos import PlaybackKeys

_MAX_IDLE = 2.0  # seconds
_PROMPT = "\x1b[1;32m$\x1b[0m "


class _AnyText(Text):
    """Reads text, which may be "" for an empty line."""

    def read(self, node: Node, name: str, reading: Reading) -> str:
        is_blank = isinstance(node, Scalar) and not (node.text or node.empty or node.lost)
        return "" if is_blank else super().read(node, name, reading).encode(errors="replace").decode()


@frozen_with_eq
class OutputFile:
    """This file holds what a command printed."""

    file: Path = key(InputPath(), REQUIRED, "A text file, which may have ANSI codes.")


OUTPUT_FILE = Record(OutputFile, "an output")


class _Output(_AnyText):
    """Reads the output of a command, which is written out or lies in a file."""

    wanted = "text or {file: PATH}"

    def read(self, node: Node, name: str, reading: Reading) -> str:
        if not isinstance(node, Mapping):
            return super().read(node, name, reading)
        path = OUTPUT_FILE.read(node, name, reading).file
        return reading.loader.files.read(path, limits.ACTED_BYTES).decode("utf-8-sig", "replace")

    def schema(self) -> Schema:
        return {"anyOf": [super().schema(), OUTPUT_FILE.schema()]}


@frozen_with_eq
class ActKeys:
    """Each entry of an acted session has one of these keys."""

    type: str | None = key(_AnyText(), None, "Shows the prompt, and types this line. Nothing is run.")
    output: str | None = key(_Output(), None, "Prints text, which may have ANSI codes, or `{file: PATH}`.")
    pause: float | None = key(Moment(0), None, "Waits for so many seconds.")


class _ActEntry(Record[ActKeys]):
    def read(self, node: Node, name: str, reading: Reading) -> ActKeys:
        if isinstance(node, Mapping) and len(node.entries) != 1 and node.keys() <= self.keys.keys():
            raise InputError("each entry of a session has one of type, output and pause; begin each with a dash")
        return super().read(node, "each entry of a session", reading)


ACT = _ActEntry(ActKeys, "an entry of a session")


class _Session(Kind[Recording | tuple[Act, ...]]):
    """Reads a cast, or the entries of an acted session."""

    wanted = "the path of an asciicast, or a list of {type: ...}, {output: ...} and {pause: ...}"
    _acts = ListOf(ACT, limits.ACTS, 1)

    def read(self, node: Node, name: str, reading: Reading) -> Recording | tuple[Act, ...]:
        if isinstance(node, nodes.Sequence | Mapping):
            acts = tuple(Act(one.type, one.output, one.pause or 0) for one in self._acts.read(node, name, reading))
            if (size := sum(len(one.typed or one.output or "") for one in acts)) > limits.ACTED_BYTES:
                raise InputError(f"the session has {size:,} characters; the limit is {limits.ACTED_BYTES:,}")
            return acts
        self.text(node, name)
        path, loader = InputPath().read(node, name, reading), reading.loader
        return loader.once(
            ("cast", path), lambda: read_cast(loader.files.read(path, limits.CAST_BYTES), str(path), reading.log.warn)
        )

    def schema(self) -> Schema:
        return {"anyOf": [{"type": "string"}, self._acts.schema()]}


@frozen_keywords
class TerminalContent(MonospaceContent, PlaybackKeys):
    """This terminal starts when its layer does. Long pauses are cut first; then `speed`, `trim` and `loop` apply."""

    terminal: Recording | tuple[Act, ...] = key(
        _Session(), REQUIRED, "An asciicast of version 2 or 3, or a session that is only acted."
    )
    theme: str = key(Choice(*PALETTES), "dark", "Its colours, unless the cast has a theme of its own.")
    own_theme: bool = key(Flag(), True, "With `false`, `theme` is used even if the cast has its own.")
    max_idle: float | None = key(
        Number(0, above=True), None, "A cast's longer pauses are cut to this. By default it is its own limit, or 2 s."
    )
    prompt: str | None = key(_AnyText(), None, "An acted session's prompt. By default it is a green `$` and a space.")
    columns: int | None = key(
        Number(2, limits.TERMINAL_COLUMNS, whole=True), None, "Its width in cells. By default it fits the session."
    )
    rows: int | None = key(
        Number(1, limits.TERMINAL_ROWS, whole=True), None, "Its height in cells. By default it fits the session."
    )
    start: float = 0.0  # a key of a card or a texture, which has no clock of its own
    playing: Playing = field(default=None)  # type: ignore[assignment]  # `finished` gives it

    def finished(self, reading: Reading) -> Self:
        require("avt")
        recording = self._recording(reading)
        is_cast = isinstance(self.terminal, Recording)
        times = recording.times(self.max_idle or recording.max_idle or (_MAX_IDLE if is_cast else None))
        length = float(times[-1]) if len(times) else 0.0
        trim = trimmed(self.trim, length, "the session", self.where) if self.trim else None
        palette = (self.own_theme and recording.palette) or PALETTES[self.theme]
        playing = Playing(recording, palette, times, trim, self.speed, self.loop, self.start)
        if self.speed and not (self.loop or isinstance(self.start, ShareOfDuration)):
            reading.note_event(self.start + playing.length / self.speed)
        self.warn_of_missing(" ".join(recording.symbols), reading)
        secrets = (step.hide.find for step in self.steps if step.hide and step.hide.find)
        title = self.title or _showable(
            None if any(one in (recording.title or "") for one in secrets) else recording.title
        )
        return super(TerminalContent, replace(self, playing=playing, title=title)).finished(reading)

    def _recording(self, reading: Reading) -> Recording:
        if not isinstance(cast := self.terminal, Recording):
            session = cast, _PROMPT if self.prompt is None else self.prompt, self.columns, self.rows
            return reading.loader.once(("session", session), lambda: acted(*session))
        if self.prompt is not None:
            raise InputError("prompt is for an acted session; a cast shows the one that was recorded", self.where)
        if not (self.columns or self.rows):
            return cast
        return replace(cast, dimensions=(self.columns or cast.largest[0], self.rows or cast.largest[1]), resizes={})

    @property
    def dimensions(self) -> tuple[int, int]:
        return self.playing.recording.largest

    @property
    def paper(self) -> Rgb:
        return self.playing.palette.background

    def placed_text(self, word: str, subject: Subject, step: Step) -> Step:
        return placed_in_terminal(self.playing, word, subject, step)


def _showable(title: str | None) -> str | None:
    """Leaves out of a cast's own title what the bundled fonts do not have."""
    missing = title_text("").spans[0][1].missing(title) if title else []
    return "".join(letter for letter in title or "" if letter not in missing and letter.isprintable()).strip() or None
