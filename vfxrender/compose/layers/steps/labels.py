"""Places labels and arrows. Each takes the side of its subject on which it fits, and keeps to it while it can."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from vfxrender.color import linear_from_srgb
from vfxrender.compose.flat.glyphs import colored
from vfxrender.compose.flat.marks import Group, Node, Rgba, Shape, Stroke
from vfxrender.compose.flat.plane import Affine, Area, Point
from vfxrender.compose.layers.contents.text import Fitting, TextBlock, fitted_text
from vfxrender.compose.layers.ink import ink_on, is_light
from vfxrender.compose.layers.steps.highlights import opening_of
from vfxrender.compose.layers.steps.motion import NUDGE, coming, progress, staying
from vfxrender.compose.layers.steps.scenery import WHITE, Scenery
from vfxrender.geometry.routes import Route
from vfxrender.scene.keys.layers.steps import Step

Side = tuple[int, int]
"""A side is the direction from a subject to its label."""
_BESIDE: tuple[Side, ...] = ((0, 1), (0, -1), (1, 0), (-1, 0))
_SLANTED: tuple[Side, ...] = ((1, 1), (1, -1), (-1, 1), (-1, -1))
_SIZE, _PADDING, _WIDEST, _RADIUS = 36, (24, 13), 680, 17
_GAP, _MARGIN, _SLIDE = 16, 14, 12
_SHAFT, _STANDOFF, _WIDTH, _HEAD = 130, 10, 7, 22
_MOST_AVOIDED = 8  # of the earlier labels
_SETTLED = 0.6  # seconds after which what began with a step has come to rest


class _Spot(NamedTuple):
    """This is one place that a step's label and arrow could take."""

    subject: Area
    plate: Area  # without a label it is a point, at the arrow's tail
    tip: Point
    tail: Point


