"""Finds what the steps of a terminal are about, by playing it once. Drawing a frame then needs no other screen."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING

from vfxrender.assets.terminal.playing import Playing
from vfxrender.assets.terminal.secrets import Exposure, exposures, may_show
from vfxrender.assets.text.grid import Stretch, found, row_cells
from vfxrender.errors import InputError, quoted
from vfxrender.scene.keys.layers.steps import Step
from vfxrender.scene.keys.layers.subjects import Sighting, Subject, require_lines

if TYPE_CHECKING:
    from vfxrender.assets.terminal.emulator import Screen


def placed_in_terminal(playing: Playing, word: str, subject: Subject, step: Step) -> Step:
    """A highlight or an arrow waits for its text, follows it as it scrolls, and goes when it does."""
    columns, rows = playing.recording.largest
    if subject.lines:
        require_lines(subject.lines, range(1, rows + 1), "the terminal's screen")
    if word == "hide":
        return step.about(word, replace(subject, exposures=_hidden(playing, subject)))
    screens = takewhile(lambda shown: shown[0] < step.end, playing.screens(step.at))
    if lines := subject.lines:  # the box holds all that is written there while the step lasts
        widths = (len(row_cells(row)) for _, screen in screens for row in screen.rows[lines.start - 1 : lines.stop - 1])
        box = 0, lines.start - 1, max(widths, default=0) or columns, lines.stop - 1
        return step.about(word, replace(subject, sightings=(Sighting(step.at, box),)))
    sightings, lost = list[Sighting](), math.inf
    for time, screen in screens:
        if not (matches := _found(screen, subject.find or "")):
            lost = min(lost, time)
            continue
        lost, cells = math.inf, _around(matches[0])
        subject = replace(subject, has_text_after=any(map(str.strip, row_cells(screen.rows[cells[1]])[cells[2] :])))
        if not sightings or sightings[-1].cells != cells:
            sightings.append(Sighting(time, cells))
    if not sightings:
        raise InputError(_absence(playing, subject.find or "", step))
    if word in ("highlight", "arrow"):
        may_wait = not (step.zoom or step.click or step.keys or step.hide)
        step = replace(step, at=sightings[0].time if may_wait else step.at, end=min(step.end, lost))
    return step.about(word, replace(subject, sightings=tuple(sightings)))


def _hidden(playing: Playing, subject: Subject) -> tuple[Exposure, ...]:
    if subject.lines:
        rows = tuple(Stretch(0, line - 1, playing.recording.largest[0]) for line in subject.lines)
        return (Exposure(range(len(playing.times) + 1), rows),)
    if not (exposed := exposures(playing, subject.find or "")):
        raise InputError(f"the terminal never shows {quoted(subject.find or '')}")
    return exposed


def _found(screen: Screen, text: str) -> list[list[Stretch]]:
    return found(screen.rows, text, screen.columns) if may_show(screen, text) else []


def _around(match: list[Stretch]) -> tuple[int, int, int, int]:
    left, right = min(one.column for one in match), max(one.column + one.columns for one in match)
    return left, match[0].row, right, match[-1].row + 1


def _absence(playing: Playing, text: str, step: Step) -> str:
    times = (time for time, screen in playing.screens(0) if _found(screen, text))
    if (first := next(times, None)) is None:
        return f"the terminal never shows {quoted(text)}"
    span = f"from {step.at:g} s on" if math.isinf(step.end) else f"between {step.at:g} s and {step.end:g} s"
    return f"the terminal does not show {quoted(text)} {span}; it first does at {first:.2f} s"
