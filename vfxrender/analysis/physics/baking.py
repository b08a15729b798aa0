"""Runs a stage's simulation unless it has been run. Only then is the engine imported."""

from __future__ import annotations

from vfxrender.scene.clips.stage import Stage
from vfxrender.world.placement import Shaper


def bake(scene: Stage, shaper: Shaper) -> None:
    """Leaves the result in `scene.baked`. `shaper` works on the scene's continuous timeline."""
    if scene.awaits_simulation:
        from vfxrender.analysis.physics.simulation import simulated

        scene.baked.simulation = simulated(scene, shaper)
