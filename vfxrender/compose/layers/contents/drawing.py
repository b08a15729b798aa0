"""Shows a drawing. It is one mark, which is cut up only round the parts that differ from the file at that instant."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby

import numpy as np
import skia

from vfxrender.assets.svg.vector import pen as pens
from vfxrender.assets.svg.vector.figure import Figure
from vfxrender.assets.svg.vector.nodes import Node as Element
from vfxrender.assets.svg.vector.nodes import union
from vfxrender.assets.svg.vector.order import Unit
from vfxrender.assets.svg.vector.pen import WHOLE, Pen
from vfxrender.compose.flat.marks import Group, Mark, Node, Shape, rgba
from vfxrender.compose.flat.plane import IDENTITY, Affine, Area
from vfxrender.compose.layers.contents.screens import ScreenView
from vfxrender.compose.layers.entrances import Passing, drawing_shares, passing_at
from vfxrender.compose.layers.steps.scenery import Dimming
from vfxrender.compose.layers.view import Request, Setup
from vfxrender.geometry.routes import Route
from vfxrender.scene.keys.layers.clocks import NUDGE
from vfxrender.scene.keys.layers.drawing import DrawingContent, DrawingPart
from vfxrender.scene.keys.layers.entrances import Entrance
from vfxrender.values.instant import Instant

_BACKDROP = 0.4  # the share of `draw` in which a drawing's own background fades in
_EDGE_WAITS = 0.3  # the share for which an edge waits, while the outline of its node comes round to it
_Tint = tuple[frozenset[Element], tuple[int, int, int]]


@dataclass(frozen=True)
class Excerpt(Mark):
    """These are some neighbouring elements of a drawing, on its page."""

    has_paths = True

    figure: Figure
    elements: tuple[Element, ...]
    pen: Pen = WHOLE
    tints: tuple[_Tint, ...] = ()

    def bounds(self) -> Area:
        return self._reach() & Area.of(self.figure.size)

    def paint(self, canvas: skia.Canvas, matrix: Affine) -> None:
        figure, tints = self.figure, {shape: color for shapes, color in self.tints for shape in shapes}
        depth = canvas.save()
        if self.bounds() != self._reach():
            canvas.clipRect(Area.of(figure.size).native, True)
        with self.elements[0].surrounded(canvas):
            for element in self.elements:
                if self.pen == WHOLE and not tints:
                    element.paint(canvas)
                else:
                    pens.paint(element, canvas, figure.arrows, self.pen, tints)
        canvas.restoreToCount(depth)

    def _reach(self) -> Area:
        """A head that rides the tip of its line may be anywhere along it."""
        if self.pen == WHOLE:
            return Area(*union([element.page_reach for element in self.elements]))
        arrows = self.figure.arrows
        lines = (arrows.riders[one].node for one in self.elements if one in arrows.riders)
        return Area(*union([one.page_reach for one in (*self.elements, *lines)])).padded(arrows.overhang)


class _Staging:
    """This gathers what is done to each element at one instant, and then gives the marks."""

    def __init__(self, figure: Figure, scale: float) -> None:
        """`scale` is the points to one of the drawing's units."""
        self._figure, self._scale = figure, scale
        self._steps: dict[Element, list[Callable[[Node], Node]]] = defaultdict(list)
        self._pens: dict[Element, Pen] = {}
        self._tints: dict[Element, _Tint] = {}
        self._hidden: set[Element] = set()

    def hide(self, elements: Sequence[Element]) -> None:
        self._hidden.update(elements)

    def tint(self, element: Element, tint: _Tint) -> None:
        self._tints[element] = tint

    def place(self, element: Element, matrix: Affine, opacity: float) -> None:
        if matrix != IDENTITY or opacity < 1:
            self._steps[element].append(lambda node: Group((node,), matrix, opacity=opacity))

    def draw(self, unit: Unit, lines: float, outlines: float) -> None:
        """Takes the shares of `Pen`. Fills wait for the strokes, if there are any."""
        fills = drawing_shares(lines)[1] if any(element.has_strokes for element in unit.nodes) else lines
        lines, outlines, fills = (min(max(one, 0), 1) for one in (lines, outlines, fills))
        pen = Pen(lines, outlines, fills, unit.inlet if outlines < 1 else None)
        self._pens |= {one: pen.within(self._pens.get(one, WHOLE)) for one in unit.nodes}

    def show(self, passing: Passing, units: Sequence[Unit]) -> None:
        for index, (unit, share) in enumerate(zip(units, passing.shares, strict=False)):
            if share <= 0:
                self.hide(unit.nodes)
            elif passing.entrance.name == "draw":
                wait = _EDGE_WAITS * unit.is_edge
                self.draw(unit, 1 - (1 - share) / (1 - wait), drawing_shares(share)[0])
            else:
                area = Area(*union([element.page_reach for element in unit.nodes])) & Area.of(self._figure.size)
                for element in unit.nodes:
                    self._steps[element].append(partial(self._passed, passing, index, area))

    def nodes(self) -> tuple[Node, ...]:
        changed = {*self._steps, *self._pens, *self._tints, *self._hidden}
        holders = {outer for element in changed for outer in list(element.lineage())[1:]}
        return tuple(self._nodes([self._figure.root], WHOLE, (), changed, holders))

    def _passed(self, passing: Passing, index: int, area: Area, node: Node) -> Node:
        """An entrance measures in points, and takes all the elements of a unit as having the unit's size."""
        if passing.shares[index] == 1:
            return node
        in_points = Affine.moving(0, 0, self._scale)
        return Group((passing.apply(Group((Shape(area, None), node), in_points), index),), in_points.inverse)

    def _nodes(
        self, elements: list[Element], pen: Pen, tints: tuple[_Tint, ...], changed: set[Element], holders: set[Element]
    ) -> Iterator[Node]:
        for is_special, run in groupby(elements, lambda one: one in changed or one in holders):
            if not is_special:
                yield Excerpt(self._figure, tuple(run), pen, tints)
                continue
            for element in (one for one in run if one not in self._hidden):
                own_pen = self._pens.get(element, WHOLE).within(pen if element is not self._figure.backdrop else WHOLE)
                own_tints = (*tints, self._tints[element]) if element in self._tints else tints
                node: Node = Excerpt(self._figure, (element,), own_pen, own_tints)
                if element in holders:
                    inner = self._nodes(element.children, own_pen, own_tints, changed, holders)
                    node = Group(tuple(inner), opacity=element.opacity)
                for step in self._steps.get(element, ()):
                    node = step(node)
                yield node


