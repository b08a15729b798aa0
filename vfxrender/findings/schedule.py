"""Works out, without drawing, in which frames of a clip each layer, object and scene has its turn."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats, Ints, Mask
from vfxrender.findings.things import Thing
from vfxrender.geometry.material import Image
from vfxrender.scene.clips.insets import ScenePicture
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.background import ImageBackground
from vfxrender.scene.keys.layers.clocks import clocks_of
from vfxrender.scene.keys.layers.layer import Layer
from vfxrender.scene.keys.layers.routes import LayerTree
from vfxrender.scene.keys.layers.screens import SceneContent
from vfxrender.scene.keys.links import Links
from vfxrender.world.placement import retimed

_NUDGE = 1e-6  # seconds


class Turn(NamedTuple):
    """These are the frames of the whole clip in which a thing is meant to show."""

    thing: Thing
    frames: Ints
    is_required: bool = True  # it is a finding if it does not show, or for a scene, if nothing in it does
    passing: tuple[int, ...] = ()  # a frame from the middle of each of its entrances, exits and transitions


def turns_in(scene: Scene) -> list[Turn]:
    timeline = scene.timeline()
    frames = np.arange(timeline.frames)
    return list(_Schedule(scene.fps).of_scene(scene, Thing.of_clip(scene), frames, frames * timeline.time_of(1)))


class _Schedule(NamedTuple):
    """Its methods take frames of the whole clip, and the time that each is for a scene inside it."""

    fps: float

    def of_scene(self, scene: Scene, thing: Thing, frames: Ints, times: Floats) -> Iterator[Turn]:
        timeline = scene.timeline(self.fps)
        clocks = timeline.moments(times).times
        own = [*self._of_layers(scene, thing, frames, clocks), *self._of_objects(scene, thing, frames, times)]
        if thing.noun != "layer":
            may_be_bare = _is_footage(scene) or any("empty" in turn.thing.allow for turn in own)
            yield Turn(thing, frames, bool(own) and not may_be_bare)
        yield from own
        for inner in scene.nested(self.fps):
            since = (clocks - timeline.time_of(inner.shown.start) + _NUDGE) % timeline.time_of(timeline.frames)
            shows = since < timeline.time_of(len(inner.shown))
            coming = frames[since < timeline.time_of(inner.alone.start - inner.shown.start)]
            first, *others = self.of_scene(
                inner.scene, thing.part(inner.path, inner.scene), frames[shows], since[shows]
            )
            yield from (first._replace(passing=_middle(coming)), *others)

    def _of_layers(self, scene: Scene, thing: Thing, frames: Ints, clocks: Floats) -> Iterator[Turn]:
        tree, things = LayerTree(scene.layers), thing.layers(scene.layers)
        followed = {tree.followed(layer).layer for layer in things if layer.follow}
        shown: dict[Layer | None, Mask] = {None: np.ones(len(frames), bool)}
        for layer, (start, own) in clocks_of(tree, scene.timeline(self.fps)).items():
            since = clocks - start + _NUDGE
            shown[layer] = shows = shown[tree.parents[layer]] & (since >= 0) & (since < own.duration + 2 * _NUDGE)
            passing = [
                _middle(frames[shows & (elapsed < entrance.duration)])
                for entrance, elapsed in ((layer.enter, since), (layer.exit, own.end - since))
                if entrance and entrance.transition
            ]
            yield Turn(things[layer], frames[shows], layer not in followed, sum(passing, ()))
            if isinstance(layer.content, SceneContent) and isinstance(picture := layer.content.scene, ScenePicture):
                yield from self.of_scene(picture.scene, things[layer], frames[shows], since[shows])

    def _of_objects(self, scene: Scene, thing: Thing, frames: Ints, times: Floats) -> Iterator[Turn]:
        if not isinstance(scene, Stage):
            return
        timeline = scene.timeline(self.fps)
        links, moments = Links(scene.objects), timeline.moments(retimed(times, scene.time, timeline))
        for name, item in scene.objects.items():
            if item.mesh:
                shows = links.enabled(name, moments) & (item.visible.sample(moments)[:, 0] >= 0.5)
                yield Turn(thing.object(name, item), frames[shows], bool(shows.any()))


def _middle(frames: Ints) -> tuple[int, ...]:
    return (int(frames[len(frames) // 2]),) if len(frames) else ()


def _is_footage(scene: Scene) -> bool:
    """A background that plays, such as a video, is the subject of its scene."""
    background = scene.background
    plays = isinstance(background, ImageBackground) and not isinstance(background.image, Image)
    return plays or any(_is_footage(inner.scene) for inner in scene.nested())
