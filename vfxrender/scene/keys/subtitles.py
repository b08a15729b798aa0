"""Declares and reads a scene's `subtitles`."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from vfxrender import limits
from vfxrender.assets.text.fonts import font_stack
from vfxrender.errors import NOWHERE, InputError, Where
from vfxrender.frozen import frozen_keywords
from vfxrender.scene.keys.allow import ALLOW, ALLOW_DOC
from vfxrender.scene.keys.layers.content import Fill, FillColor, FlatColor
from vfxrender.scene.keys.layers.lengths import Lengths, points
from vfxrender.scene.keys.layers.text import LAYER_FONT
from vfxrender.scene.keys.type import FontKeys, Weight
from vfxrender.values.kinds import InputPath, Kind, Number
from vfxrender.values.nodes import Node, Scalar
from vfxrender.values.reading import Reading, ShareOfDuration
from vfxrender.values.records import REQUIRED, Record, key
from vfxrender.values.stretches import Moment
from vfxrender.values.timeline import Timeline
from vfxrender.values.tracks import Track

if TYPE_CHECKING:
    from vfxrender.assets.subtitles.cues import Cue, Cues

_NUDGE = 1e-7  # seconds; it lets a frame that rounding put just before a cue's time count as on it


class SubtitleFile(Kind["Cues"]):
    """Reads the path of a subtitle file, and gives its cues."""

    wanted = "the path of an SRT, WebVTT, ASS or Whisper JSON file"

    def read(self, node: Node, name: str, reading: Reading) -> Cues:
        from vfxrender.assets.subtitles.formats import read_cues

        path, files = InputPath().read(node, name, reading), reading.loader.files
        return reading.loader.once(
            ("subtitles", path), lambda: read_cues(files.read(path, limits.SUBTITLE_BYTES), str(path))
        )


@frozen_keywords
class Subtitles(FontKeys):
    """Subtitles are the cues of a file, with the keys that say how they look. Lengths are a layer's."""

    file: Cues = key(SubtitleFile(), REQUIRED, "The file that holds the cues.")
    start: float = key(Moment(), 0, "The time of the clip at which the file's clock reads 0. It may be negative.")
    size: Track | None = key(
        points(1), None, "The font size in points. By default it is 58, or 76 in a picture that is taller than wide."
    )
    weight: Track | None = key(Weight(), 800, "How heavy the letters are.")
    color: Track = key(FlatColor(), "white", "The colour of the letters.")
    highlight: Track | None = key(FlatColor(), None, "The colour of the word that is being spoken.")
    background: Fill | None = key(FillColor(), None, "A plate behind the text, in place of the letters' outline.")
    at: Track | None = key(Lengths(), None, "Where their centre lies. By default they stand low in the picture.")
    max_lines: int = key(Number(1, 20, whole=True), 2, "A cue that needs more lines is shown in stretches.")
    max_words: int | None = key(Number(1, whole=True), None, "A cue that has more words is shown in stretches.")
    allow: tuple[str, ...] = key(ALLOW, [], ALLOW_DOC)
    where: Where = NOWHERE

    @property
    def end(self) -> float:
        """Gives the time at which the last cue goes, or 0 if that depends on the clip's duration."""
        return 0.0 if isinstance(self.start, ShareOfDuration) else self.start + self.file.end

    def file_time(self, timeline: Timeline, frame: float) -> float:
        """Gives the time of the file that a frame shows. Like sound, it runs straight on through a pingpong."""
        inside = min(max(frame, 0), timeline.frames - 1) if timeline.loop == "false" else frame % timeline.frames
        return timeline.time_of(inside) - self.start + _NUDGE

    def cues_in(self, timeline: Timeline, frames: range) -> tuple[Cue, ...]:
        """Gives the cues that these frames of the clip may show. Nothing else in the file can change those frames."""
        return self.file.between(self.file_time(timeline, frames[0]), self.file_time(timeline, frames[-1]))


class SubtitlesEntry(Record[Subtitles]):
    """Reads subtitles, where a lone path stands for `{file: PATH}`."""

    def __init__(self) -> None:
        super().__init__(Subtitles, "subtitles", lambda node: {"file": node} if isinstance(node, Scalar) else None)
        self.wanted = "a subtitle file's path, or a mapping with keys such as file, highlight, size"

    def read(self, node: Node, name: str, reading: Reading) -> Subtitles:
        subtitles = super().read(node, name, reading)
        subtitles = replace(subtitles, font=subtitles.font or reading.scope.font or LAYER_FONT)
        cues, start, duration = subtitles.file, subtitles.start, reading.scope.duration
        if reading.log.trusts(subtitles.where, "font"):
            _require_glyphs(subtitles)
        if not cues.all:
            reading.log.warn("this file has no cues, so no subtitles show", subtitles.where)
        elif duration and not cues.between(-start, duration - start - _NUDGE):
            times = f"run from {start + cues.all[0].start:g} s to {start + cues.end:g} s"
            cure = "set start, or use duration: auto"
            reading.log.warn(f"the cues {times}, and none shows in a clip of {duration:g} s; {cure}", subtitles.where)
        if cues.all:
            reading.note_playback(start, cues.end)
        return subtitles


def _require_glyphs(subtitles: Subtitles) -> None:
    """Names the first cue that has a character which no font has."""
    fonts, seen = font_stack(subtitles.font, color=True), set[str]()
    for cue, where in zip(subtitles.file.all, subtitles.file.places, strict=True):
        if not seen.issuperset(cue.text):
            seen.update(cue.text)
            try:
                fonts.require(cue.text)
            except InputError as error:
                raise InputError(error.located(where)) from None


SUBTITLES = SubtitlesEntry()
