"""Runs a clip's simulations before its frames are dealt out, so that every worker draws the very same motion.

The results count in the keys of the cache, since another machine may arrive at others.
"""

from __future__ import annotations

from vfxrender.errors import Problem, quoted
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.stage import Stage


def simulate_ahead(scene: Scene, device: str) -> list[str]:
    """Leaves each result in its stage, and gives the warnings of them all."""
    notes = []
    for stage in (part for part in scene.walk() if isinstance(part, Stage)):
        if stage.awaits_simulation:
            from vfxrender.gpu.evaluate.clip_facts import bake_on
            from vfxrender.gpu.gl.device import open_device

            bake_on(open_device(device), stage)
        unhit = stage.baked.simulation.unhit if stage.baked.simulation else ()
        notes += [f"warning: {_never_hit(stage, name)}" for name in unhit]
    return notes


def _never_hit(stage: Stage, name: str) -> Problem:
    keys = stage.objects[name].shatter
    assert keys is not None
    advice = "aim at it, hit it faster, or give at a time"
    return Problem(f"nothing hits {quoted(name)} hard enough to break it; {advice}", keys.where)
