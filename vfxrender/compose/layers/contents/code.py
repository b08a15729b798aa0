"""Shows code: it sizes the window, scrolls, and chooses between a version at rest, a change and an entrance."""

from __future__ import annotations

import math

from vfxrender.assets.code.changes import Change, change_between
from vfxrender.assets.code.listing import Listing
from vfxrender.assets.text.grid import EM, Rgb, Stretch
from vfxrender.caching import Cache
from vfxrender.compose.flat.marks import Gradient, Group, Node, Shape
from vfxrender.compose.flat.plane import Affine, Area, Point
from vfxrender.compose.layers.contents.code_marks import CodePainter, caret_row, gliding
from vfxrender.compose.layers.contents.monospace import MonospaceView
from vfxrender.compose.layers.steps.motion import between, progress, settling
from vfxrender.compose.layers.view import USABLE, Request, Setup
from vfxrender.scene.keys.layers.code import CodeContent
from vfxrender.scene.keys.layers.monospace import USUAL_PADDING
from vfxrender.scene.keys.layers.steps import Step
from vfxrender.scene.keys.layers.subjects import Subject

_LEGIBLE = 26 / EM  # points to a unit; code scrolls rather than shrink below this to fit its height
_FEWEST_ROWS = 3
_SCROLLING, _BEFORE_A_CLICK = 0.6, 0.8  # seconds
_Covers = tuple[tuple[Stretch, Rgb], ...]


