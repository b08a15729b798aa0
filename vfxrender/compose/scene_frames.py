"""Draws a scene that stands in a layer or on a card, and gives its pixels as a video's reader does."""

from __future__ import annotations

from collections.abc import Callable

from vfxrender.arrays import Pixels
from vfxrender.gpu.frames import DeviceSource, Part, pixels_of
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.gl.targets import RenderTarget
from vfxrender.scene.clips.scene import Scene


class SceneFrames:
    """This is the `FrameReader` of a `ScenePicture`. The scene is opened when it first shows."""

    def __init__(self, open_scene: Callable[[Scene, Size], DeviceSource], scene: Scene, size: Size) -> None:
        self._open_scene, self._scene, self._size = open_scene, scene, size
        self._source: DeviceSource | None = None
        self._last: tuple[int, RenderTarget] | None = None  # a frame's number and picture
        self._pixels: Pixels | None = None  # of that picture, once they are asked for

    def part(self, number: int) -> Part:
        """Gives the scene's source, and its frame at `number` microseconds."""
        source = self._source = self._source or self._open_scene(self._scene, self._size)
        return Part(source, round(number / 1e6 / source.timeline.time_of(1), 3))

    def on_device(self, number: int) -> RenderTarget:
        """`number` is microseconds. A frame other than the last one is drawn, so no draw call may be under way."""
        if not self._last or number != self._last[0]:
            part = self.part(number)
            has_last, self._last = self._last is not None, None
            drawn = part.source.draw(part.number)
            if not (has_last and drawn.dirty.empty):
                self._pixels = None
            self._last = number, drawn.picture
        return self._last[1]

    def levels(self, number: int) -> list[Pixels]:
        """Reads back what `on_device` gives."""
        picture = self.on_device(number)
        if self._pixels is None:
            self._pixels = pixels_of(picture)
        return [self._pixels]

    def close(self) -> None:
        self._source = self._last = None
