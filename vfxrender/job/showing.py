"""Says which of a sequence's shots and layers show in some of its frames. It errs toward saying that they do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.sequence import ShotSequence, place_of, shots_at
from vfxrender.scene.keys.layers.clocks import NUDGE
from vfxrender.scene.keys.layers.layer import Layer
from vfxrender.scene.keys.layers.routes import LayerTree
from vfxrender.values.timeline import Timeline


class Run(NamedTuple):
    """A run is frames that follow one another, and show one shot or one transition."""

    shots: tuple[int, ...]  # the outgoing one first
    frames: tuple[tuple[int, ...], ...]  # for each of them, counted from its start


def runs_of(scene: ShotSequence, fps: float, numbers: Sequence[int]) -> Iterator[Run]:
    spans, timeline = scene.spans(fps), scene.timeline(fps)
    each = (shots_at(spans, place_of(timeline, number)) for number in numbers)
    for shots, run in groupby(each, lambda shown: tuple(shot for shot, _ in shown)):
        yield Run(shots, tuple(zip(*([frame for _, frame in shown] for shown in run), strict=True)))


def clocks_at(timeline: Timeline, numbers: Sequence[int]) -> Floats:
    return timeline.moments(np.array(numbers) / timeline.rate).times


def layers_in(scene: Scene, timeline: Timeline, numbers: Sequence[int]) -> dict[str, Layer]:
    """Gives the top layers that these frames need. One that is followed counts even while it does not show."""
    clocks = clocks_at(timeline, numbers)

    def shows(layer: Layer) -> bool:
        is_early = (clocks < layer.end - NUDGE / 2) | (layer.end >= timeline.duration)
        return bool((is_early & (clocks >= layer.start - 2 * NUDGE)).any())

    shown = {name: layer for name, layer in scene.layers.items() if shows(layer)}
    return scene.layers if any(layer.follow for layer in LayerTree(shown).parents) else shown
