"""Computes screen-space ambient occlusion (SSAO), and the shadows on opaque surfaces, from a small depth pre-pass.

Shadows on opaque surfaces come from this pass, at a low resolution, because llvmpipe shades small triangles several
times a pixel.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.caching import may_reuse
from vfxrender.effects.assembly import Defines
from vfxrender.frozen import frozen
from vfxrender.gpu.draw.back_faces import BackFaceTest, Tested
from vfxrender.gpu.gl.rect import Rect, reduced
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import RenderTarget, color_target, depth_target
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.resources import ShadowMaps, ShownBacks, Ssao
from vfxrender.gpu.quality import CROWD
from vfxrender.gpu.records.frame_state import FrameState, Vector

_FEWEST_ROWS = 180
_GROUND_ROWS = 120


@frozen
class _SsaoUniforms(UniformBlock):
    """These are the uniforms of pipeline/passes/objects/ssao.frag."""

    depth_picture: RenderTarget
    view_depth: Vector
    window: Floats
    texel_size: Floats
    half_view: Vector
    world_from_view: Floats
    reaches: Vector
    sample_noise_offset: float


class SsaoPass(Pass):
    """Draws depth, gathers occlusion and shadows from it, and blurs their noise away."""

    reads = (ShadowMaps,)
    writes = (Ssao, ShownBacks)

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        return setup.scene.shadows and any(material.is_lit for material in setup.clip.materials)

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        device, quality = setup.device, setup.quality
        self.defines = {"SSAO": 1}
        rows = quality.ssao_rows
        if quality.samples == 1 and any(one.roles("growth") for one in setup.clip.renderables):
            # Grass hides most of its ground and finds its own shadows, so a much smaller target is enough.
            is_all_grass = all(one.roles("growth") for one in setup.clip.renderables)
            rows = min(rows, _GROUND_ROWS if is_all_grass else max(setup.size[1] // 4, _FEWEST_ROWS))
        elif quality.samples == 1 and not _has_many_edges(setup):
            rows = min(rows * 4 // 5, max(setup.size[1] * 2 // 3, _FEWEST_ROWS))
        self._small = reduced(setup.size, rows, step=0.5)
        self._scale = self._small[0] / setup.size[0], self._small[1] / setup.size[1]
        self._depth = depth_target(device, self._small)
        self._noisy = color_target(device, self._small, 4, "f2", smooth=False)
        words = 1 if setup.clip.light_defines.get("LIGHTS", 0) in (0, 1) else 2  # see pipeline/ssao_texel.glsl
        self._blurred = color_target(device, self._small, words, "u4", smooth=False)
        self._only_drawn = None
        if device.profile.reads_tested_depth and may_reuse():
            pairs = ((one.texture, self._depth.texture) for one in (self._noisy, self._blurred))
            self._only_drawn = [RenderTarget(device, device.ctx.framebuffer(*pair)) for pair in pairs]
        own: Defines = {
            "SSAO_TAPS": quality.ssao_taps,
            "SEARCH_TAPS": quality.pcss_search_taps,
            "FILTER_TAPS": quality.pcss_filter_taps,
            "ORTHOGRAPHIC": setup.scene.camera.projection == "orthographic",
        }
        self._gather = ScreenShader(device, "objects/ssao.frag", setup.clip.light_defines | setup.defines | own)
        self._back_faces = BackFaceTest(setup.drawer, setup.size)
        self._blur = ScreenShader(device, "objects/ssao_blur.frag")

    def damage(self, state: FrameState) -> Damage:
        return Damage()  # it shows only on the objects

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        backs = ShownBacks({})
        if not (tiles := context.state.surface_tiles).empty:
            rect = tiles.bounds.scaled(*self._scale, self._small)
            backs = self._draw_depth(context, rect)
            self._draw(context, rect, tiles.scaled(*self._scale, self._small))
        return Ssao(self._blurred, (*self._scale, 1 / self._small[0], 1 / self._small[1])), backs

    def _draw_depth(self, context: PassContext, rect: Rect) -> ShownBacks:
        self._depth.clear(rect)
        state, into, tested = context.state, context.through_camera(self._depth.region(rect), {}), list[Tested]()
        for item in (one for one in state.visible if one.is_body and not one.renderable.effects.projects):
            own = self._back_faces.to_test(item, state)
            tested += [(item, batch) for batch in own]
            if rest := tuple(batch for batch in item.batches if not any(batch is one for one in own)):
                self.setup.drawer.depth_of_bodies([replace(item, batches=rest) if own else item], into)
        shown = self._back_faces.draw_depth(tested, into)
        return ShownBacks({(item, batch.faces): runs for (item, batch), runs in zip(tested, shown, strict=True)})

    def _draw(self, context: PassContext, rect: Rect, parts: list[Rect]) -> None:
        state, view, clip, texel = context.state, context.state.view, self.setup.clip, 1 / np.array(self._small)
        own = _SsaoUniforms(
            depth_picture=self._depth,
            view_depth=view.depth_terms,
            window=np.add(rect, [0.5, 0.5, -0.5, -0.5]) * np.tile(texel, 2),
            texel_size=texel,
            half_view=view.half,
            world_from_view=np.c_[view.axes.T, view.eye],
            reaches=(0.14 * clip.subject_size, clip.focus),
            sample_noise_offset=context.noise_offset,
        )
        noisy, blurred = self._only_drawn or (self._noisy, self._blurred)
        if skips := self._only_drawn is not None:
            self._noisy.clear()
            self._blurred.clear()
        self._gather.draw(noisy, parts, own, state.lighting, *context.inputs.values(), only_drawn=skips)
        self._blur.draw(blurred, parts, own, source=self._noisy, only_drawn=skips)


def _has_many_edges(setup: PassSetup) -> bool:
    """Text and crowds have. A smaller target would blur the shadows on their narrow faces."""
    lit = [one.item for one in setup.clip.renderables if any(material.is_lit for material in one.materials.values())]
    things = sum(item.pieces.count if item.pieces else 1 for item in lit)
    return things > CROWD or any(item.mesh and item.mesh.lettering for item in lit)
