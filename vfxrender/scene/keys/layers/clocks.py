"""Works out each layer's own clock."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from vfxrender.frozen import frozen_with_eq
from vfxrender.scene.keys.layers.layer import Layer
from vfxrender.scene.keys.layers.routes import LayerTree
from vfxrender.values.timeline import Timeline

NUDGE = 1e-9
"""Layers come and go this many seconds early, so that a frame that rounding put just before a time counts as on it."""


@frozen_with_eq
class LayerTimeline(Timeline):
    """This timeline reaches 100% at a layer's `end`, which need not fall on a frame."""

    last: float = 0.0

    @cached_property
    def end(self) -> float:
        return self.last


class LayerClock(NamedTuple):
    """This says when a layer's clock reads 0, as a time of its scene, and how it runs from there."""

    start: float
    timeline: Timeline


def clocks_of(tree: LayerTree, clip: Timeline) -> dict[Layer, LayerClock]:
    """A layer that lasts as long as its parent shares that clock, and so closes its curves in a loop as objects do."""
    clocks: dict[Layer, LayerClock] = {}
    for layer, parent in tree.parents.items():
        start, outer = clocks[parent] if parent else (0.0, clip)
        if not layer.start and layer.end >= outer.duration:
            clocks[layer] = LayerClock(start, outer)
        else:
            last = max(min(layer.end, outer.end) - layer.start, 0)
            clocks[layer] = LayerClock(start + layer.start, LayerTimeline(layer.end - layer.start, clip.fps, last=last))
    return clocks
