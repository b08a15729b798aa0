"""Checks what concerns a scene's layers together, and their animations at every frame."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from graphlib import CycleError, TopologicalSorter

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.checks.motion import bad_tracks
from vfxrender.errors import quoted
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.layers.clocks import clocks_of
from vfxrender.scene.keys.layers.layer import Layer
from vfxrender.scene.keys.layers.routes import LayerTree
from vfxrender.values.reading import Reading
from vfxrender.values.timeline import Moments, Timeline

_CHUNK = 16_384  # frames at a time


def check_layers(scene: Scene, timelines: list[Timeline], reading: Reading) -> None:
    tree = LayerTree(scene.layers)
    if reading.log.trusts(scene.where, "layers"):
        _check_followers(tree, reading)
    for layer, name in tree.names.items():
        if layer.behind and not isinstance(scene, Stage):
            message = f"nothing can be behind shots or panes, so put the layer {quoted(name)} in each of them"
            reading.log.refuse(message, layer.where)
        for member_name, member in layer.members.items():
            if member.follow or member.at.curve or member.at.constant.tolist() != [0, 0.5, 0, 0.5]:
                message = f"{quoted(name)} lays out {quoted(member_name)}, so that takes no at or follow"
                reading.log.refuse(f"{message}; use gap, align and padding", member.at.where)
    for timeline in timelines:
        for layer, (start, own) in clocks_of(tree, timeline).items():
            tracks = reading.inventory.on_other_clocks.get(layer.where, [])
            bad_tracks(tracks, partial(_chunks, timeline, start, own), reading)


def _check_followers(tree: LayerTree, reading: Reading) -> None:
    needs: dict[Layer, list[Layer]] = {layer: [parent] if parent else [] for layer, parent in tree.parents.items()}
    for layer in (one for one in tree.names if one.follow):
        with reading.log.noting(layer.where):
            followed, part = tree.followed(layer)
            needs[layer].append(followed)
            if layer not in tree.lineage(followed):  # which would be a circle
                followed.content.check_route(part)
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        names, culprit = " -> ".join(tree.names[one] for one in circle), next(one for one in circle if one.follow)
        reading.log.refuse(f"follow closes a circle: {names}; remove one of these links", culprit.where)


def _chunks(clip: Timeline, start: float, own: Timeline) -> Iterator[tuple[Floats, Moments]]:
    """Gives the frames at which a layer shows, as times of the clip and as what the layer's animations see."""
    for first in range(0, clip.frames, _CHUNK):
        times = np.arange(first, min(first + _CHUNK, clip.frames)) * clip.time_of(1)
        clocks = clip.moments(times).times - start
        shows = (clocks > -1e-9) & (clocks < own.duration)
        yield times[shows], own.moments(clocks[shows])
