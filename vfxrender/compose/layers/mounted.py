"""Keeps what lasts through a clip for each layer: its clock, its view and the painters of its entrances."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from vfxrender.caching import may_reuse
from vfxrender.compose.layers.contents.views import view_of
from vfxrender.compose.layers.entrances import TakeAway
from vfxrender.compose.layers.ink import ink_on, is_light_background, is_light_inside
from vfxrender.compose.layers.view import ContentView, Look, Request, Setup
from vfxrender.gpu.frames import DeviceSource
from vfxrender.gpu.gl.rect import Size
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.keys.layers.clocks import LayerClock
from vfxrender.scene.keys.layers.entrances import Entrance
from vfxrender.scene.keys.layers.layer import Layer, RowContent
from vfxrender.values.instant import Instant
from vfxrender.values.ranges import value_range


class Host(NamedTuple):
    """This is what all the layers of one scene share."""

    clip: DeviceSource  # whose frames they lie on
    open_scene: Callable[..., DeviceSource]  # takes a scene, a size and `on_light`
    clocks: dict[Layer, LayerClock]


class MountedLayer:
    """This is a layer of a scene that has been opened for drawing."""

    def __init__(self, layer: Layer, parent: MountedLayer | None, host: Host, pixels: float, on_light: bool) -> None:
        """`pixels` is the most to a point of its parent, and `on_light` tells whether what is behind it is light."""
        self.layer, self.parent, self._host = layer, parent, host
        self.start, self.timeline = host.clocks[layer]
        first = Instant(self.timeline, 0)
        self._pixels = pixels * float(np.abs(value_range(layer.scale, self.timeline)).max())
        self._on_light = is_light_background(layer.content, first, on_light)
        sizes = (layer.width, layer.height)
        self.is_steady: bool = not any(one and one.curve for one in sizes) and (parent is None or parent.is_steady)
        inside = is_light_inside(layer.content, first, on_light)
        self.inner = [MountedLayer(one, self, host, self._pixels, inside) for _, one in layer.inner()]
        self.members = self.inner[: len(layer.members)]
        self.index = 0  # its place among its parent's `inner` layers
        self.slot: int | None = None  # the same, if it is one of its parent's `members`
        for index, one in enumerate(self.inner):
            one.index, one.slot = index, index if index < len(self.members) else None
        self.lasts_to_the_end = layer.end >= (parent.timeline if parent else host.clip.timeline).duration
        """Such a layer shows in its parent's last frame, wherever rounding has put that."""
        self._kept: tuple[object, Look] | None = None
        self._take_aways: dict[Entrance, TakeAway] = {}

    @cached_property
    def view(self) -> ContentView[Any]:
        open_scene: Callable[[Scene, Size], DeviceSource] = partial(self._host.open_scene, on_light=self._on_light)
        setup = Setup(
            self.layer, self.timeline, ink_on(self._on_light), self._pixels, self.is_steady, open_scene, self.take_away
        )
        return view_of(self.layer.content, setup)

    @cached_property
    def text_width(self) -> float:
        """Gives the width of the text in it that is free to wrap."""
        if self.layer.width:
            return 0.0
        widths = [member.text_width for member in self.members] or [self.view.text_width]
        return sum(widths) if isinstance(self.layer.content, RowContent) else max(widths)

    def look(self, request: Request) -> Look:
        if request.passing or not (self.view.is_still and may_reuse()):
            return self.view.look(request)
        if self._kept is None or self._kept[0] != request[2:]:  # which is all of a request but its times
            self._kept = request[2:], self.view.look(request)
        return self._kept[1]

    def take_away(self, entrance: Entrance) -> TakeAway | None:
        """Gives what shows an entrance that is a transition."""
        if entrance.transition and entrance not in self._take_aways:
            from vfxrender.compose.layers.transitions import LayerTransition

            self._take_aways[entrance] = LayerTransition(self._host.clip, entrance.transition)
        return self._take_aways.get(entrance)

    def release(self) -> None:
        """Frees what it holds while it shows."""
        self._kept, self._take_aways = None, {}
        self.view.release()
