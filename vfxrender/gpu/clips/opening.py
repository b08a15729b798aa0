"""Chooses the source that draws a scene, a shot or a pane."""

from __future__ import annotations

from functools import partial

from vfxrender.gpu.frames import DeviceSource
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.renderer import Renderer
from vfxrender.scene.model import Scene


def open_clip(
    scene: Scene, size: Size | None, *, fps: float | None, device: str, keeps_depth: bool = False
) -> DeviceSource:
    """With `keeps_depth` its frames come with their depth, for an effect in the `post` of a clip round it."""
    if not scene.shots and not scene.panes:
        return Renderer(scene, size, fps, device, keeps_depth=keeps_depth)
    from vfxrender.gpu.clips.overlay import Overlay
    from vfxrender.gpu.clips.panes import Panes
    from vfxrender.gpu.clips.sequence import Sequence

    keeps_depth |= any("depth_at" in use.effect.code.mentions("derive", "picture") for use in scene.post)
    open_part = partial(open_clip, fps=fps or scene.fps, device=device, keeps_depth=keeps_depth)
    parts = (Sequence if scene.shots else Panes)(scene, size, fps, device, open_part)
    return Overlay(parts, keeps_depth) if scene.captions or scene.post else parts
