"""Sets OpenGL's fixed-function state. Every draw names all of it, so none depends on what the one before left."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

import moderngl

from vfxrender.caching import may_reuse
from vfxrender.gpu.gl.rect import Rect

_CLIP_DISTANCES = (0x3000, 0x3001)
_FRAMEBUFFER_SRGB = 0x8DB9

Blend = tuple[int, int] | tuple[int, int, int, int]
"""A blend mode is the factors of the source and of the destination, and then perhaps two others for the alpha."""
ADD: Blend = (moderngl.ONE, moderngl.ONE)
OVER: Blend = (moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA)  # for premultiplied colours
ERASE: Blend = (moderngl.ZERO, moderngl.ONE_MINUS_SRC_ALPHA)
KEEP: Blend = (moderngl.ZERO, moderngl.ONE)  # in place of a colour mask, which Mesa 22 can ignore


class Region(NamedTuple):
    """A region is the part of a framebuffer that a draw may change."""

    framebuffer: moderngl.Framebuffer
    scissor: Rect
    viewport: Rect


class RenderState(NamedTuple):
    """This says how fragments are tested and written. The default just overwrites the colour."""

    depth_test: bool = False
    depth_write: bool = True
    passes_behind: bool = False  # in place of what is in front of the stored depth, or on it
    blend: Blend | None = None
    keeps_greatest_alpha: bool = False  # in place of blending it
    cull: Literal["front", "back"] | None = None
    polygon_offset: tuple[float, float] = (0, 0)
    clip_distances: bool = False
    srgb: bool = False  # whether the target encodes the linear light that the shader writes


class StateTracker:
    """This is the only code that sets a context's state. It skips what is set already."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._current: tuple[Region, RenderState] | None = None

    def apply(self, region: Region, state: RenderState) -> None:
        if self._current == (region, state) and may_reuse():
            return
        self._current, ctx, framebuffer = (region, state), self._ctx, region.framebuffer
        framebuffer.viewport, framebuffer.scissor = region.viewport.viewport, region.scissor.viewport
        framebuffer.depth_mask = state.depth_write
        framebuffer.use()
        flags = moderngl.DEPTH_TEST * state.depth_test | moderngl.BLEND * bool(state.blend)
        ctx.enable_only(flags | moderngl.CULL_FACE * bool(state.cull))
        if state.depth_test:
            ctx.depth_func = ">" if state.passes_behind else "<="
        if state.blend:
            ctx.blend_func = state.blend  # type: ignore[assignment]  # the stubs lack the form with four
            alpha_equation = moderngl.MAX if state.keeps_greatest_alpha else moderngl.FUNC_ADD
            ctx.blend_equation = moderngl.FUNC_ADD, alpha_equation
        if state.cull:
            ctx.cull_face = state.cull
        ctx.polygon_offset = state.polygon_offset
        switches = dict.fromkeys(_CLIP_DISTANCES, state.clip_distances) | {_FRAMEBUFFER_SRGB: state.srgb}
        for capability, on in switches.items():
            (ctx.enable_direct if on else ctx.disable_direct)(capability)

    def each_scissor(self, region: Region, state: RenderState, scissors: Iterable[Rect]) -> Iterator[None]:
        """Does what `apply` does, and then yields with each of `scissors` set in place of the region's own."""
        self.apply(region, state)
        self._current = None
        for scissor in scissors:
            region.framebuffer.scissor = scissor.viewport
            yield

    @contextmanager
    def mirrored(self) -> Iterator[None]:
        """In this block front faces wind clockwise, as they do in the picture of a left-handed view."""
        self._ctx.front_face = "cw"
        try:
            yield
        finally:
            self._ctx.front_face = "ccw"

    def clear(self, region: Region) -> None:
        """Makes the region transparent black, and infinitely far."""
        self.apply(region, RenderState())
        whole = region.scissor == Rect.whole(region.framebuffer.size)
        region.framebuffer.clear(viewport=None if whole else region.scissor.viewport)
