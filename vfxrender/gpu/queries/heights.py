"""Finds the height of a deformed surface under given points, from a depth map of it seen from above."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.geometry.mesh import Box
from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.meshes import DEPTH_TESTED, MeshDrawer
from vfxrender.gpu.gl.targets import RenderTarget, depth_target
from vfxrender.gpu.records.draw_item import DrawItem
from vfxrender.gpu.records.view import STAND_IN_CAMERA, View
from vfxrender.transforms import facing

_SIDE = 192


class HeightQuery:
    """Draws a surface at its full detail, so that the heights are those of the very surface that the picture shows."""

    def __init__(self, drawer: MeshDrawer) -> None:
        self._drawer = drawer

    @cached_property
    def _target(self) -> RenderTarget:
        return depth_target(self._drawer.device, (_SIDE, _SIDE))

    def heights(self, surface: DrawItem, points: Floats) -> Floats:
        """Gives the y of the surface's top at each point's x and z, or NaN where there is none of it."""
        box, under = Box.around(points), surface.safe_box
        half = np.maximum(0.51 * box.extent[[0, 2]], 1e-3 * (box.size or under.size))
        top = under.high[1] + 0.01 * under.size
        eye = np.array([box.center[0], top, box.center[2]])
        view = View(eye, facing(np.array([0.0, 1, 0])), tuple(half), False, 0, top - under.low[1] + 0.01 * under.size)
        depths = self._depth_map(surface, view)

        # A bilinear lookup, of only those texels that the surface covers.
        at = (view.local(points)[:2].T / half + 1) / 2 * _SIDE - 0.5
        low = np.clip(np.floor(at).astype(int), 0, _SIDE - 2)
        around = depths[low[:, 1, None] + [0, 0, 1, 1], low[:, 0, None] + [0, 1, 0, 1]]
        x, y = np.clip(at - low, 0, 1).T
        weights = np.c_[(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y] * (around < 1)
        covered = weights.sum(axis=1)
        return top - view.far * (weights * around).sum(axis=1) / np.where(covered > 1e-6, covered, np.nan)

    def _depth_map(self, surface: DrawItem, view: View) -> Floats:
        self._target.clear()
        if surface.tessellation:
            surface = replace(surface, tessellation=replace(surface.tessellation, near=1e30, far=2e30))
        context = DrawContext(self._target.region(), view, STAND_IN_CAMERA)
        for batch in surface.batches if surface.is_seen_from(view) else ():
            self._drawer.depth(surface, batch, context, DEPTH_TESTED, holes=False)
        return np.frombuffer(self._target.texture.read(), "f4").reshape(_SIDE, _SIDE)
