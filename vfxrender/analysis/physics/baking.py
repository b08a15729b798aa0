"""Runs a stage's simulation, unless it has been run for this stage or for an equal one that is still alive.

The preview reads its scene again after every edit, and variants and rows often differ only in what lies round the
objects. The engine is imported only if it has to run.
"""

from __future__ import annotations

from dataclasses import fields

from vfxrender.caching import Shared
from vfxrender.scene.clips.stage import Stage
from vfxrender.world.flights import Simulation
from vfxrender.world.placement import Shaper

_MOVES_NO_BODY = {
    *("size", "fps", "quality", "background", "motion_blur", "post", "layers", "captions", "subtitles", "insets"),
    *("camera", "lights", "shadows", "exposure", "bloom", "fog", "environment", "baked"),
}
"""Any other field of a stage is taken to matter, so that a new one cannot be forgotten."""

_RESULTS = Shared[Simulation]()


def bake(scene: Stage, shaper: Shaper) -> None:
    """Leaves the result in `scene.baked`. `shaper` works on the scene's continuous timeline."""
    if not scene.awaits_simulation:
        return

    def run() -> Simulation:
        from vfxrender.analysis.physics.simulation import simulated

        return simulated(scene, shaper)

    # Shards hold their object's materials, and a video or an inset in those belongs to one reading of a scene.
    scene.baked.simulation = run() if shaper.has_live_pictures else _RESULTS.get(_key(scene), run)


def _key(scene: Stage) -> str:
    from vfxrender.scene.clips.digests import NOT_SHOWN, digest

    left_out = NOT_SHOWN | _MOVES_NO_BODY
    return digest(*(getattr(scene, one.name) for one in fields(scene) if one.name not in left_out))
