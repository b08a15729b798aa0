"""Chooses the source that draws a scene, a shot or a pane."""

from __future__ import annotations

from functools import partial

from vfxrender.gpu.frames import DeviceSource
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.renderer import Renderer
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.sequence import ShotSequence
from vfxrender.scene.clips.stage import Stage


def open_clip(
    scene: Scene, size: Size | None, *, fps: float | None, device: str, keeps_depth: bool = False
) -> DeviceSource:
    """With `keeps_depth` its frames come with their depth, for an effect in the `post` of a clip round it."""
    if isinstance(scene, Stage):
        return Renderer(scene, size, fps, device, keeps_depth=keeps_depth)
    from vfxrender.compose.overlay import Overlay
    from vfxrender.compose.panes import Panes
    from vfxrender.compose.sequence import Sequence

    keeps_depth |= any("depth_at" in use.effect.code.mentions("derive", "picture") for use in scene.post)
    open_part = partial(open_clip, fps=fps or scene.fps, device=device, keeps_depth=keeps_depth)
    parts: DeviceSource
    if isinstance(scene, ShotSequence):
        parts = Sequence(scene, size, fps, device, open_part)
    else:
        parts = Panes(scene, size, fps, device, open_part)
    return Overlay(parts, keeps_depth) if scene.captions or scene.post else parts
