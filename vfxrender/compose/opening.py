"""Chooses the source that draws a scene, a shot or a pane."""

from __future__ import annotations

from functools import partial, reduce
from typing import TYPE_CHECKING

from vfxrender.gpu.frames import DeviceSource
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.renderer import Renderer
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.sequence import ShotSequence
from vfxrender.scene.clips.stage import Stage

if TYPE_CHECKING:
    from vfxrender.compose.overlay import ClipClock


def open_clip(
    scene: Scene,
    size: Size | None,
    *,
    fps: float | None,
    device: str,
    keeps_depth: bool = False,
    handed_down: tuple[ClipClock, ...] = (),
) -> DeviceSource:
    """With `keeps_depth` its frames come with their depth, for an effect in the `post` of a clip round it.

    `handed_down` has such effects that must run before any transition, those of the innermost clip first.
    """
    if isinstance(scene, Stage) and not handed_down:
        return Renderer(scene, size, fps, device, keeps_depth=keeps_depth)
    from vfxrender.compose.depth_effects import PartWithEffects, count_needing_depth, has_transitions
    from vfxrender.compose.overlay import ClipClock, Overlay, stage_round
    from vfxrender.compose.panes import Panes
    from vfxrender.compose.sequence import Sequence

    if handed_down and not has_transitions(scene):
        return reduce(PartWithEffects, handed_down, open_clip(scene, size, fps=fps, device=device, keeps_depth=True))
    # Its own effects all go down with those of a clip round it, since they come first.
    early = len(scene.post) if handed_down else count_needing_depth(scene)
    clock, late = None, scene.post
    if early and has_transitions(scene):
        clock, late = ClipClock(stage_round(scene, post=scene.post[:early], captions=())), scene.post[early:]
        handed_down = clock, *handed_down
    else:
        keeps_depth |= early > 0
    open_part = partial(
        open_clip, fps=fps or scene.fps, device=device, keeps_depth=keeps_depth, handed_down=handed_down
    )
    parts: DeviceSource
    if isinstance(scene, ShotSequence):
        parts = Sequence(scene, size, fps, device, open_part)
    else:
        parts = Panes(scene, size, fps, device, open_part)
    return Overlay(parts, stage_round(scene, post=late), keeps_depth, clock) if scene.captions or scene.post else parts
