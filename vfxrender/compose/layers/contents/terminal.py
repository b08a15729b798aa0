"""Shows a terminal."""

from __future__ import annotations

from bisect import bisect_right

from vfxrender.assets.terminal.emulator import Screen
from vfxrender.assets.terminal.secrets import blanked
from vfxrender.assets.text.grid import Run
from vfxrender.caching import may_reuse
from vfxrender.compose.flat.cells import CellPainter, run_marks
from vfxrender.compose.flat.marks import Group, Node
from vfxrender.compose.flat.plane import Affine, Area
from vfxrender.compose.layers.contents.monospace import MonospaceView
from vfxrender.compose.layers.steps.covers import text_cover
from vfxrender.compose.layers.view import Request, Setup
from vfxrender.scene.keys.layers.steps import Step
from vfxrender.scene.keys.layers.subjects import Subject
from vfxrender.scene.keys.layers.terminal import TerminalContent


class TerminalView(MonospaceView[TerminalContent]):
    """Motion blur leaves a terminal's changes sharp."""

    plays = True

    def __init__(self, content: TerminalContent, setup: Setup) -> None:
        super().__init__(content, setup)
        self._painter, self._emulator = CellPainter(content.grid), content.playing.emulator()
        self._last: tuple[Screen, tuple[Node, ...]] | None = None

    def cells(self, request: Request) -> tuple[Node, ...]:
        screen = self._emulator.screen(events := self.content.playing.events_at(request.frame_time))
        covers = [
            (stretch, color)
            for subject, color in self.hidden_text(request)
            for exposure in subject.exposures
            if events in exposure.events
            for stretch in exposure.cells
        ]
        screen = screen._replace(rows=blanked(screen.rows, (stretch for stretch, _ in covers)))
        if not (self._last and self._last[0] == screen and may_reuse()):
            self._last = screen, (*self._painter.nodes(screen.rows), *self._cursor(screen))
        return *self._last[1], *(text_cover(self.content.grid.box(*stretch), color) for stretch, color in covers)

    def locate(self, request: Request, subject: Subject, step: Step, time: float) -> Area:
        index = bisect_right(subject.sightings, time + 1e-6, key=lambda sighting: sighting.time)
        return self.area_of(Area(*subject.sightings[max(index - 1, 0)].cells), request)

    def _cursor(self, screen: Screen) -> tuple[Node, ...]:
        """The cursor is a steady block, in which its cell's character shows in the background's colour."""
        if not screen.cursor:
            return ()
        (column, row), palette = screen.cursor, self.content.playing.palette
        under = Run(column, (" ",), palette.foreground)
        for run in screen.rows[row]:
            if 0 <= (index := column - run.column) < len(run.cells):
                index -= index > 0 and not run.cells[index]
                width = 1 + (run.cells[index + 1 : index + 2] == ("",))
                under = run._replace(column=run.column + index, cells=run.cells[index : index + width])
        marks = run_marks(self.content.grid, under._replace(color=palette.background, background=palette.foreground))
        return (Group(marks, Affine.moving(0, row * self.content.grid.cell[1])),)
