"""`MonospaceView` puts a grid of cells on its background, with padding round it and a frame round that."""

from __future__ import annotations

from typing import TypeVar

from vfxrender.assets.text.grid import Rgb, mixed
from vfxrender.compose.flat.marks import Group, Node, Shape, rgba
from vfxrender.compose.flat.plane import Affine, Area, Point
from vfxrender.compose.layers.chrome import Chrome
from vfxrender.compose.layers.contents.screens import ScreenView
from vfxrender.compose.layers.steps.covers import GREY
from vfxrender.compose.layers.steps.scenery import Dimming
from vfxrender.compose.layers.view import USABLE, Request
from vfxrender.scene.keys.layers.monospace import BAR, USUAL_PADDING, MonospaceContent
from vfxrender.scene.keys.layers.subjects import Subject

AnyMonospace = TypeVar("AnyMonospace", bound=MonospaceContent)


class MonospaceView(ScreenView[AnyMonospace]):
    """The source's units are the grid's."""

    has_pixels = False

    def cells(self, request: Request) -> tuple[Node, ...]:
        """Gives the marks of the text, with (0, 0) at the first cell's top left."""
        raise NotImplementedError

    @property
    def dimming(self) -> Dimming:
        """Text on light paper pales, since that paper would turn muddy."""
        return Dimming((*self.content.paper, 184), "over") if self.content.frame_theme == "light" else super().dimming

    def hidden_text(self, request: Request) -> list[tuple[Subject, Rgb]]:
        """Gives what is covered, with the colour of its cover. `cells` must leave it out."""
        usual = mixed(self.content.paper, GREY[:3], 0.45)
        steps = (step for step in self.content.steps if step.hides_at(request.frame_time))
        return [
            (step.hide, rgba(request.instant.value(step.color))[:3] if step.color else usual)
            for step in steps
            if step.hide
        ]

    def area_of(self, cells: Area, request: Request) -> Area:
        """Takes columns and rows to the source's units, with a little room on either side."""
        width, height = self.content.grid.cell
        wider = cells._replace(left=cells.left - 0.25, right=cells.right + 0.25)
        return Affine(width, 0, 0, height, *self.origin(request)).bounds(wider)

    def chrome(self, size: Point) -> Chrome:
        return Chrome(self.content.frame, self.content.title, self.content.frame_theme, BAR)

    def grid_size(self, request: Request) -> Point:
        return self.content.grid_size

    def origin(self, request: Request) -> Point:
        """Gives the padding in the source's units. It is written in points, so the scale is worked out first."""
        if not self.content.padding:
            return USUAL_PADDING
        padding, size = request.instant.value(self.content.padding).tolist(), self.grid_size(request)
        left, top, right, bottom = self.chrome(size).insets(size)
        framed, given = (left + size[0] + right, top + size[1] + bottom), [request.width, request.height]
        covers = self.content.fit == "cover" and None not in given
        sides = [USABLE * side for side in request.room.area.size] if given == [None, None] else given
        scales = [
            max(side - 2 * pad, side / 100) / length
            for side, pad, length in zip(sides, padding, framed, strict=True)
            if side is not None
        ]
        scale = (max if covers else min)(scales)
        return (padding[0] / scale, padding[1] / scale) if scale else (0, 0)

    def source_size(self, request: Request) -> Point:
        (x, y), (width, height) = self.origin(request), self.grid_size(request)
        return width + 2 * x, height + 2 * y

    def source(self, request: Request, scale: float) -> tuple[Node, ...]:
        paper = Area.of(self.source_size(request))
        if self.content.frame in ("window", "browser"):  # it runs on under the title bar, so that no seam shows
            paper = paper._replace(top=-BAR / 2)
        return Shape(paper, (*self.content.paper, 255)), Group(
            self.cells(request), Affine.moving(*self.origin(request))
        )
