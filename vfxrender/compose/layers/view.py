"""Defines the contract between a layer and the view of its content. All lengths here are in points."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from typing import ClassVar, Generic, NamedTuple, TypeVar

from vfxrender.arrays import Floats
from vfxrender.compose.flat.marks import Gradient, Node, Paint, Rgba, Shape, rgba
from vfxrender.compose.flat.plane import Affine, Area, Point
from vfxrender.compose.layers.entrances import Passing, TakeAway
from vfxrender.geometry.routes import Route
from vfxrender.gpu.frames import DeviceSource
from vfxrender.gpu.gl.rect import Size
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.keys.layers.content import Content, Fill
from vfxrender.scene.keys.layers.entrances import Entrance
from vfxrender.scene.keys.layers.layer import Layer
from vfxrender.values.instant import Instant
from vfxrender.values.timeline import Timeline
from vfxrender.values.tracks import Track

AnyContent = TypeVar("AnyContent", bound=Content)
USABLE = 0.9
"""What has no size of its own takes at most this share of its parent."""


class Room(NamedTuple):
    """This is the space that a layer gives its children, within its own box."""

    area: Area
    unit: float = 1.0  # the points to one plain number; in an image that is one of its pixels
    wraps_at: float = math.inf  # a text's share of a row that is too long for one line
    is_shared: bool = False  # by the members of a row or a column

    def across(self, length: Floats) -> float:
        """Resolves a `Length` along x."""
        return float(length[0] * self.unit + length[1] * self.area.size[0])

    def down(self, length: Floats) -> float:
        return float(length[0] * self.unit + length[1] * self.area.size[1])

    def size(self, lengths: Floats) -> Point:
        """Resolves `Lengths`, as a size or as a place from the room's own corner."""
        return self.across(lengths[:2]), self.down(lengths[2:])


@dataclass(frozen=True)
class Setup:
    """This is what a view is given when its scene opens."""

    layer: Layer
    timeline: Timeline  # of the layer's own clock
    ink: Rgba  # the colour that stands out from what is behind the content
    pixels: float  # the most pixels to a point of the layer's box, over the whole clip
    is_steady: bool  # whether its box keeps one size
    open_scene: Callable[[Scene, Size], DeviceSource]
    take_away: Callable[[Entrance], TakeAway | None]  # gives what shows an entrance that is a transition


class Request(NamedTuple):
    """This asks a view for one instant."""

    instant: Instant  # on the layer's clock
    frame_time: float  # that clock at the frame's own time, for what motion blur must leave sharp
    room: Room  # the parent's
    width: float | None
    height: float | None
    radius: float | None
    passing: Passing | None = None  # an entrance or an exit that the content itself must show
    members: tuple[Point, ...] = ()  # the sizes of the layers in a row or a column


class Look(NamedTuple):
    """This is what a content looks like at one instant. Its box runs from (0, 0) to `size`."""

    size: Point
    nodes: tuple[Node, ...] = ()
    inner: Room | None = None  # by default its children have its box, in its parent's unit
    outline: Shape | None = None
    """Its children are clipped to this, and it has rounded its own corners. By default `radius` clips both."""
    is_solid: bool = False  # it fills its `outline` opaquely, so that the outline can cast its shadow
    slots: tuple[Affine, ...] = ()  # from the box of each member to this box
    window: Shape | None = None  # its children show only within this, as while they follow a zoom
    on_top: Callable[[Area], tuple[Node, ...]] | None = None
    """This gives marks that lie over its children. It takes the area of the picture, in the box's coordinates."""


class ContentView(Generic[AnyContent]):
    """A view turns one content into marks. By itself it is the view of a group, whose box is its parent's."""

    plays: ClassVar[bool] = False
    """This tells whether it changes with time even if none of its keys is animated."""

    def __init__(self, content: AnyContent, setup: Setup) -> None:
        self.content, self.setup = content, setup
        self.is_still = not (self.plays or is_animated(content))
        """While this is true, one `Look` serves until the sizes in the request change."""

    def look(self, request: Request) -> Look:
        """It must depend on the request alone."""
        return Look(self.box_size(request, request.room.area.size))

    def count(self, by: str, request: Request) -> int:
        """Gives how many units an entrance brings in."""
        return self.content.count(by)

    @property
    def text_width(self) -> float:
        """Gives the width that its text takes before it wraps, at its layer's start."""
        return 0.0

    def route(self, part: str | None, request: Request) -> Route:
        """Gives the path, within its box, that another layer follows. `Content.check_route` has allowed it."""
        raise NotImplementedError

    def release(self) -> None:
        """Frees what is costly to hold, such as a decoder, when the layer stops showing. It may show again."""

    @staticmethod
    def box_size(request: Request, usual: Point) -> Point:
        width, height = request.width, request.height
        return usual[0] if width is None else width, usual[1] if height is None else height


def is_animated(value: object) -> bool:
    """Tells whether any key within a content is animated, apart from those of the layers that it holds."""
    if isinstance(value, Track):
        return value.curve is not None
    if isinstance(value, tuple | list | dict):
        return any(map(is_animated, value.values() if isinstance(value, dict) else value))
    if is_dataclass(value) and not isinstance(value, Layer):
        return any(is_animated(getattr(value, one.name)) for one in fields(value) if one.metadata)
    return is_animated(getattr(value, "spans", ())) if isinstance(value, str) else False


def paint_of(fill: Fill | None, area: Area, instant: Instant, usual: Rgba | None = None) -> Paint | None:
    """Gives the paint of a `color` or a `background` over an area. `usual` is for a key that is absent."""
    colors = [rgba(instant.value(track)) for track in fill.colors] if fill else [usual]
    if not fill or len(colors) < 2:
        return next(iter(colors), None)
    first, second = filter(None, colors)
    end = (area.right, area.top) if fill.runs_across else (area.left, area.bottom)
    return Gradient((area.left, area.top), end, (first, second))
