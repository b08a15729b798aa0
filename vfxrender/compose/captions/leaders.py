"""Finds what labels point at, and paints the leader lines that join them to it. Lengths are in pixels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import skia

from vfxrender.arrays import Floats
from vfxrender.color import LUMINANCE, srgb_from_linear
from vfxrender.compose.flat.marks import Mark, Rgba, Shape, Stroke, native_paint
from vfxrender.compose.flat.plane import Affine, Area
from vfxrender.geometry.routes import Route
from vfxrender.gpu.gl.rect import Size
from vfxrender.scene.keys.captions import Caption
from vfxrender.values.instant import Instant

if TYPE_CHECKING:
    from vfxrender.gpu.renderer import Renderer

_LINE, _DOT, _CASING = 0.06, 0.15, 0.04  # in ems: the line's width, the dot's radius and the casing's width
_JOINED = 6  # within this many of a dot's radii of their tips, leaders join and do not pass under one another


class Pointing(NamedTuple):
    """This is what the world decides about a label."""

    tip: Floats
    behind: float  # the luma that its leader must stand out from
    center: Floats | None = None  # None if the label has `at`
    is_still: bool = True


class Pointer:
    """Follows the subjects of a stage's labels."""

    def __init__(self, stage: Renderer, captions: Sequence[Caption], extents: Sequence[Size]) -> None:
        """`extents` has each caption's largest plate."""
        self._stage, self._captions = stage, captions
        # What is never visible is there to be pointed at. A label on anything else comes and goes with it.
        self._markers = {name for name, item in stage.stage.objects.items() if item.visible.is_zero}
        if any(caption.places_itself for caption in captions):
            from vfxrender.analysis.labels import LabelPaths

            with stage.device.current():
                self._paths = LabelPaths(
                    replace(stage.stage, captions=tuple(captions)), extents, stage.size, stage.analysis.look
                )

    def at(self, frame: Instant, indices: Iterable[int]) -> dict[int, Pointing]:
        """Gives an entry for each of these captions that is a label, and whose subject shows."""
        world, found = self._stage.world(frame.time), {}
        # A transparent clip is often on paper.
        behind = 1.0 if world.backdrop_color is None else float(srgb_from_linear(world.backdrop_color) @ LUMINANCE)
        for index in indices:
            subject = self._captions[index].points_at
            if subject and (world.objects.is_shown(subject.text) or subject.text in self._markers):
                tip = world.view.in_picture(world.objects.deformed_center(subject.text)[None], self._stage.size)[0]
                places_itself = self._captions[index].places_itself
                place = (
                    (self._paths.center(index, frame), self._paths.is_still(index)) if places_itself else (None, True)
                )
                found[index] = Pointing(tip, behind, *place)
        return found


class Leader(NamedTuple):
    """A leader runs from behind its plate, by way of an elbow, to a dot. A casing keeps it visible on any ground."""

    plate: Shape
    route: Route
    line: Rgba
    casing: Rgba
    size: float  # of its caption's type

    @classmethod
    def of(cls, plate: Shape, link: Pointing, text: Rgba, fill: Rgba, size: float) -> Leader:
        """The line takes the text's colour, or the plate's where that stands out more. Its casing takes the other."""
        from vfxrender.geometry.callouts import elbow

        center = np.array(plate.area.center)
        route = Route(np.array([center, elbow(center, np.array(plate.area.size) / 2, link.tip), link.tip]))
        of_text, of_fill = (abs(np.dot(color[:3], LUMINANCE) / 255 - link.behind) for color in (text, fill))
        if fill[3] < 0.5 * text[3] or of_text >= of_fill:
            return cls(plate, route, text, fill, size)
        return cls(plate, route, (*fill[:3], text[3]), text, size)

    @property
    def widths(self) -> tuple[float, float, float]:
        """Gives the width of its line, the radius of its dot and the width of its casing."""
        return max(_LINE * self.size, 1), max(_DOT * self.size, 1.5), max(_CASING * self.size, 0.5)


@dataclass(frozen=True)
class Leaders(Mark):
    """These are all the leaders of a frame. Each cuts a gap into the earlier ones that it crosses."""

    leaders: tuple[Leader, ...]

    def bounds(self) -> Area:
        return Area.around(
            Stroke((one.route,), one.line, 2 * one.widths[1] + 3 * one.widths[2]).bounds() for one in self.leaders
        )

    def paint(self, canvas: skia.Canvas, matrix: Affine) -> None:
        for leader in self.leaders:
            (width, dot, casing), route = leader.widths, leader.route
            canvas.save()
            canvas.clipRRect(leader.plate.native, skia.ClipOp.kDifference, True)
            gap = Stroke((route.between(0, max(route.length - _JOINED * dot, 0)),), leader.line, 2 * dot)
            canvas.saveLayer(gap.bounds().padded(1).native, skia.Paint(BlendMode=skia.BlendMode.kDstOut))
            gap.paint(canvas, matrix)
            canvas.restore()
            Stroke((route,), (*leader.casing[:3], round(0.45 * leader.casing[3])), width + 2 * casing).paint(
                canvas, matrix
            )
            Stroke((route,), leader.line, width).paint(canvas, matrix)
            canvas.restore()
        for leader in self.leaders:
            (_, dot, casing), (x, y) = leader.widths, leader.route.points[-1].tolist()
            canvas.drawCircle(x, y, dot + 1.5 * casing, native_paint(leader.casing))
            canvas.drawCircle(x, y, dot, native_paint(leader.line))
