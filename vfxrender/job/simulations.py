"""Runs a clip's simulations before its frames are dealt out, so that every worker draws the very same motion."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.stage import Stage

if TYPE_CHECKING:
    from vfxrender.gpu.gl.device import Device


def simulate_ahead(scene: Scene, device: Device) -> list[str]:
    """Leaves each result in its stage, and gives the warnings of them all."""
    notes = []
    for stage in (part for part in scene.walk() if isinstance(part, Stage)):
        if stage.awaits_simulation:
            from vfxrender.gpu.evaluate.clip_facts import bake_on

            bake_on(device, stage)
        warnings = stage.baked.simulation.warnings if stage.baked.simulation else ()
        notes += [f"warning: {one}" for one in warnings]
    return notes
