"""How far an object must move up or down to rest on another."""

from __future__ import annotations

from functools import cache, cached_property

import moderngl
import numpy as np

from vfxrender.arrays import Floats
from vfxrender.geometry.mesh import Box, Mesh
from vfxrender.geometry.outline import thinned
from vfxrender.geometry.refine import split_long_edges
from vfxrender.gpu.drawing import Drawer, aside
from vfxrender.gpu.form import Form
from vfxrender.gpu.program import Uniforms
from vfxrender.gpu.stock import Stock
from vfxrender.gpu.targets import begin, depth_target, texture_of
from vfxrender.gpu.view import View
from vfxrender.transforms import facing, moved

_SIDE = 192


class Contact:
    def __init__(self, stock: Stock) -> None:
        self.stock, self.drawer = stock, Drawer(stock)
        self._feet = cache(lambda mesh: thinned(split_long_edges(mesh, mesh.box.size / 24, 20_000), 60_000).positions)

    @cached_property
    def _target(self) -> moderngl.Framebuffer:
        return depth_target(self.stock.device, (_SIDE, _SIDE))

    def lift(self, mesh: Mesh | None, world_from_object: Floats, support: Form, ambient: Uniforms) -> float:
        """For the undeformed `mesh`, or for a point. It is 0 where nothing of the support is above or below it.

        The support is drawn from above, at its full detail, so this is the very surface that the picture shows.
        """
        feet = moved(world_from_object, self._feet(mesh) if mesh else np.zeros((1, 3)))
        box, under = Box.around(feet), support.safe_box
        half = np.maximum(0.51 * box.extent[[0, 2]], 1e-3 * (box.size or under.size))
        top = under.high[1] + 0.01 * under.size
        eye = np.array([box.center[0], top, box.center[2]])
        view = View(eye, facing(np.array([0.0, 1, 0])), tuple(half), False, 0, top - under.low[1] + 0.01 * under.size)
        begin(self._target, clear=True)
        self.drawer.depth([support], view, ambient | aside(view) | {"detail.near": 1e30, "detail.far": 2e30}, bare=True)
        depths = np.frombuffer(texture_of(self._target).read(), "f4").reshape(_SIDE, _SIDE)

        at = (view.local(feet)[:2].T / half + 1) / 2 * _SIDE - 0.5
        low = np.clip(np.floor(at).astype(int), 0, _SIDE - 2)
        around = depths[low[:, 1, None] + [0, 0, 1, 1], low[:, 0, None] + [0, 1, 0, 1]]
        x, y = np.clip(at - low, 0, 1).T
        weights = np.c_[(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y] * (around < 1)
        over = weights.sum(axis=1) > 1e-6
        if not over.any():
            return 0.0
        heights = top - view.far * (weights * around).sum(axis=1)[over] / weights.sum(axis=1)[over]
        return float((heights - feet[over, 1]).max())
