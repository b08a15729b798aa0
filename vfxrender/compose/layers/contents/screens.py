"""`ScreenView` scales a picture that has a shape of its own into its layer's box, and puts its frame round it."""

from __future__ import annotations

from typing import ClassVar, NamedTuple, TypeVar

from vfxrender.compose.flat.marks import Group, Node, Shape
from vfxrender.compose.flat.plane import Affine, Area, Point
from vfxrender.compose.layers.chrome import Chrome, bar_height
from vfxrender.compose.layers.view import USABLE, ContentView, Look, Request, Room
from vfxrender.scene.keys.layers.screens import ScreenContent

AnyScreen = TypeVar("AnyScreen", bound=ScreenContent)


class Mounting(NamedTuple):
    """This says where a screen lies in its layer's box."""

    box: Point
    placed: Affine  # from the frame's top left, in the source's units, to the box
    whole: Area  # the frame; this and `screen` are before `placed`
    screen: Area
    shown: Affine  # from the source to `screen`

    @property
    def from_source(self) -> Affine:
        return self.placed @ self.shown


class ScreenView(ContentView[AnyScreen]):
    """A subclass gives the source's size and its marks, both in the source's own units."""

    has_pixels: ClassVar[bool] = True
    """This tells whether children are placed in the source's units, and not in points."""

    def source_size(self, request: Request) -> Point:
        raise NotImplementedError

    def source(self, request: Request, scale: float) -> tuple[Node, ...]:
        """`scale` is the points to one of the source's units."""
        raise NotImplementedError

    @property
    def is_opaque(self) -> bool:
        """Tells whether the source covers all of its area."""
        return False

    def chrome(self, size: Point) -> Chrome:
        return Chrome(self.content.frame, self.content.title, self.content.theme, bar_height(size))

    def look(self, request: Request) -> Look:
        size, mounting = self.source_size(request), self.mounting(request)
        chrome, (box, placed, whole, screen, shown) = self.chrome(size), mounting
        if not (scale := placed.a):
            return Look(box)
        radius = chrome.radius(screen.size) if request.radius is None else request.radius / scale
        source = shown.bounds(Area.of(size))
        picture = Group(self.source(request, scale), shown)
        is_cut = chrome.frame == "phone" or any(
            inner > 1e-6
            for inner in (
                screen.left - source.left,
                screen.top - source.top,
                source.right - screen.right,
                source.bottom - screen.bottom,
            )
        )
        if is_cut and chrome.frame != "none":
            picture = Group(
                (picture,), clip=Shape(screen, None, max(radius - screen.left, 0) * (chrome.frame == "phone"))
            )
        nodes = (*chrome.under(whole, screen, radius), picture, *chrome.over(whole, screen, radius))
        clip = Shape(whole, None, radius) if (radius or is_cut) and chrome.frame != "phone" else None
        inner = Room(placed.bounds(source), scale * shown.a) if self.has_pixels else Room(placed.bounds(screen))
        outline = Shape(placed.bounds(whole), None, radius * scale)
        return Look(box, (Group(nodes, placed, clip),), inner, outline, self.is_opaque or chrome.frame == "phone")

    def mounting(self, request: Request) -> Mounting:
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
        return Mounting(box, placed, whole, screen, Affine.placing(Area.of(size).center, screen.center))
