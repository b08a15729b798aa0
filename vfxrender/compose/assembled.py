"""Holds what sequences of shots and rows of panes share."""

from __future__ import annotations

from collections.abc import Callable

from vfxrender.gpu.frames import DeviceSource
from vfxrender.gpu.gl.rect import Size
from vfxrender.scene.clips.scene import Scene

OpenPart = Callable[[Scene, Size], DeviceSource]
"""Opens a shot or a pane at a size, with the clip's rate and device."""


class Assembled(DeviceSource):
    """This source's frames are put together from those of other sources."""

    def __init__(self, scene: Scene, size: Size | None, fps: float | None, device: str, open_part: OpenPart) -> None:
        super().__init__(scene, size, fps, device)
        self.open_part = open_part
