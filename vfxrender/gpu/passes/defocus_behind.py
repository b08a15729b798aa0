"""Applies depth of field to what is behind the objects: the backdrop, and the shadows on the floor."""

from __future__ import annotations

import math

from vfxrender.caching import Cache
from vfxrender.gpu.gl.pyramid import BlurPyramid
from vfxrender.gpu.gl.rect import Rect
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import RenderTarget, color_target
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.floor_shadow import FloorShadowPass, floor_shadow_size
from vfxrender.gpu.passes.resources import BackdropColor, FloorShadow
from vfxrender.gpu.records.frame_state import FrameState
from vfxrender.scene.keys.background import Gradient

_TEXELS_TO_A_RADIUS = 6


class DefocusBackdropPass(Pass):
    """Blurs a backdrop that has detail over a disc, as a lens does with what is infinitely far away."""

    reads = (BackdropColor,)
    writes = (BackdropColor,)

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        background = setup.scene.background
        is_smooth = isinstance(background, Gradient) or background in ("studio", "transparent")
        return setup.scene.camera.has_aperture and not is_smooth

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        self.defines, is_hdr = {"DITHERS_BACKDROP": 1}, setup.scene.background == "environment"
        self._shrink = ScreenShader(setup.device, "defocus/backdrop.frag", {"SHRINK": 1})
        self._disc = ScreenShader(setup.device, "defocus/backdrop.frag", {"HDR_BACKDROP": is_hdr})
        self._targets, self._drawn = Cache[list[RenderTarget]](), Cache[BackdropColor]()

    def damage(self, state: FrameState) -> Damage:
        return Damage(elsewhere=state.lens.radius)

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        return (self._drawn.get(self._draw, context[BackdropColor].backdrop, context.state.lens.radius),)

    def _draw(self, sharp: RenderTarget | None, radius: float) -> BackdropColor:
        block = 1 if radius < 3 else max(2, round(radius / _TEXELS_TO_A_RADIUS))
        small, blurred = self._targets.get(self._targets_for, block)
        half_block = 0.5 / small.size[0], 0.5 / small.size[1]
        self._shrink.draw(small, None, source=sharp, radii=half_block, steps=(block, block))
        texels = max(radius / block, 0.5)
        self._disc.draw(blurred, None, source=small, radii=(texels, texels), steps=(0, math.floor(texels + 0.5)))
        return BackdropColor(blurred)

    def _targets_for(self, block: int) -> list[RenderTarget]:
        width, height = (math.ceil(side / block) for side in self.setup.size)
        return [color_target(self.setup.device, (width, height), 4, "f2") for _ in range(2)]


class DefocusFloorPass(Pass):
    """Blurs the floor's shadows, each as far as the floor there is out of focus."""

    reads = (FloorShadow,)
    writes = (FloorShadow,)

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        return setup.scene.camera.has_aperture and FloorShadowPass.is_needed(setup)

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        size = floor_shadow_size(setup)
        self._pyramid, self._target = BlurPyramid(setup.device, size), color_target(setup.device, size)
        self._shader = ScreenShader(setup.device, "defocus/floor.frag", setup.defines)

    def damage(self, state: FrameState) -> Damage:
        # The near floor is blurred over much of the picture.
        return Damage(Rect.whole(self.setup.size), inside=state.contents)

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        state, source = context.state, self._pyramid.of(context[FloorShadow].floor_shadow)
        self._shader.draw(self._target, None, state.floor, state.rays, state.lens, source=source)
        return (FloorShadow(self._target, Rect.whole(self.setup.size)),)
