"""Runs effects on the whole picture. `PictureEffects` does that for any picture, and `PostPass` for a scene's."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from vfxrender.effects.assembly import Defines, Step
from vfxrender.effects.use import Use
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.pyramid import BlurPyramid
from vfxrender.gpu.gl.rect import Rect, Size
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import RenderTarget, color_target
from vfxrender.gpu.gl.textures import Textures
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup, Resource
from vfxrender.gpu.passes.resources import Depth, Picture
from vfxrender.gpu.queries.uniforms import clock_at, effect_params
from vfxrender.gpu.records.frame_state import FrameState
from vfxrender.gpu.records.view import STAND_IN_CAMERA, Camera
from vfxrender.values.instant import Instant


class PictureEffects:
    """Runs a list of effects whose space is `picture`. Each reads what the one before it wrote."""

    def __init__(
        self, device: Device, uses: Sequence[Use], size: Size, seed: int, *, opaque: bool, has_depth: bool = False
    ) -> None:
        """An `opaque` picture stays so whatever alpha the hooks return, so that every format shows the same."""
        self._uses, self._size, self._seed, self._textures = uses, size, seed % 2**32, Textures(device)
        defines: Defines = {"OPAQUE": opaque, "HAS_DEPTH": has_depth}
        self._shaders = [
            ScreenShader(device, "picture/post.frag", defines, [Step(0, use.effect, frozenset({"picture"}))])
            for use in uses
        ]
        # Straight alpha divides by the alpha, which would magnify the rounding of half floats.
        self._targets = [color_target(device, size, 4, "f2" if opaque else "f4") for _ in uses[:2]]
        self._pyramid = BlurPyramid(device, size) if any(use.effect.traits.blurs for use in uses) else None

    def draw(
        self, picture: RenderTarget, frame: Instant, camera: Camera | None = None, depth: RenderTarget | None = None
    ) -> RenderTarget:
        """Gives `picture`, which is linear and premultiplied, after the effects. It is itself left as it was."""
        camera = camera or replace(STAND_IN_CAMERA, resolution=self._size)
        for number, (use, shader) in enumerate(zip(self._uses, self._shaders, strict=True)):
            if self._pyramid and use.effect.traits.blurs:
                picture = self._pyramid.of(picture)
            target, blocks = self._targets[number % 2], (effect_params(0, use, frame, self._textures), clock_at(frame))
            shader.draw(target, None, *blocks, camera, seed=self._seed, picture_so_far=picture, picture_depth=depth)
            picture = target
        return picture


class PostPass(Pass):
    """Runs the scene's `post` effects once a frame, on the average of its samples."""

    reads = (Picture, Depth)
    writes = (Picture,)
    per_sample = False

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        return bool(setup.scene.post)

    @classmethod
    def reads_in(cls, setup: PassSetup) -> tuple[Resource, ...]:
        return cls.reads if any(use.effect.traits.reads_depth for use in setup.scene.post) else (Picture,)

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        scene, has_depth = setup.scene, Depth in self.reads_in(setup)
        opaque = not scene.has_alpha
        self._effects = PictureEffects(
            setup.device, scene.post, setup.size, scene.seed, opaque=opaque, has_depth=has_depth
        )

    def damage(self, state: FrameState) -> Damage:
        return Damage(Rect.whole(self.setup.size))  # a hook may read any pixel, and the clock

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        state, depth = context.state, context[Depth].depth if Depth in context.inputs else None
        return (Picture(self._effects.draw(context[Picture].picture, state.frame, state.camera, depth)),)
