"""Provides what the occlusion culling of strips reads: the depth of the scene's target, and a coarse copy of its
colour.
"""

from __future__ import annotations

from vfxrender.effects.assembly import Defines
from vfxrender.frozen import frozen
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.rect import Rect
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import RenderTarget, color_target
from vfxrender.gpu.gl.uniforms import UniformBlock

_PIXELS_TO_A_TEXEL = 8


@frozen
class Occlusion(UniformBlock):
    """These are the uniforms of pipeline/growth/occlusion.glsl."""

    drawn_depth: RenderTarget
    color_behind_growth: RenderTarget
    probe_density: float


class Occluders:
    """Follows one target, whose `depth` must be a texture."""

    def __init__(
        self, device: Device, color: RenderTarget, depth: RenderTarget, probe_density: float, defines: Defines
    ) -> None:
        width, height = (-(-side // _PIXELS_TO_A_TEXEL) for side in color.size)
        self._color, self._shader = color, ScreenShader(device, "objects/color_behind_growth.frag", defines)
        self._occlusion = Occlusion(depth, color_target(device, (width, height), smooth=False), probe_density)

    def captured(self, drawn: Rect) -> Occlusion:
        """Call this after the surfaces are drawn, and before what grows on them. `drawn` holds them all."""
        coarse = self._occlusion.color_behind_growth
        self._shader.draw(coarse, None, scene_color=self._color, scene_rect=drawn, scene_size=self._color.size)
        return self._occlusion
