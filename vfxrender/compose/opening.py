"""Puts together the sources that draw a scene: its stage, shots or panes, its layers, its `post` and its captions."""

from __future__ import annotations

from dataclasses import replace
from functools import partial, reduce
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from vfxrender.gpu.frames import DeviceSource
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.renderer import Renderer
from vfxrender.scene.clips.panes import PaneGrid
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.sequence import ShotSequence, has_transitions
from vfxrender.scene.clips.stage import Stage
from vfxrender.values.tracks import Track

if TYPE_CHECKING:
    from vfxrender.compose.overlaid import FlatArt
    from vfxrender.compose.overlay import ClipClock
    from vfxrender.scene.keys.layers.layer import Layer


class Context(NamedTuple):
    """This is what a scene takes from whatever shows it."""

    fps: float
    device: str
    keeps_depth: bool = False  # its frames come with their depth, for an effect in the `post` of a clip round it
    handed_down: tuple[ClipClock, ...] = ()  # such effects that must run before any transition, the innermost first
    on_light: bool = False  # what shows through a transparent background is light
    sketch: float | None = None  # it is drawn quickly, at this share of its size, to be checked and not to be shown


def open_clip(scene: Scene, size: Size | None, context: Context) -> DeviceSource:
    if context.handed_down:
        from vfxrender.compose.depth_effects import PartWithEffects

        if not has_transitions(scene):
            own = open_clip(scene, size, context._replace(keeps_depth=True, handed_down=()))
            return reduce(PartWithEffects, context.handed_down, own)
    scene = _sketched(scene, context.sketch) if context.sketch else scene
    return _open_stage(scene, size, context) if isinstance(scene, Stage) else _open_parts(scene, size, context)


def _sketched(scene: Scene, share: float) -> Scene:
    """In a sketch each pixel shows one surface at one instant."""
    scene = replace(scene, quality="draft", motion_blur=Track(None, np.zeros(1)))
    return replace(scene, gap=round(scene.gap * share)) if isinstance(scene, PaneGrid) else scene


def _open_stage(scene: Stage, size: Size | None, context: Context) -> DeviceSource:
    """A stage runs its own `post`, in linear light, unless layers come before that or a sketch is to be judged."""
    behind = [layer for layer in scene.layers.values() if layer.behind]
    front = [layer for layer in scene.layers.values() if not layer.behind]
    if not scene.objects:
        behind, front = [], behind + front
    late = scene.post if front or context.sketch else ()
    keeps_depth = context.keeps_depth or any(use.effect.traits.reads_depth for use in late)
    stage = Renderer(
        replace(scene, post=()) if late else scene, size, context.fps, context.device, keeps_depth=keeps_depth
    )
    source: DeviceSource = stage
    if behind:
        from vfxrender.compose.overlaid import Underlaid

        source = Underlaid(stage, _layers(scene, behind, stage, context))
    if scene.insets:
        from vfxrender.compose.cards import with_scenes_on_cards
        from vfxrender.compose.layers.ink import is_light_scene

        on_light = is_light_scene(scene, 0, context.on_light)
        source = with_scenes_on_cards(source, stage, partial(_open_inset, context, on_light=on_light))
    arts = [_layers(scene, front, stage, context)] if front else []
    if late:
        from vfxrender.compose.overlay import Overlay, stage_round

        source, arts = Overlay(_overlaid(source, arts), stage_round(scene), context.keeps_depth, seen_by=stage), []
    return _overlaid(source, arts + _captions(scene, source, stage))


def _open_parts(scene: Scene, size: Size | None, context: Context) -> DeviceSource:
    from vfxrender.compose.depth_effects import count_needing_depth
    from vfxrender.compose.overlay import ClipClock, Overlay, stage_round
    from vfxrender.compose.panes import Panes
    from vfxrender.compose.sequence import Sequence

    # Its own effects all go down with those of a clip round it, since they come first.
    early = len(scene.post) if context.handed_down else count_needing_depth(scene)
    clock, late = None, scene.post
    if early and has_transitions(scene):
        clock, late = ClipClock(stage_round(scene, post=scene.post[:early])), scene.post[early:]
        context = context._replace(handed_down=(clock, *context.handed_down))
    elif early:
        context = context._replace(keeps_depth=True)
    source: DeviceSource
    if isinstance(scene, ShotSequence):
        source = Sequence(scene, size, context.fps, context.device, partial(open_clip, context=context))
    else:
        source = Panes(scene, size, context.fps, context.device, partial(open_clip, context=context))
    arts = [_layers(scene, list(scene.layers.values()), source, context)] if scene.layers else []
    if scene.post:
        source, arts = Overlay(_overlaid(source, arts), stage_round(scene, post=late), context.keeps_depth, clock), []
    return _overlaid(source, arts + _captions(scene, source, None))


def _open_inset(context: Context, scene: Scene, size: Size, on_light: bool) -> DeviceSource:
    return open_clip(scene, size, Context(context.fps, context.device, on_light=on_light, sketch=context.sketch))


def _layers(scene: Scene, shown: list[Layer], clip: DeviceSource, context: Context) -> FlatArt:
    from vfxrender.compose.layers.art import LayerArt

    return LayerArt(scene, shown, clip, partial(_open_inset, context), context.on_light)


def _captions(scene: Scene, clip: DeviceSource, stage: Renderer | None) -> list[FlatArt]:
    """Gives its captions, and its subtitles over those."""
    arts: list[FlatArt] = []
    if scene.captions:
        from vfxrender.compose.captions.art import CaptionArt

        arts.append(CaptionArt(scene.captions, clip, stage))
    if scene.subtitles:
        from vfxrender.compose.subtitles.art import SubtitleArt

        arts.append(SubtitleArt(scene.subtitles, clip.size, clip.timeline))
    return arts


def _overlaid(under: DeviceSource, arts: list[FlatArt]) -> DeviceSource:
    if not arts:
        return under
    from vfxrender.compose.overlaid import Overlaid

    return Overlaid(under, arts)
