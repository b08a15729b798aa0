"""Draws the backdrop: a colour, a gradient, or a picture that is kept for as long as it stays the same."""

from __future__ import annotations

from typing import Any

import numpy as np

from vfxrender.caching import Cache, may_reuse
from vfxrender.color import srgb_from_linear
from vfxrender.effects.assembly import OwnFile
from vfxrender.gpu.gl.rect import Rect
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import KeptPicture, color_target
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.resources import BackdropColor
from vfxrender.gpu.records.backdrop import Backdrop, GradientBackdrop, SkyBackdrop
from vfxrender.gpu.records.frame_state import FrameState
from vfxrender.gpu.resources.ibl import panorama_pyramid
from vfxrender.scene.keys.background import ImageBackground, ShaderBackground, is_plain


class BackdropPass(Pass):
    """Draws what is behind everything. A colour or a gradient needs no target, since compositing works it out."""

    writes = (BackdropColor,)

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        return True

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        scene, background = setup.scene, setup.scene.background
        self._is_plain, self._shader = is_plain(background), self._new_shader()
        has_own_colors = isinstance(background, ImageBackground | ShaderBackground)
        self.defines = {
            "BACKDROP_PICTURE": self._shader is not None,
            "GRADIENT": not (self._is_plain or self._shader),
            "STUDIO": background == "studio",
            "DITHERS_BACKDROP": not (self._is_plain or has_own_colors),
        }
        self._drawn = Cache[BackdropColor]()
        self._constants: dict[str, Any] = {"seed": scene.seed % 2**32, "resolution": setup.size}
        if self._shader:
            has_codes = isinstance(background, ShaderBackground)
            dtype = "f1" if has_codes else "f2"
            self._target = color_target(setup.device, setup.size, 4, dtype, smooth=False, srgb=has_codes)
        if background == "sky":
            self._low_sky = ScreenShader(setup.device, "backdrop/sky.frag", {"UNDER_HORIZON": 1})
        if background == "environment" and scene.environment:
            self._constants["panorama"] = panorama_pyramid(setup.device, scene.environment.file)

    def _new_shader(self) -> ScreenShader | None:
        device, scene, background = self.setup.device, self.setup.scene, self.setup.scene.background
        if isinstance(background, ShaderBackground):
            file = OwnFile(background.shader.text, background.shader.where)
            return ScreenShader(device, "backdrop/shadertoy.frag", own_file=file)
        if isinstance(background, ImageBackground):
            return ScreenShader(device, "backdrop/image.frag")
        if background == "environment" and scene.environment:
            # With an aperture its light stays above white until the lens has spread it, so that lamps become discs.
            return ScreenShader(device, "backdrop/panorama.frag", {"HDR_BACKDROP": scene.camera.has_aperture})
        if background == "sky":
            has_stars = self.setup.clip.setting.lights.preset.sky.stars > 0
            return ScreenShader(device, "backdrop/sky.frag", {"STARS": has_stars})
        return None

    def damage(self, state: FrameState) -> Damage:
        return Damage(elsewhere=state.backdrop)

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        backdrop = context.state.backdrop
        if backdrop and self._shader:
            return (self._drawn.get(self._draw, backdrop),)
        if not isinstance(backdrop, GradientBackdrop):
            return (BackdropColor(backdrop_color=(0, 0, 0, 0)),)
        if self._is_plain:
            return (BackdropColor(backdrop_color=(*backdrop.backdrop_top, 1)),)
        ends = np.array([backdrop.backdrop_top, backdrop.backdrop_bottom])
        return (BackdropColor(gradient_codes=srgb_from_linear(ends)),)

    def _draw(self, backdrop: Backdrop) -> BackdropColor:
        assert self._shader is not None
        area = Rect.whole(self.setup.size)
        if isinstance(backdrop, SkyBackdrop) and may_reuse():
            self._low_sky.draw(self._target, low := backdrop.under_horizon(self.setup.size), backdrop)
            area = area._replace(y0=low.y1)
        self._shader.draw(self._target, area, backdrop, **self._constants)
        return BackdropColor(KeptPicture(self.setup.device, self._target.framebuffer))
