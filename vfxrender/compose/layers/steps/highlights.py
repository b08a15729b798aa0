"""Dims all but the highlighted regions. Where one highlight follows another at once, its opening glides there."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import skia

from vfxrender.compose.flat.marks import Group, Mark, Node, Rgba, Shape, code, native_paint
from vfxrender.compose.flat.plane import Affine, Area
from vfxrender.compose.layers.steps.motion import NUDGE, between, coming, staying
from vfxrender.compose.layers.steps.scenery import Scenery
from vfxrender.scene.keys.layers.steps import Step

_MARGIN, _RADIUS, _OUTLINE = 5, 13, 3


@dataclass(frozen=True)
class Veil(Mark):
    """This dims an area, apart from some openings. The alpha of an opening's fill says how clear it is."""

    area: Area
    color: Rgba
    openings: tuple[Shape, ...]

    def bounds(self) -> Area:
        return self.area

    def paint(self, canvas: skia.Canvas, matrix: Affine) -> None:
        canvas.drawRect(self.area.native, native_paint(self.color))
        for opening in self.openings:
            assert opening.fill is not None
            canvas.drawRRect(opening.native, native_paint(opening.fill, BlendMode=skia.BlendMode.kDstOut))


@dataclass(frozen=True)
class ClingingVeil(Veil):
    """This veil leaves clear what is clear. It works on the pixels before it in a clipped group."""

    is_worth_keeping = False

    erases: bool

    def paint(self, canvas: skia.Canvas, matrix: Affine) -> None:
        canvas.saveLayer(None, skia.Paint(BlendMode=skia.BlendMode.kDstOut if self.erases else skia.BlendMode.kSrcATop))
        super().paint(canvas, matrix)
        canvas.restore()


class Highlights:
    """These are the highlights of one screen."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self._steps = [step for step in steps if step.highlight]
        ending: dict[float, list[Step]] = defaultdict(list)
        self._before: dict[Step, Step] = {}
        self._first: dict[Step, Step] = {}  # of the unbroken run that each belongs to
        for step in self._steps:
            if ending[step.at]:
                self._before[step] = ending[step.at].pop(0)
            self._first[step] = self._first[self._before[step]] if step in self._before else step
            ending[step.end].append(step)
        self._followed = set(self._before.values())

    def nodes(self, scenery: Scenery) -> tuple[Node, ...]:
        time, unit = scenery.time, scenery.unit
        shown = {step: self._strength(step, time) for step in self._steps if step.at <= time + NUDGE < step.end}
        if not (most := max(shown.values(), default=0)):
            return ()
        openings, outlines = [], []
        for step, strength in shown.items():
            opening = Shape(self._opening(step, scenery), (0, 0, 0, code(strength / most)), _RADIUS * unit)
            outline = replace(opening, fill=None, stroke=scenery.color(step), stroke_width=_OUTLINE * unit)
            openings.append(opening)
            outlines.append(Group((outline,), opacity=strength))
        area = scenery.screen.padded(max(scenery.screen.size))  # its edge is the clip's, so that no seam shows
        (red, green, blue, alpha), way = scenery.dimming
        color = red, green, blue, round(alpha * most)
        if way == "over":
            return Veil(area, color, tuple(openings)), *outlines
        return ClingingVeil(area, color, tuple(openings), way == "erase"), *outlines

    def _strength(self, step: Step, time: float) -> float:
        come = coming(time, self._first[step].at, self._first[step].end)
        return come if step in self._followed else come * staying(time, step.at, step.end)

    def _opening(self, step: Step, scenery: Scenery) -> Area:
        """A glide is over in half of a step's time, so the one before has always come to rest."""
        area, before = opening_of(step, scenery), self._before.get(step)
        if before is None or (share := coming(scenery.time, step.at, step.end)) == 1:
            return area
        return between(opening_of(before, scenery), area, share)


def opening_of(step: Step, scenery: Scenery, time: float | None = None) -> Area:
    assert step.highlight is not None
    return scenery.area(step.highlight, step, time).padded(_MARGIN * scenery.unit)
