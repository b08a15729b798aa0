"""`ScreenView` scales a picture that has a shape of its own into its layer's box, and puts its frame round it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypeVar

from vfxrender.compose.flat.marks import Group, Node, Rgba, Shape, rgba
from vfxrender.compose.flat.plane import Affine, Area, Point
from vfxrender.compose.layers.chrome import Chrome, bar_height
from vfxrender.compose.layers.steps.covers import GREY, Cover
from vfxrender.compose.layers.steps.scenery import Dimming, Scenery
from vfxrender.compose.layers.view import USABLE, ContentView, Look, Request, Room, Setup
from vfxrender.scene.keys.layers.screens import ScreenContent
from vfxrender.scene.keys.layers.steps import Step
from vfxrender.scene.keys.layers.subjects import Subject

if TYPE_CHECKING:
    from vfxrender.compose.layers.steps.guide import Guide

AnyScreen = TypeVar("AnyScreen", bound=ScreenContent)
_FULL_SIZE = 1150  # points across a screen on which the marks of steps have their full size
_SMALLEST_MARKS = 0.6
_CLOSING = 0.15  # the zoom over which the screen closes round children that overhang it


class Mounting(NamedTuple):
    """This says where a screen lies in its layer's box."""

    box: Point
    placed: Affine  # from the frame's top left, in the source's units, to the box
    whole: Area  # the frame; this and `screen` are before `placed`
    screen: Area
    shown: Affine  # from the source to `screen`, with its zoom

    @property
    def from_source(self) -> Affine:
        return self.placed @ self.shown


class ScreenView(ContentView[AnyScreen]):
    """A subclass gives the source's size and its marks, both in the source's own units."""

    has_pixels: ClassVar[bool] = True
    """This tells whether children are placed in the source's units, and not in points."""
    bleed: ClassVar[float] = 0
    """What is hidden may have coloured the source this far beyond its region, so the cover is that much larger."""

    def __init__(self, content: AnyScreen, setup: Setup) -> None:
        super().__init__(content, setup)
        self._guide: Guide | None = None
        if content.steps:
            from vfxrender.compose.layers.steps import guide

            self._guide, self.is_still = guide.Guide(content.steps), False

    def source_size(self, request: Request) -> Point:
        return self.content.extent

    def source(self, request: Request, scale: float) -> tuple[Node, ...]:
        """`scale` is the points to one of the source's units."""
        raise NotImplementedError

    @property
    def is_opaque(self) -> bool:
        """Tells whether the source covers all of its area."""
        return self.content.is_opaque

    @property
    def dimming(self) -> Dimming:
        return Dimming(rgba("#06091a", 0.55), "over" if self.is_opaque else "atop")

    def locate(self, request: Request, subject: Subject, step: Step, time: float) -> Area:
        """Gives where a step's subject lies in the source at a time."""
        return Area(*subject.box)

    def hidden(self, request: Request) -> list[tuple[Area, Rgba]]:
        """Gives the regions that are covered, with their colours. A source of pixels must blot them out itself."""
        steps = (step for step in self.content.steps if step.hides_at(request.frame_time))
        return [
            (Area(*step.hide.box).padded(self.bleed), rgba(request.instant.value(step.color)) if step.color else GREY)
            for step in steps
            if step.hide and step.hide.box
        ]

    def chrome(self, size: Point) -> Chrome:
        return Chrome(self.content.frame, self.content.title, self.content.theme, bar_height(size))

    def look(self, request: Request) -> Look:
        size, mounting = self.source_size(request), self.mounting(request)
        chrome, (box, placed, whole, screen, shown) = self.chrome(size), mounting
        if not (scale := placed.a):
            return Look(box)
        radius = chrome.radius(screen.size) if request.radius is None else request.radius / scale
        source = shown.bounds(Area.of(size))
        covers = [Cover(area, color, min(*area.size, 0.04 * min(size)) / 4) for area, color in self.hidden(request)]
        is_cut = bool(covers) or chrome.frame == "phone" or source & screen.padded(1e-6) != source
        glass = Shape(screen, None, max(radius - screen.left, 0) * (chrome.frame == "phone"))
        picture = Group((*self.source(request, scale), *covers), shown)
        if not self.is_opaque and (paper := chrome.paper(screen, glass.radius)):
            picture = Group((*paper, picture))
        lit, cursor, on_top = Group((), placed.inverse), Group((), placed.inverse), None
        if guide := self._guide:
            on_top = partial(guide.on_top, scenery := self._scenery(request, mounting))
            lit, cursor = lit._replace(children=guide.highlights(scenery)), lit._replace(children=guide.cursor(scenery))
        if lit.children or (is_cut and chrome.frame != "none"):
            picture = Group((picture, lit), clip=glass)
        inside = picture, Group((cursor,), clip=glass)
        nodes = (*chrome.under(whole, screen, radius), *inside, *chrome.over(whole, screen, radius))
        clip = Shape(whole, None, radius) if (radius or is_cut) and chrome.frame != "phone" else None
        inner = Room(placed.bounds(source), scale * shown.a) if self.has_pixels else Room(placed.bounds(screen))
        outline = Shape(placed.bounds(whole), None, radius * scale)
        overhang = max(request.room.area.size) * max(1 - (shown.a - 1) / _CLOSING, 0) ** 4
        window = Shape(placed.bounds(screen).padded(overhang), None) if shown.a > 1 and self.has_pixels else None
        is_solid = self.is_opaque or chrome.frame != "none"
        return Look(box, (Group(nodes, placed, clip),), inner, outline, is_solid, window=window, on_top=on_top)

    def _scenery(self, request: Request, mounting: Mounting) -> Scenery:
        screen = mounting.placed.bounds(mounting.screen)

        def from_source(time: float) -> Affine:
            return (mounting if time == request.instant.time else self.mounting(request, time)).from_source

        unit = min(max(max(screen.size) / _FULL_SIZE, _SMALLEST_MARKS), 1) * self.content.mark_scale
        return Scenery(request.instant, screen, unit, self.dimming, from_source, partial(self.locate, request))

    def mounting(self, request: Request, time: float | None = None) -> Mounting:
        """It has the zoom of the request's own time, or of another."""
        size, room = self.source_size(request), request.room.area.size
        left, top, right, bottom = self.chrome(size).insets(size)
        framed, given = (left + size[0] + right, top + size[1] + bottom), (request.width, request.height)
        scales = [side / length for side, length in zip(given, framed, strict=True) if side is not None]
        covers = self.content.fit == "cover" and len(scales) == 2 and min(scales) > 0
        scale = max(scales) if covers else min(scales or [USABLE * room[0] / framed[0], USABLE * room[1] / framed[1]])
        box = self.box_size(request, (framed[0] * scale, framed[1] * scale))
        whole = Area.of((box[0] / scale, box[1] / scale) if covers else framed)
        screen = Area(left, top, whole.right - right, whole.bottom - bottom)
        placed = Affine.placing(whole.center, Area.of(box).center, (scale, scale))
        shown = Affine.placing(Area.of(size).center, screen.center)
        if self._guide and not screen.empty:
            time, rest = request.instant.time if time is None else time, shown.inverse.bounds(screen)
            shown @= self._guide.zoom(time, rest, Area.of(size), partial(self.locate, request))
        return Mounting(box, placed, whole, screen, shown)
