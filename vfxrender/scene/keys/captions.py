"""Declares the keys of captions, checks them, and says what each shows at any one time."""

from __future__ import annotations

from pathlib import PurePath

import numpy as np

from vfxrender.errors import NOWHERE, InputError, Where, quoted
from vfxrender.frozen import frozen_keywords
from vfxrender.scene.keys.allow import ALLOW, ALLOW_DOC
from vfxrender.scene.keys.type import TypeKeys
from vfxrender.values.animated import Animated, Color
from vfxrender.values.instant import Instant
from vfxrender.values.kinds import Choice, Number, ObjectName, Text, Time
from vfxrender.values.nodes import Node, Scalar
from vfxrender.values.places import Place
from vfxrender.values.reading import Reading
from vfxrender.values.records import Record, key
from vfxrender.values.tracks import Track

SMALLEST_SIZE = 0.01
_SUBTITLE_FILES = (".srt", ".vtt", ".ass", ".ssa")
_POSITIONS = Choice("bottom", "top", "center", "bottom_left", "bottom_right", "top_left", "top_right")


@frozen_keywords
class Caption(TypeKeys):
    """A caption is text on a plate over the picture. One that points at something is a label."""

    start: float = key(Time(), 0, "The time at which the caption appears.")
    end: float = key(Time(), "100%", "The time by which the caption has disappeared.")
    position: str = key(_POSITIONS, "bottom", "The caption's place in the picture, unless it has `at` or `points_at`.")
    at: Track | None = key(Place(), None, "The caption's centre, measured from the top left. It replaces `position`.")
    points_at: Scalar | None = key(
        ObjectName(),
        None,
        "Draws a leader line to this object or `OBJECT/PART`. Without `at`, the label is placed automatically.",
    )
    size: float = key(
        Number(SMALLEST_SIZE, 0.5),
        0.048,
        "The font size, as a fraction of the picture's height. It shrinks if the text would not fit.",
    )
    color: Track = key(Color(), "white", "The colour of the text.")
    background: Track = key(Color(), "#14161c", "The colour of the box behind the text.")
    background_opacity: Track = key(Animated(0, 1), 0.85, "The opacity of the box behind the text. 0 hides the box.")
    fade: float = key(Number(0), 0.2, "The length of its fades in seconds. It does not fade at the ends of the clip.")
    allow: tuple[str, ...] = key(ALLOW, [], ALLOW_DOC)
    where: Where = NOWHERE

    @property
    def places_itself(self) -> bool:
        return self.points_at is not None and self.at is None

    def opacity_at(self, frame: Instant) -> float:
        """A caption does not fade at the ends of the clip, where there is nothing to fade from."""
        start, end = frame.timeline.key_times(np.array([self.start, self.end])).tolist()
        last = self.end >= frame.timeline.duration
        if frame.clock < start - 1e-9 or (frame.clock >= end - 1e-9 and not last):
            return 0.0
        fade = min(self.fade, (end - start) / 2)
        if not fade:
            return 1.0
        # The first frame already shows a little, as the last one still does.
        since = frame.clock - start + frame.timeline.time_of(1)
        return min(1.0, since / fade if start else 1.0, 1.0 if last else (end - frame.clock) / fade)


class CaptionEntry(Record[Caption]):
    """Reads a caption, or a lone text that stands for one, and checks what concerns it alone."""

    def __init__(self) -> None:
        super().__init__(Caption, "a caption", lambda node: {"text": node}, Text().schema())

    def read(self, node: Node, name: str, reading: Reading) -> Caption:
        caption = super().read(node, name, reading)
        if (
            reading.scope.duration
            and reading.log.trusts(caption.where, "start", "end")
            and caption.end <= caption.start
        ):
            times = f"starts at {caption.start:g} s and ends at {caption.end:g} s"
            reading.log.refuse(f"this caption {times}, so it never shows; give it a later end", caption.where)
        reading.note_stay(caption.start, caption.end)
        if PurePath(caption.text).suffix.lower() in _SUBTITLE_FILES and len(caption.text.split()) == 1:
            cure = f"write subtitles: {caption.text} to show its cues, or end the text with a space to show this name"
            if caption.text == caption.text.strip():
                raise InputError(f"{quoted(caption.text)} is the name of a subtitle file; {cure}", caption.where)
        return caption.completed(reading) if reading.log.trusts(caption.where, "font") else caption


CAPTION = CaptionEntry()