class DrawingView(ScreenView[DrawingContent]):
    """Applies `parts`, and shows `draw` and the entrances that take the drawing by its parts."""

    def __init__(self, content: DrawingContent, setup: Setup) -> None:
        super().__init__(content, setup)
        self._figure = figure = content.svg
        self._entries = {part: [figure.nodes[number] for number in numbers] for part, numbers in content.changes}
        self._timed = [part for part in self._entries if part.start or part.enter or part.exit or not self._lasts(part)]
        self.is_still = self.is_still and not self._timed
        self._units: dict[DrawingPart, list[Unit]] = {}
        self._tracks: dict[str, tuple[Element, Route]] = {}

    @property
    def dimming(self) -> Dimming:
        """Without a page of its own or of its frame it fades, since dark lines cannot be dimmed."""
        has_page = self.content.background or self.content.frame != "none"
        return super().dimming if has_page else Dimming((0, 0, 0, 195), "erase")

    def source(self, request: Request, scale: float) -> tuple[Node, ...]:
        figure, instant = self._figure, request.instant
        staging = _Staging(figure, scale)
        for part in self._timed:
            self._time(part, request, staging)
        for area, _ in self.hidden(request) if request.passing or self._entries else ():
            # What is hidden must not move out from under its cover.
            staging.hide(
                [one for one in figure.nodes if (box := Area(*one.page_box)) & area == box and not one.children]
            )
        for element, keys in self._keys.items():
            opacity = keys["opacity"].opacity if "opacity" in keys else None
            staging.place(element, self._matrix(element, instant), instant.number(opacity) if opacity else 1)
            if "color" in keys and (color := keys["color"].color):
                staging.tint(element, (self._colored[element], rgba(instant.value(color))[:3]))
        for part, elements in self._entries.items():
            if part.drawn and (drawn := instant.number(part.drawn)) < 1:
                staging.draw(Unit(tuple(one for one in elements if self._keys[one]["drawn"] is part)), drawn, drawn)
        if passing := request.passing:
            staging.show(passing, figure.units if passing.entrance.by else [Unit(tuple(figure.root.children))])
            if figure.backdrop:
                staging.place(figure.backdrop, IDENTITY, min(max(passing.shares) / _BACKDROP, 1))
        return staging.nodes()

    def route(self, part: str | None, request: Request) -> Route:
        assert part is not None
        if part not in self._tracks:
            track = self._figure.track(self.content.matching(part))
            assert track is not None
            self._tracks[part] = track[0], Route(track[1])
        element, route = self._tracks[part]
        matrix = self.mounting(request).from_source
        for outer in reversed([one for one in element.lineage() if one in self._keys]):
            matrix @= self._matrix(outer, request.instant)
        return Route(route.points @ np.reshape(matrix[:4], (2, 2)) + matrix[4:])

    @cached_property
    def _keys(self) -> dict[Element, dict[str, DrawingPart]]:
        """Gives each element the last entry that has each of the keys for its looks."""
        keys: dict[Element, dict[str, DrawingPart]] = defaultdict(dict)
        for part, elements in self._entries.items():
            given = {word: part for word in ("opacity", "color", "drawn", "offset", "scale") if getattr(part, word)}
            for element in elements if given else ():
                keys[element] |= given
        return dict(keys)

    @cached_property
    def _colored(self) -> dict[Element, frozenset[Element]]:
        """Gives the shapes that the `color` of each element reaches."""
        reached = {part: set(self._figure.colored(elements)) for part, elements in self._entries.items() if part.color}
        colored = ((element, keys["color"]) for element, keys in self._keys.items() if "color" in keys)
        return {element: frozenset(reached[part].intersection(element.walk())) for element, part in colored}

    def _lasts(self, part: DrawingPart) -> bool:
        return part.end >= self.setup.timeline.duration

    def _matrix(self, element: Element, instant: Instant) -> Affine:
        offset, scale = (getattr(self._keys[element].get(word), word, None) for word in ("offset", "scale"))
        if not (offset or scale):
            return IDENTITY
        (x, y), (right, down) = Area(*element.page_box).center, instant.value(offset).tolist() if offset else (0, 0)
        return Affine.placing((x, y), (x + right, y + down), instant.value(scale).tolist() if scale else (1, 1))

    def _time(self, part: DrawingPart, request: Request, staging: _Staging) -> None:
        """Hides a part outside its times, and shows its entrance or its exit."""
        elements, time = self._entries[part], request.frame_time + NUDGE
        if time < part.start or (time >= part.end and not self._lasts(part)):
            staging.hide(elements)
            return
        if part not in self._units and any(one and one.by for one in (part.enter, part.exit)):
            self._units[part] = self._figure.units_in(elements)
        elapsed, last = request.instant.time - part.start, min(part.end, self.setup.timeline.end) - part.start

        def units(entrance: Entrance) -> list[Unit]:
            return self._units[part] if entrance.by else [Unit(tuple(elements))]

        if passing := passing_at(part, elapsed, last, lambda one: len(units(one)), self.setup.take_away):
            staging.show(passing, units(passing.entrance))
