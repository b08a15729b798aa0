"""Plays a recording through avt, asciinema's emulator. It only fills cells: it opens, answers and runs nothing."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import avt
import numpy as np

from vfxrender.assets.terminal.palettes import Palette
from vfxrender.assets.terminal.recording import Dimensions, Recording
from vfxrender.assets.text.grid import Rgb, Row, Run, mixed
from vfxrender.caching import may_reuse

_FAINT = 0.42  # of the way to the background
_GULP = 2000  # characters; avt keeps the rows that scroll away until a call ends


class Screen(NamedTuple):
    """This is what a terminal shows."""

    rows: tuple[Row, ...]
    columns: int
    cursor: Dimensions | None  # its column and its row, if it shows


class Emulator:
    """Plays on while later screens are asked for, and starts again to go back. It keeps only the present screen."""

    def __init__(self, recording: Recording, palette: Palette) -> None:
        self._recording, self._palette, self._resized = recording, palette, list(recording.resizes)
        self._restart()

    def _restart(self) -> None:
        self._terminal, self._played = avt.Vt(*self._recording.dimensions, 0), 0
        self._screen: Screen | None = None
        self._rows: dict[str, tuple[avt.Line, Row]] = {}  # those of the last screen, by their text

    def screen(self, events: int) -> Screen:
        """Gives the screen after so many events."""
        if events < self._played or not may_reuse():
            self._restart()
        if self._screen is None or events > self._played:
            self._play(events)
            self._screen = self._read()
        return self._screen

    def _play(self, end: int) -> None:
        for number in self._resized[bisect_left(self._resized, self._played) : bisect_left(self._resized, end)]:
            self._write(number)
            self._terminal.resize(*self._recording.resizes[number])
        self._write(end)

    def _write(self, end: int) -> None:
        offsets = self._recording.offsets
        while self._played < end:
            reach = int(np.searchsorted(offsets, offsets[self._played] + 50 * _GULP))
            text = self._recording.text(self._played, reach := min(reach, end))
            for start in range(0, len(text), _GULP):
                self._terminal.feed_str(text[start : start + _GULP])
            self._played = reach

    def _read(self) -> Screen:
        earlier, self._rows, rows = self._rows, {}, []
        for line in self._terminal.view():
            known = self._rows.get(text := line.text) or earlier.get(text)
            self._rows[text] = known = known if known and known[0] == line else (line, tuple(self._runs(line)))
            rows.append(known[1])
        cursor, (columns, _) = self._terminal.cursor, self._terminal.size
        return Screen(tuple(rows), columns, (min(cursor.col, columns - 1), cursor.row) if cursor.visible else None)

    def _runs(self, line: avt.Line) -> Iterator[Run]:
        """Blanks that show nothing are left off the end of each run."""
        column, clusters, palette = 0, self._recording.clusters, self._palette
        for pen, group in groupby(line.cells, lambda cell: cell.pen):
            cells = [clusters.get(cell.char, cell.char) if cell.width else "" for cell in group]
            first, column = column, column + len(cells)
            color, background = self._rgb(pen.foreground) or palette.foreground, self._rgb(pen.background)
            if pen.faint:
                color = mixed(color, background or palette.background, _FAINT)
            if pen.inverse:
                color, background = background or palette.background, color
            if pen.blink:  # which stands for concealed
                cells = [" "] * len(cells)
            while cells and cells[-1] == " " and not (background or pen.underline or pen.strikethrough):
                cells.pop()
            if cells:
                yield Run(
                    first, tuple(cells), color, background, pen.bold, pen.italic, pen.underline, pen.strikethrough
                )

    def _rgb(self, color: Any) -> Rgb | None:
        if isinstance(color, avt.Color.Indexed):
            return self._palette.indexed(color[0])
        return None if color is None else (color[0], color[1], color[2])
