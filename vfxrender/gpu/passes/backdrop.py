"""Draws the backdrop: a plain colour, or a picture that is kept for as long as it stays the same."""

from __future__ import annotations

from typing import Any

from vfxrender.caching import Cache
from vfxrender.effects.assembly import OwnFile
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import KeptPicture, color_target
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.resources import BackdropColor
from vfxrender.gpu.records.backdrop import Backdrop, GradientBackdrop
from vfxrender.gpu.records.frame_state import FrameState
from vfxrender.gpu.resources.ibl import panorama_pyramid
from vfxrender.scene.keys.background import Gradient, ImageBackground, ShaderBackground, is_plain

_KINDS = {"gradient": 1, "studio": 2, "sky": 3}  # as pipeline/passes/backdrop/gradient.frag numbers them


class BackdropPass(Pass):
    """Draws what is behind everything. A plain or transparent background needs no target."""

    writes = (BackdropColor,)

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        return True

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        scene, background = setup.scene, setup.scene.background
        self._is_plain = is_plain(background)
        has_own_colors = isinstance(background, ImageBackground | ShaderBackground)
        self.defines = {"GRADED": not self._is_plain, "DITHERS_BACKDROP": not (self._is_plain or has_own_colors)}
        self._drawn = Cache[BackdropColor]()
        self._constants: dict[str, Any] = {"seed": scene.seed % 2**32, "resolution": setup.size}
        if not self._is_plain:
            self._target = color_target(setup.device, setup.size, 4, "f2", smooth=False)
            self._shader = self._new_shader()
        if background == "environment" and scene.environment:
            self._constants["panorama"] = panorama_pyramid(setup.device, scene.environment.file)

    def _new_shader(self) -> ScreenShader:
        device, scene, background = self.setup.device, self.setup.scene, self.setup.scene.background
        if isinstance(background, ShaderBackground):
            file = OwnFile(background.shader.text, background.shader.where)
            return ScreenShader(device, "backdrop/shadertoy.frag", own_file=file)
        if isinstance(background, ImageBackground):
            return ScreenShader(device, "backdrop/image.frag")
        if background == "environment" and scene.environment:
            # With an aperture its light stays above white until the lens has spread it, so that lamps become discs.
            return ScreenShader(device, "backdrop/panorama.frag", {"HDR_BACKDROP": scene.camera.has_aperture})
        kind = _KINDS["gradient"] if isinstance(background, Gradient) else _KINDS.get(background, _KINDS["studio"])
        return ScreenShader(device, "backdrop/gradient.frag", {"BACKDROP_KIND": kind})

    def damage(self, state: FrameState) -> Damage:
        return Damage(elsewhere=state.backdrop)

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        backdrop = context.state.backdrop
        if backdrop and not self._is_plain:
            return (self._drawn.get(self._draw, backdrop),)
        color = (*backdrop.backdrop_top, 1) if isinstance(backdrop, GradientBackdrop) else (0, 0, 0, 0)
        return (BackdropColor(backdrop_color=color),)

    def _draw(self, backdrop: Backdrop) -> BackdropColor:
        self._shader.draw(self._target, None, backdrop, **self._constants)
        return BackdropColor(KeptPicture(self.setup.device, self._target.framebuffer))