class Labels:
    """These are the labels and arrows of one screen at one instant. They keep within the `picture`."""

    def __init__(self, steps: Sequence[Step], scenery: Scenery, picture: Area) -> None:
        self._steps, self._scenery = [step for step in steps if step.label or step.arrow], scenery
        self._zooms, self._lit = [step for step in steps if step.zoom], [step for step in steps if step.highlight]
        margin = min(_MARGIN * scenery.unit, min(picture.size) / 8)
        self._seen = picture & scenery.screen
        self._picture, self._screen = picture.padded(-margin), self._seen.padded(-margin)
        self._sides: dict[Step, list[tuple[Step | None, Side]]] = {}

    def nodes(self) -> Iterator[Node]:
        time = self._scenery.time
        for step in (one for one in self._steps if one.at <= time + NUDGE < one.end and not self._seen.empty):
            (_, side), *later = self._plan(step)
            shown = 1.0
            for zoom, other in later:
                assert zoom is not None
                if other != side and (share := progress(time, zoom.at, zoom.duration)):  # it fades from side to side
                    side, shown = other if share > 0.5 else side, min(shown, max(abs(3 * share - 1.5) - 0.5, 0))
            yield self._node(step, side, shown * staying(time, step.at, step.end))

    def _plan(self, step: Step) -> list[tuple[Step | None, Side]]:
        """Gives its side at first, and after each zoom in its time. Earlier labels have the first choice."""
        if step not in self._sides:
            chain = [step]
            for one in reversed(self._steps[: self._steps.index(step)]):
                chain += [one] * (one.end > chain[-1].at)
            for one in reversed(chain):
                self._sides[one] = self._sides.get(one) or self._planned(one)
        return self._sides[step]

    def _planned(self, step: Step) -> list[tuple[Step | None, Side]]:
        begun = [zoom.at + zoom.duration for zoom in self._zooms if zoom.at <= step.at]
        later = [zoom for zoom in self._zooms if step.at < zoom.at < step.end]
        first = min([max([step.at + _SETTLED, *begun[-1:]]), step.end, *(zoom.at for zoom in later)])
        others = [one for one in self._steps[: self._steps.index(step)] if one.end > step.at][-_MOST_AVOIDED:]
        plan: list[tuple[Step | None, Side]] = []
        for zoom, time in ((None, first), *((zoom, zoom.at + zoom.duration) for zoom in later)):
            lit = (one for one in self._lit if one.at < step.end and one.end > step.at)
            own, openings = self._subject(step, time), (opening_of(one, self._scenery, time) for one in lit)
            taken = [opening for opening in openings if opening & own != own]  # it may lie in one that it is about
            taken += [area for one in others for area in self._taken_by(one, time)]
            sides = [side for _, side in plan[-1:]] + self._preferred(step, time)
            plan.append((zoom, min(sides, key=lambda side: self._cost(self._spot(step, side, time), taken))))
        return plan

    def _taken_by(self, step: Step, time: float) -> list[Area]:
        spot = self._spot(step, [side for zoom, side in self._plan(step) if not zoom or zoom.at < time][-1], time)
        return [spot.plate, Area(*map(min, spot.tip, spot.tail), *map(max, spot.tip, spot.tail))]

    def _preferred(self, step: Step, time: float) -> list[Side]:
        """An arrow comes from the middle of the screen. Text is labelled after its lines, if there is room."""
        subject = step.arrow or step.highlight
        assert subject is not None
        (x, y), (middle_x, middle_y) = self._subject(step, time).center, self._screen.center
        beside = [*_BESIDE] if subject.box or subject.has_text_after else [(1, 0), *_BESIDE]
        if not step.arrow:
            return beside
        slanted = sorted(_SLANTED, key=lambda side: side[0] * (x - middle_x) + side[1] * (y - middle_y))
        return slanted + beside

    def _cost(self, spot: _Spot, taken: list[Area]) -> float:
        """Worst is to cover the subject, then to cover another, and then to overhang the screen."""
        plate = spot.plate.padded(0.7 * _GAP * self._scenery.unit)
        whole = math.prod(plate.size)
        hidden = 100 * _shared(plate, spot.subject) + 10 * sum(_shared(plate, other) for other in taken)
        beyond = math.dist(_moved_into(spot.plate, self._screen)[:2], spot.plate[:2]) / self._scenery.unit
        shortened = _SHAFT - math.dist(spot.tip, spot.tail) / self._scenery.unit if spot.tip != spot.tail else 0
        return round(hidden / whole + (beyond + 3 * max(shortened - 20, 0)) / 300, 3)

    def _subject(self, step: Step, time: float | None) -> Area:
        return self._scenery.area(step.arrow, step, time) if step.arrow else opening_of(step, self._scenery, time)

    def _spot(self, step: Step, side: Side, time: float | None = None) -> _Spot:
        unit, subject, (x, y) = self._scenery.unit, self._subject(step, time), side
        seen = Area(*_clamped(subject[:2], self._scenery.screen), *_clamped(subject[2:], self._scenery.screen))
        (width, height), norm = block.box if (block := self._block(step)) else (0, 0), math.hypot(x, y)
        # A slanted arrow aims at the middle of a word's upper or lower edge, and not at its corner.
        edge = seen.center[0] + x * (not y) * seen.size[0] / 2, seen.center[1] + y * seen.size[1] / 2
        tip, end = (
            (edge[0] + x * distance * unit / norm, edge[1] + y * distance * unit / norm)
            for distance in ((_STANDOFF, _STANDOFF + _SHAFT) if step.arrow else (_GAP, _GAP))
        )
        plate = Area.of((width, height), (end[0] + (x - 1) * width / 2, end[1] + (y * (not x) - 1) * height / 2))
        within = _moved_into(plate, self._screen)  # it slides along its side to stay on the screen
        plate = plate.moved((within.left - plate.left) * (not x), (within.top - plate.top) * (not y))
        plate = _moved_into(plate, self._picture)
        tail = plate.center[0] - x * width / 2, plate.center[1] - y * (not x) * height / 2
        return _Spot(subject, plate, tip, tail if step.arrow else tip)

    def _block(self, step: Step) -> TextBlock | None:
        if not step.label:
            return None
        unit, text, (width, height) = self._scenery.unit, step.styled(step.label), self._picture.size
        padding, lines = (_PADDING[0] * unit, _PADDING[1] * unit), max(int(height / (3 * _SIZE * unit)), 1)
        fit = Fitting(_SIZE * unit, 1.25, padding, None, None, min(_WIDEST * unit, width), lines, (0.5, 0.5))
        return fitted_text(text, (text,), fit)

    def _node(self, step: Step, side: Side, opacity: float) -> Node:
        scenery, unit, spot = self._scenery, self._scenery.unit, self._spot(step, side)
        color, come = scenery.color(step), coming(scenery.time, step.at, step.end)
        # It fades as its subject leaves the view.
        away = math.dist(nearest := _clamped(self._seen.center, spot.subject), _clamped(nearest, self._seen))
        opacity *= max(1 - away / (2 * _GAP * unit), 0)
        nodes: list[Node] = [_arrow(spot, side, come, color, unit)] if step.arrow and come else []
        if block := self._block(step):
            ink = ink_on(is_light([linear_from_srgb(np.array(color[:3]) / 255)]))
            glyphs = colored([glyph for line in block.lines for glyph in line.glyphs], block.size, [ink])
            slide = 0 if step.arrow else (come - 1) * _SLIDE * unit
            placed = Affine.moving(spot.plate.left + slide * side[0], spot.plate.top + slide * side[1])
            nodes.append(Group((Shape(Area.of(block.box), color, _RADIUS * unit), *glyphs), placed))
        return Group(tuple(nodes), shadow=scenery.shadow(7), opacity=opacity * min(come * (1 + bool(step.arrow)), 1))


def _arrow(spot: _Spot, side: Side, drawn: float, color: Rgba, unit: float) -> Node:
    """It leaves its label level, and bends toward its tip. A white edge sets it off from any picture."""
    tail, tip, along = np.array(spot.tail), np.array(spot.tip), np.linspace(0, 1, 25)[:, None]
    bend = tail + (tip - tail) * ((0.68, 0.04) if all(side) else 0.5)
    route = Route((1 - along) ** 2 * tail + 2 * along * (1 - along) * bend + along**2 * tip)
    end, head = drawn * route.length, min(_HEAD * unit, drawn * route.length)
    back = route.at(end - head) - (point := route.at(end))
    across = 0.55 * np.array([back[1], -back[0]])
    shaft = route.between(0, end - head / 2)
    barbs = Route(np.array([point, point + back + across, point + back - across]), closed=True)
    return Group(
        tuple(
            Stroke((part,), paint, width * unit, is_filled=part is barbs)
            for paint, width in ((WHITE, _WIDTH + 5), (color, _WIDTH))
            for part in (shaft, barbs)
        )
    )


def _shared(one: Area, other: Area) -> float:
    return 0 if (both := one & other).empty else math.prod(both.size)


def _clamped(point: Sequence[float], area: Area) -> Point:
    return min(max(point[0], area.left), area.right), min(max(point[1], area.top), area.bottom)


def _moved_into(area: Area, room: Area) -> Area:
    width, height = area.size
    return Area.of(area.size, _clamped(area[:2], room._replace(right=room.right - width, bottom=room.bottom - height)))
