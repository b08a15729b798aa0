"""Runs a fragment shader over a part of a target."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import moderngl

from vfxrender.effects.assembly import Defines, OwnFile, Step
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.rect import Rect
from vfxrender.gpu.gl.state import Blend, RenderState
from vfxrender.gpu.gl.targets import RenderTarget
from vfxrender.gpu.gl.uniforms import UniformBlock


class ScreenShader:
    """Runs a fragment shader of `shaders/pipeline/passes`. Its input `at` goes from -1 to 1 over the whole target."""

    def __init__(
        self,
        device: Device,
        file: str,
        defines: Defines | None = None,
        steps: Sequence[Step] = (),
        own_file: OwnFile | None = None,
    ) -> None:
        """`steps` are the effects that it runs, and `own_file` is what its `#pragma file` stands for."""
        self._gl = device.state
        self._program = device.programs.get(("passes/screen.vert", f"passes/{file}"), defines or {}, steps, own_file)
        self._triangle = device.ctx.vertex_array(self._program.native, [])

    def draw(
        self,
        target: RenderTarget,
        area: Rect | Iterable[Rect] | None,
        *blocks: UniformBlock,
        blend: Blend | None = None,
        only_drawn: bool = False,
        **own: Any,
    ) -> None:
        """Covers `area`, or all of `target` if it is None. `own` has further uniforms by their GLSL names.

        With `only_drawn` it leaves out the pixels at which the target's depth buffer holds nothing.
        """
        parts = [Rect.whole(target.size)] if area is None else [area] if isinstance(area, Rect) else area
        if not (rects := [rect for rect in parts if not rect.empty]):
            return
        self._program.bind(*blocks, **own)
        state = RenderState(only_drawn, depth_write=False, passes_behind=True, blend=blend)
        for _ in self._gl.each_scissor(target.region(rects[0]), state, rects):
            self._triangle.render(moderngl.TRIANGLES, 3)
