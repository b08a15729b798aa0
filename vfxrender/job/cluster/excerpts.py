"""Cuts a clip down to what some of its frames need, so that a worker is not sent the files of other shots."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from vfxrender.errors import NOWHERE
from vfxrender.job.showing import layers_in, runs_of
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.sequence import Shot, ShotSequence
from vfxrender.scene.clips.stage import STAGE, Stage
from vfxrender.values.nodes import Mapping
from vfxrender.values.reading import Reading


class Needs(NamedTuple):
    """These are the parts of a sequence that some frames need. Shots and their transitions go by their index."""

    drawn: frozenset[int] = frozenset()
    consulted: frozenset[int] = frozenset()  # shots that may not show, but by which a layer chooses its colour
    transitions: frozenset[int] = frozenset()
    layers: tuple[str, ...] = ()


def needs_of(scene: Scene, fps: float, frames: range) -> Needs:
    if not isinstance(scene, ShotSequence):
        return Needs(frozenset([0]))
    runs = [run.shots for run in runs_of(scene, fps, frames)]
    layers = layers_in(scene, scene.timeline(fps), frames)
    starts = [scene.timeline().frame_at(layer.start) for layer in layers.values()]
    reads_depth = any(use.effect.traits.reads_depth for use in scene.post)  # then it matters how other shots are made
    return Needs(
        frozenset(index for shots in runs for index in shots),
        frozenset(
            index
            for index, one in enumerate(scene.nested())
            if any(start in one.shown for start in starts) or (reads_depth and one.scene.nested())
        ),
        frozenset(shots[-1] for shots in runs if len(shots) > 1),
        tuple(layers),
    )


def excerpt(scene: Scene, needs: Needs) -> Scene:
    """Gives a silent clip that draws those frames as the whole one does. The other shots keep only their timing."""
    if not isinstance(scene, ShotSequence):
        return replace(scene, audio=())
    shots = []
    for index, shot in enumerate(scene.shots):
        if index in needs.drawn | needs.consulted:
            own = replace(shot.scene, audio=())
        else:
            own = replace(_blank(), duration=shot.scene.duration)
            own = replace(own, background="transparent") if shot.scene.has_alpha else own
        is_used = index in needs.transitions or not shot.transition
        shots.append(Shot(own, shot.transition if is_used else shot.transition and replace(shot.transition, how=None)))
    layers = {name: scene.layers[name] for name in needs.layers}
    return replace(scene, shots=tuple(shots), layers=layers, audio=(), insets=())


@cache
def _blank() -> Stage:
    return STAGE.read(Mapping((), NOWHERE), "the scene", Reading.new())
