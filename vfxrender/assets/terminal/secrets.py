"""Finds where a secret shows in a recording: whole, while it is typed or deleted, and while it scrolls away."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from vfxrender.assets.text.grid import Row, Stretch, cells_of, row_cells

if TYPE_CHECKING:
    from vfxrender.assets.terminal.emulator import Screen
    from vfxrender.assets.terminal.playing import Playing

_SHORTEST_END = 2  # cells at the top left that are taken for the end of a secret that has scrolled away


class Exposure(NamedTuple):
    """Some cells hold a secret, or a part of it, while the number of events that have happened is in a range."""

    events: range
    cells: tuple[Stretch, ...]


@dataclass
class _Suspect:
    """These cells hold the start of the secret. They give it away only if, at some time, they hold all of it."""

    history: list[Exposure] = field(default_factory=list)
    is_secret: bool = False

    def note(self, events: int, cells: tuple[Stretch, ...]) -> None:
        first = self.history.pop().events.start if self.history and self.history[-1].cells == cells else events
        self.history.append(Exposure(range(first, events + 1), cells))


def exposures(playing: Playing, secret: str) -> tuple[Exposure, ...]:
    """It plays the whole recording, since a trim may end before the secret is complete. Each line counts alone."""
    lines = filter(None, map(str.strip, secret.splitlines()))
    return tuple(one for line in lines for one in _exposures(playing, _letters(cells_of(line))))


def _exposures(playing: Playing, secret: str) -> Iterator[Exposure]:
    emulator, suspects, typed = playing.emulator(), dict[int, _Suspect](), None
    for events in range(len(playing.times) + 1 if secret else 0):
        screen = emulator.screen(events)
        columns, before, suspects, was_typed, typed = screen.columns, suspects, {}, typed, None
        cursor = screen.cursor and screen.cursor[1] * columns + screen.cursor[0]
        for start, length, is_secret in _sightings(screen, secret):
            # What is being typed on the last row moves up when the terminal scrolls.
            has_scrolled = (
                was_typed is not None and length > 1 and start < was_typed and not (was_typed - start) % columns
            )
            suspect = before.pop(start, None) or (has_scrolled and before.pop(was_typed or 0, None)) or _Suspect()
            suspect.is_secret |= is_secret
            suspect.note(events, _cells(start, start + length, columns))
            suspects[start], typed = suspect, start if cursor and start < cursor + 1 <= start + length + 1 else typed
        yield from (one for gone in before.values() if gone.is_secret for one in gone.history)
    yield from (one for last in suspects.values() if last.is_secret for one in last.history)


def _sightings(screen: Screen, secret: str) -> Iterator[tuple[int, int, bool]]:
    """Gives the start and the length of each run of cells that begins as the secret does, and whether it surely is."""
    text = _screen_letters(screen)
    ends = (len(secret) - cut for cut in range(1, len(secret) - _SHORTEST_END + 1) if text.startswith(secret[cut:]))
    start = 0 if text.startswith(secret) else next(ends, 0)
    if start:
        yield 0, start, True
    while (start := text.find(secret[0], start)) >= 0:
        length = 1
        while length < len(secret) and text.startswith(secret[length], start + length):
            length += 1
        length = len(secret[:length].rstrip())
        yield start, length, length == len(secret)
        start += 1


def may_show(screen: Screen, text: str) -> bool:
    """This is a quick test that never misses a text that is on the screen."""
    return not text.isascii() or text in _screen_letters(screen)


def _screen_letters(screen: Screen) -> str:
    return "".join(_row_letters(row).ljust(screen.columns) for row in screen.rows)


def _cells(start: int, end: int, columns: int) -> tuple[Stretch, ...]:
    rows = range(start // columns, (end - 1) // columns + 1)
    spans = ((row, max(start - row * columns, 0), min(end - row * columns, columns)) for row in rows)
    return tuple(Stretch(left, row, right - left) for row, left, right in spans)


def _letters(cells: Iterable[str]) -> str:
    """Gives one character for each cell."""
    return "".join(unicodedata.normalize("NFC", cell)[:1] or "\0" for cell in cells)


@lru_cache(512)
def _row_letters(row: Row) -> str:
    return _letters(row_cells(row))


def blanked(rows: tuple[Row, ...], stretches: Iterable[Stretch]) -> tuple[Row, ...]:
    """Gives the rows without those cells."""
    changed = list(rows)
    for left, number, columns in (one for one in stretches if one.row < len(rows)):
        parts = []
        for run in changed[number]:
            start, end = (max(edge - run.column, 0) for edge in (left, left + columns))
            parts += [
                run._replace(cells=run.cells[:start]),
                run._replace(column=run.column + end, cells=run.cells[end:]),
            ]
        changed[number] = tuple(part for part in parts if part.cells)
    return tuple(changed)
