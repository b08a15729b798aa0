"""Holds what sequences of shots and rows of panes share."""

from __future__ import annotations

from collections.abc import Callable

from vfxrender.gpu.frames import DeviceSource
from vfxrender.gpu.gl.rect import Size
from vfxrender.scene.clips.scene import Scene
from vfxrender.values.instant import Instant

OpenPart = Callable[[Scene, Size], DeviceSource]
"""Opens a shot or a pane at a size, with the clip's rate and device."""


class Assembled(DeviceSource):
    """This source's frames are put together from those of other sources."""

    def __init__(self, scene: Scene, size: Size | None, fps: float | None, device: str, open_part: OpenPart) -> None:
        super().__init__(scene, size, fps, device)
        self.open_part = open_part

    def place_of(self, number: float) -> int:
        """Gives the frame of the parts that a frame shows. They differ under `pingpong`, and outside the clip."""
        timeline = self.timeline
        if timeline.loop == "true":
            return round(number) % timeline.frames
        return min(round(Instant(timeline, timeline.time_of(number)).clock / timeline.time_of(1)), timeline.frames - 1)