class CodeView(MonospaceView[CodeContent]):
    """A scroll is measured in rows."""

    def __init__(self, content: CodeContent, setup: Setup) -> None:
        super().__init__(content, setup)
        self._painter, self._versions = CodePainter(content), content.versions
        self._listings, self._changes = Cache[Listing](4), Cache[Change](2)
        self._changed_rows, self._scrolls = (
            Cache[range](len(content.versions)),
            Cache[list[tuple[float, float, float]]](),
        )
        self._natural = content.grid.box(0, 0, content.dimensions[0], content.tallest)[2:]
        self._cell, self._gutter = content.grid.cell, content.gutter

    def grid_size(self, request: Request) -> Point:
        """The window fills a `width` and a `height`. The letters are as large as the longest line allows."""
        content, natural = self.content, self._natural
        if content.rows or content.fit == "cover":
            return super().grid_size(request)
        given, (left, top, right, bottom) = (request.width, request.height), self.chrome(natural).insets(natural)
        points = request.instant.value(content.padding).tolist() if content.padding else (0, 0)
        x, y = (0, 0) if content.padding else USUAL_PADDING
        width, height = (
            max((USABLE * room if side is None else side) - 2 * padding, 1e-3)
            for side, room, padding in zip(given, request.room.area.size, points, strict=True)
        )
        across, down = left + right + 2 * x, top + bottom + 2 * y
        legible = min(_LEGIBLE, height / (down + _FEWEST_ROWS * self._cell[1]))
        scale = min(width / (natural[0] + across), max(height / (natural[1] + down), legible))
        columns, rows = width / scale - across, height / scale - down
        return natural[0] if request.width is None else columns, min(
            rows, natural[1]
        ) if request.height is None else rows

    def cells(self, request: Request) -> tuple[Node, ...]:
        time, (x, y), (width, height) = request.instant.time, self.origin(request), self.grid_size(request)
        index, share = self._change_at(time)
        listing, scroll = self._listing(index, request), self._scroll(request, time)
        rows = range(math.floor(scroll - y / self._cell[1]), math.ceil(scroll + (height + y) / self._cell[1]))
        if request.passing:
            nodes = self._painter.passing(listing, rows, request.passing)
        elif share < 1:
            before = self._listing(index - 1, request)
            change = self._changes.get(change_between, before, listing)
            nodes = self._painter.changing(before, listing, change, rows, share)
        else:
            nodes = self._painter.resting(listing, rows)
        text = Group(tuple(nodes), Affine.moving(0, -scroll * self._cell[1]))
        if self._natural[1] <= height + 1e-6:
            return (text,)
        window, paper = Area(-x, -y, width + x, height + y), self.content.paper
        fades = (  # what scrolls away fades out in the padding
            Shape(area, Gradient((0, inner), (0, outer), ((*paper, 0), (*paper, 255))))
            for area, inner, outer in (
                (window._replace(bottom=0), 0, -y),
                (window._replace(top=height), height, height + y),
            )
        )
        return (Group((text, *fades), clip=Shape(window, None)),)

    def locate(self, request: Request, subject: Subject, step: Step, time: float) -> Area:
        """A subject moves with its tokens, and with the scroll."""
        index, share = self._change_at(time)
        known = max((one for one in subject.stretches if one <= index), default=min(subject.stretches))
        box = Area(*self._versions[known].listing.box(subject.stretches[known]))
        if known == index and share < 1 and (before := subject.stretches.get(index - 1)):
            box = between(Area(*self._versions[index - 1].listing.box(before)), box, gliding(share))
        return self.area_of(box.moved(self._gutter, -self._scroll(request, time)), request)

    def _change_at(self, time: float) -> tuple[int, float]:
        """Gives the index of a version, and how far the change to it has come."""
        version = self._versions[index := self.content.version_at(time)]
        return index, progress(time, version.at, version.seconds)

    def _listing(self, index: int, request: Request) -> Listing:
        covers = tuple(
            (stretch, color)
            for subject, color in self.hidden_text(request)
            for stretch in subject.stretches.get(index, ())
        )
        return self._listings.get(self._covered, index, covers)

    def _covered(self, index: int, covers: _Covers) -> Listing:
        return self._versions[index].listing.covered(covers) if covers else self._versions[index].listing

    def _scroll(self, request: Request, time: float) -> float:
        """Each move eases away from the one before. An entrance is followed down to the last line."""
        rows, scroll = self.grid_size(request)[1] / self._cell[1], 0.0
        if self._natural[1] <= rows * self._cell[1] + 1e-6:
            return 0.0
        for start, seconds, target in self._scrolls.get(self._planned_scrolls, rows):
            scroll += (target - scroll) * settling(progress(time, start, seconds))
        passing = request.passing
        if passing and time == request.instant.time and (not passing.is_exit or passing.entrance.name == "type"):
            listing = self._versions[self.content.version_at(time)].listing
            scroll = min(scroll, max(caret_row(listing, passing) + 1.5 - rows, 0))
        return scroll

    def _planned_scrolls(self, rows: float) -> list[tuple[float, float, float]]:
        """Gives the start, the length and the target of each move. It stays put if what matters is in view."""
        enter, first = self.setup.layer.enter, self._versions[0].listing
        is_followed = bool(enter and (enter.name == "type" or enter.by == "lines"))
        moves = [(-math.inf, 0.0, max(first.rows - rows, 0) * is_followed)]
        for step in self.content.steps:
            index, scroll = self.content.version_at(step.at), moves[-1][2]
            listing = self._versions[index].listing
            boxes = [listing.box(one.stretches[index]) for word, one in step.subjects() if word != "hide"]
            spans = [range(top, bottom) for _, top, _, bottom in boxes]
            if step.code and not spans:
                spans = [self._changed_rows.get(self._rows_changed_by, index)]
            if not spans:
                continue
            top, bottom = min(span.start for span in spans), max(span.stop for span in spans)
            if bottom and (top < scroll or bottom > scroll + rows - 0.5):
                scroll = round(min((top + bottom - rows) / 2, top - (bottom - top > rows)))
            seconds = self._versions[index].seconds if step.code else _SCROLLING
            start = step.at - _BEFORE_A_CLICK * bool(step.click and not step.code)
            moves.append((start, seconds, max(min(scroll, listing.rows - rows), 0)))
        return moves

    def _rows_changed_by(self, index: int) -> range:
        return change_between(self._versions[index - 1].listing, self._versions[index].listing).rows
