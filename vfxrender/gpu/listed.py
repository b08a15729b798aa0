"""The bounding spheres, now and in the recent past, of the objects that an effect's parameters list."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.gpu.program import Uniforms
from vfxrender.gpu.shape import Shape
from vfxrender.gpu.stock import Stock
from vfxrender.scene.frame import Frame, span
from vfxrender.values.timeline import Timeline

PAST_SAMPLES = 20


class Listed:
    def __init__(self, stock: Stock, timeline: Timeline, sphere_at: Callable[[str, float], Floats]) -> None:
        self.stock, self.timeline = stock, timeline
        self._sphere_at = lru_cache(4096)(sphere_at)

    def uniforms(self, shape: Shape, frame: Frame, moving_only: bool) -> Uniforms:
        """With `moving_only`, lists stay empty unless their effect deforms: their objects may rest on this one."""
        uniforms: Uniforms = {}
        rows: list[Floats] = []
        for number, use in enumerate(shape.item.effects):
            for name, param in use.effect.params.items():
                if param.type != "objects":
                    continue
                names = (use.values[name] or ()) if use.effect.moves or not moving_only else ()
                seconds = span(use.values[param.history], self.timeline).max() if param.history and names else 0
                times, spacing = self._past(frame.time, float(seconds))
                members = {"count": len(names), "row": len(rows), "samples": 1 + len(times), "spacing": spacing}
                members["first_age"] = frame.time - times[0] if times else 0
                uniforms |= {f"fx{number}_params.{use.effect.members[name]}.{key}": v for key, v in members.items()}
                rows += [_row([self._sphere_at(other.text, time) for time in (frame.time, *times)]) for other in names]
        if not rows:
            return uniforms | {"listed_spheres": self.stock.textures.blank}
        table = self.stock.device.ctx.texture((len(rows[0]), len(rows)), 4, np.array(rows, "f4"), dtype="f4")
        return uniforms | {"listed_spheres": table}

    def _past(self, now: float, seconds: float) -> tuple[list[float], float]:
        """Fixed times, so that a trail does not crawl from frame to frame and each is worked out once."""
        if seconds <= 0:
            return [], 0.0
        spacing = seconds / (PAST_SAMPLES - 1)
        if self.timeline.loop != "false":
            spacing = self.timeline.end / max(1, math.floor(self.timeline.end / spacing))
        latest = math.floor(now / spacing + 1e-9)
        return [(latest - back) * spacing for back in range(PAST_SAMPLES)], spacing


def _row(spheres: list[Floats]) -> Floats:
    row = np.zeros((PAST_SAMPLES + 2, 4))
    samples = row[1 : 1 + len(spheres)] = np.array(spheres)
    center = (samples[:, :3].min(axis=0) + samples[:, :3].max(axis=0)) / 2
    row[0] = *center, (np.linalg.norm(samples[:, :3] - center, axis=1) + samples[:, 3]).max()
    return row
