"""Declares `steps`, which guide the eye over a screen, and works out how long each lasts."""

from __future__ import annotations

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from vfxrender import limits
from vfxrender.assets.text.fonts import Family, Style, font_stack
from vfxrender.assets.text.layout import StyledText
from vfxrender.errors import NOWHERE, InputError, Where
from vfxrender.frozen import frozen_keywords
from vfxrender.scene.keys.layers.code_sources import CODE_SOURCE, CodeSource
from vfxrender.scene.keys.layers.subjects import Subject, SubjectEntry, Whole
from vfxrender.scene.keys.layers.text import LAYER_FONT
from vfxrender.values.animated import Color
from vfxrender.values.kinds import ListOf, Text, Time
from vfxrender.values.nodes import Mapping, Node
from vfxrender.values.reading import Reading
from vfxrender.values.records import Record, key
from vfxrender.values.stretches import Moment
from vfxrender.values.tracks import Track

ACTIONS = ("zoom", "highlight", "arrow", "click", "keys", "hide", "code")
GO_WITH = {
    "label": ("highlight", "arrow"),
    "color": ("highlight", "arrow", "click", "hide"),
    "until": ("highlight", "arrow", "keys", "hide"),
    "duration": ("zoom", "code"),
}
_BETWEEN_CAPS = re.compile(r"(?<=[^+])\+(?=.)")  # the second + of Ctrl++ is a key


@frozen_keywords
class Step:
    """A step does one or more things at a time of its layer's clock."""

    at: float = key(Time(), 0, "When it begins. A `click` lands then.")
    zoom: Subject | Whole | None = key(
        SubjectEntry(4, may_be_whole=True), None, "Moves the view until this region fills it. `out` returns."
    )
    highlight: Subject | None = key(SubjectEntry(4), None, "Dims all but this region.")
    arrow: Subject | None = key(SubjectEntry(2), None, "Points at this point.")
    click: Subject | None = key(SubjectEntry(2), None, "A cursor glides to this point, and sends out a ring.")
    keys: tuple[str, ...] = key(
        ListOf(Text(), limits.STEP_KEYS), [], "Shows key caps, such as `Ctrl+K`. A list is pressed in order."
    )
    hide: Subject | None = key(SubjectEntry(4), None, "Covers this region, so that nothing of it is in the output.")
    code: CodeSource | None = key(CODE_SOURCE, None, "Changes code to this version.")
    label: str | None = key(Text(), None, "The text beside a `highlight` or an `arrow`.")
    color: Track | None = key(Color(), None, "The colour of its label, outline, arrow, ring or cover.")
    duration: float = key(Moment(0), 0.6, "How long a `zoom` or a change of `code` takes, in seconds.")
    until: float | None = key(
        Time(), None, "When its mark has gone. By default that is at the next later step, and never for `hide`."
    )
    where: Where = NOWHERE
    end: float = math.inf  # of its highlight, arrow and keys
    font: tuple[Family, ...] = LAYER_FONT

    def subjects(self) -> Iterator[tuple[str, Subject]]:
        """Gives its regions and points, each with its key."""
        given = ((word, getattr(self, word)) for word in ACTIONS)
        return ((word, subject) for word, subject in given if isinstance(subject, Subject))

    def about(self, word: str, subject: Subject) -> Step:
        """Gives it with another subject for that key."""
        return replace(self, **{word: subject})  # type: ignore[arg-type]

    def hides_at(self, time: float) -> bool:
        """It errs on the side of hiding, by as much as a video's frame may come early."""
        return bool(self.hide) and self.at - 1e-3 <= time < (math.inf if self.until is None else self.until - 1e-9)

    @property
    def chords(self) -> list[list[str]]:
        """Gives the names on the caps that are pressed together."""
        return [[cap.strip() for cap in _BETWEEN_CAPS.split(" ".join(chord.split()))] for chord in self.keys]

    def styled(self, text: str) -> StyledText:
        """Sets its label, or the name of a key."""
        return StyledText(((text.expandtabs(1), font_stack(self.font, Style(600), color=True)),))


class StepEntry(Record[Step]):
    """Reads one step, and checks that its keys go together."""

    def __init__(self) -> None:
        super().__init__(Step, "a step")
        self.wanted = "a mapping such as {at: 1, zoom: [x, y, width, height]}"

    def read(self, node: Node, name: str, reading: Reading) -> Step:
        before = len(reading.log.problems)
        step = replace(super().read(node, "a step", reading), font=reading.scope.font or LAYER_FONT)
        if len(reading.log.problems) > before:
            raise InputError(())
        assert isinstance(node, Mapping)
        if not any(getattr(step, word) for word in ACTIONS):
            raise InputError(f"this step does nothing; give it one of {', '.join(ACTIONS)}", node.where)
        for word, owners in GO_WITH.items():
            if (given := node.get(word)) and not any(getattr(step, owner) for owner in owners):
                raise InputError(f"{word} goes with {' or '.join(owners)}, and this step has none", given.where)
        if (given := node.get("until")) and step.until is not None and reading.scope.duration:
            if step.until <= step.at:
                raise InputError(f"this step begins at {step.at:g} s, so until must be later than that", given.where)
            step = replace(step, until=math.inf) if step.until >= reading.scope.duration else step
        for word, texts in (("label", [step.label or ""]), ("keys", step.keys)):
            with reading.log.noting((node.get(word) or node).where):
                _check_text(step, word, texts)
        if moves_until := step.at + step.duration * bool(step.zoom or step.code):
            reading.note_event(type(step.at)(moves_until))
        if step.until:
            reading.note_event(step.until, 0)
        return step


def _check_text(step: Step, word: str, texts: Sequence[str]) -> None:
    if (length := sum(map(len, texts))) > limits.STEP_TEXT:
        raise InputError(f"{word} has {length:,} characters; the limit is {limits.STEP_TEXT:,}")
    for text, fonts in (step.styled(one).spans[0] for one in texts if one):
        fonts.require(text)


STEP = StepEntry()
STEPS = ListOf(STEP, limits.STEPS)


def in_order(steps: Sequence[Step], placed: Callable[[str, Subject, Step], Step], reading: Reading) -> tuple[Step, ...]:
    """Sorts steps by time and gives each its `end`. `placed` finds a subject on the screen, or raises InputError."""
    times, ended = [*sorted(step.at for step in steps), math.inf], []
    for step in sorted(steps, key=lambda step: step.at):
        ended.append(replace(step, end=times[bisect_right(times, step.at)] if step.until is None else step.until))
        for word, subject in step.subjects():
            with reading.log.noting(subject.where):
                ended[-1] = placed(word, subject, ended[-1])
    return tuple(sorted(ended, key=lambda step: step.at))  # one may have waited for its subject
