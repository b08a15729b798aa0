"""Runs a clip's simulations before its frames are dealt out, so that every worker draws the very same motion.

The results count in the keys of the cache, since another machine may arrive at others.
"""

from __future__ import annotations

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
        warnings = stage.baked.simulation.warnings if stage.baked.simulation else ()
        notes += [f"warning: {one}" for one in warnings]
    return notes
