"""Finds which object each pixel of the camera's picture shows, by drawing numbers in place of colours."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.gpu.draw.context import DrawContext, RasterUniforms
from vfxrender.gpu.draw.meshes import DEPTH_TESTED, MeshDrawer
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.gl.targets import RenderTarget
from vfxrender.gpu.records.draw_item import DrawItem
from vfxrender.gpu.records.frame_state import NO_FLOOR, FrameState

_SOLID, _FAINT = 0.75, 0.02  # the opacities from which a surface hides what is behind it, and from which it shows


class Identities(NamedTuple):
    """These are two pictures, with the top row first."""

    numbers: Ints  # 0 where there is nothing
    depths: Floats  # as a depth buffer has them, and infinite where there is nothing


class IdentityQuery:
    """Draws with the objects' own effects and holes, so that it finds the very surfaces that the picture shows."""

    def __init__(self, drawer: MeshDrawer, size: Size) -> None:
        ctx = drawer.device.ctx
        self._drawer = drawer
        self._target = RenderTarget(
            drawer.device, ctx.framebuffer(ctx.texture(size, 2, dtype="f4"), ctx.depth_renderbuffer(size))
        )

    def of(self, state: FrameState, items: Iterable[tuple[int, DrawItem]], *, solid: bool) -> Identities:
        """Each item comes with a number from 1. With `solid`, what can be seen through is left out."""
        self._target.clear()
        raster = RasterUniforms(through_camera=True, clip_below=state.clip_below)
        context = DrawContext(self._target.region(), state.view, state.camera, raster)
        clips = {"CLIPS": 1} if state.clip_below != NO_FLOOR else {}
        for number, item in items:
            for batch in (one for one in item.batches if not (solid and one.material.transmits)):
                material = batch.material
                defines = clips | (material.defines if material.may_be_translucent else {})
                how = DEPTH_TESTED._replace(cull="back" if material.culls_back_faces else None)
                uniforms: dict[str, Any] = {"object_number": number, "least_opacity": _SOLID if solid else _FAINT}
                self._drawer.draw(item, batch, "surface/identity.frag", context, how, defines, **uniforms)
        found = np.frombuffer(self._target.texture.read(), "f4").reshape(*self._target.size[::-1], 2)[::-1]
        numbers = found[..., 0].astype(np.int32)
        return Identities(numbers, np.where(numbers > 0, found[..., 1], np.inf))
