"""Everything that needs a scene's pixels asks a `FrameSource` for them, and not the renderer itself."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from vfxrender.arrays import Pixels
    from vfxrender.gpu.gl.readback import Layout
    from vfxrender.scene.clips.scene import Scene
    from vfxrender.values.timeline import Timeline


class FrameSource(Protocol):
    """A frame source is a clip at one size and frame rate, whose frames can be asked for in any order."""

    size: tuple[int, int]
    timeline: Timeline
    triangles: int | None
    """This counts the triangles that the device drew for the colours of the first frame that was asked for."""

    def frame(self, number: int) -> Pixels:
        """Gives one frame as a new (height, width, 4) array of sRGB with straight alpha, top row first."""

    def frames(self, numbers: Iterable[int], layout: Layout = "rgba", *, shared: bool = False) -> Iterator[Pixels]:
        """Gives many frames, reading one back while the next is drawn. An nv12 frame is (height * 3 / 2, width).

        With `shared`, equal frames may be one array, so none may be altered.
        """


def open_source(
    scene: Scene, size: tuple[int, int] | None = None, fps: float | None = None, device: str = "auto"
) -> FrameSource:
    """Opens a scene for drawing. `size` and `fps` replace its own, and `device` is auto, gpu, cpu or an index."""
    from vfxrender.compose.opening import Context, open_clip

    return open_clip(scene, size, Context(fps or scene.fps, device))
