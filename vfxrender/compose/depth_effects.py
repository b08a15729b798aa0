"""Runs the picture effects of a clip that read depth on each of its shots, before a transition moves or mixes them.

A transition gives only colours, so after it no depth would match the picture.
"""

from __future__ import annotations

from vfxrender.compose.overlay import ClipClock, Overlay
from vfxrender.gpu.frames import DeviceSource, Drawn, Part
from vfxrender.scene.clips.scene import Scene


def count_needing_depth(scene: Scene) -> int:
    """Gives how many of its `post` effects come up to the last that reads depth."""
    return max((number for number, use in enumerate(scene.post, 1) if use.effect.traits.reads_depth), default=0)


class PartWithEffects(DeviceSource):
    """This is a shot or a pane under effects of a clip round it, which keep that clip's time."""

    def __init__(self, part: DeviceSource, clock: ClipClock) -> None:
        super().__init__(part.scene, part.size, part.timeline.fps, str(part.device.index))
        self._part, self._clock, self._effects = part, clock, Overlay(part, clock.effects, keeps_depth=True)

    def parts(self, number: float) -> list[Part]:
        return [Part(self._part, number)]

    def draw(self, number: float) -> Drawn:
        drawn = self._effects.over(self._part.draw(number), self._clock.number)
        self.triangles = self._part.triangles
        return drawn
