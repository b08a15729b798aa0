"""Applies depth of field to the objects.

They are blurred as a layer of their own, before they are laid over the floor and the backdrop. So a sharp object keeps
a clean edge against a blurred backdrop, and a blurred one shows what is really behind it. `defocus_behind.py` blurs
the rest.
"""

from __future__ import annotations

import math
from typing import Any

import moderngl
import numpy as np

from vfxrender.arrays import Floats
from vfxrender.effects.assembly import Defines
from vfxrender.frozen import frozen
from vfxrender.gpu.gl.rect import Rect, Size
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import RenderTarget, color_target
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.resources import Depth, Overbright, SceneColor
from vfxrender.gpu.records.frame_state import FrameState

_MOST_BLOCKS = 19  # to the radius of the widest blur, which `_taps` must span; this bounds the cost at any aperture
_TILE = 8  # as in pipeline/passes/defocus/grid.glsl


def _taps() -> Floats:
    """Gives a quarter of a disc of texels, from the middle outward: all the near ones, and one in four farther out."""
    x, y = np.mgrid[1:21, 0:21].reshape(2, -1)
    length = np.hypot(x, y)
    sparse = length > 8.5
    table = np.c_[x, y, length, np.where(sparse, 4, 1)][(length < 20) & ~(sparse & ((x | y) % 2 == 1))]
    return table[np.argsort(table[:, 2], kind="stable")]


_TAPS = _taps()


@frozen
class _Grid(UniformBlock):
    """These are the uniforms of pipeline/passes/defocus/grid.glsl."""

    block: int
    pixel_rect: Rect
    block_rect: Rect
    taps: Floats


class DepthOfFieldPass(Pass):
    """Replaces `SceneColor` with the objects as the lens shows them. Its shaders explain each step."""

    reads = (SceneColor, Overbright, Depth)
    writes = (SceneColor, Overbright)

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        return setup.scene.camera.has_aperture and bool(setup.clip.renderables)

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        device, size = setup.device, setup.size
        self.defines = {"MSAA_SAMPLES": 0, "SCENE_ENCODED": 0}
        # A block is two pixels or more. With larger ones, only a corner of these targets is used.
        halved = math.ceil(size[0] / 2), math.ceil(size[1] / 2)
        tiled = math.ceil(halved[0] / _TILE), math.ceil(halved[1] / _TILE)
        self._pixels, self._blocks, self._coarse = self._pair(size, 1), self._pair(halved, 1), self._pair(halved, 4)
        self._tiles, self._reaches = (color_target(device, tiled, 2, "f2") for _ in range(2))
        glows = Overbright in setup.read_later
        self._result = self._pair(size, 4) if glows else color_target(device, size, 4, "f2")

        def shader(step: str, defines: Defines) -> ScreenShader:
            return ScreenShader(device, f"defocus/{step}.frag", defines | {"TAPS": len(_TAPS)})

        self._prepare, self._average = shader("prepare", setup.defines), shader("blocks", setup.defines)
        self._measure, self._spread = shader("tiles", {}), shader("tiles", {"SPREAD": 1})
        self._gather, self._finish = shader("coarse", {}), shader("fine", setup.defines | {"GLOWS": glows})

    def _pair(self, size: Size, components: int) -> RenderTarget:
        """Gives a target with a colour, and a second texture of that many components."""
        ctx = self.setup.device.ctx
        textures: list[moderngl.Texture] = [ctx.texture(size, count, dtype="f2") for count in (4, components)]
        return RenderTarget(self.setup.device, ctx.framebuffer(textures))

    def damage(self, state: FrameState) -> Damage:
        return Damage(self._grid(state).pixel_rect, inside=state.contents)

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        lens, grid, scene = context.state.lens, self._grid(context.state), context[SceneColor]
        pixels, blocks, light = grid.pixel_rect, grid.block_rect, context[Overbright]
        if not pixels.empty:
            tiles = blocks.scaled(1 / _TILE, 1 / _TILE, self._tiles.size)
            names = "pixel_colors", "pixel_cocs", "block_colors", "block_cocs", "block_fronts", "block_wholes"
            pairs = (target.framebuffer.color_attachments for target in (self._pixels, self._blocks, self._coarse))
            made: dict[str, Any] = dict(zip(names, (texture for pair in pairs for texture in pair), strict=True))
            self._prepare.draw(self._pixels, pixels, grid, lens, scene, context[Depth])
            self._average.draw(self._blocks, blocks, grid, scene, light, **made)
            self._measure.draw(self._tiles, tiles, grid, source=made["block_cocs"])
            self._spread.draw(self._reaches, tiles, grid, source=self._tiles)
            self._gather.draw(self._coarse, blocks, grid, tile_reaches=self._reaches, **made)
            self._finish.draw(self._result, pixels, grid, scene, light, tile_reaches=self._reaches, **made)
        textures = self._result.framebuffer.color_attachments[1:]
        glow = [Overbright(one) for one in textures if isinstance(one, moderngl.Texture)]
        return SceneColor(self._result, pixels, Tiles.of(self.setup.size, [pixels])), *glow

    def _grid(self, state: FrameState) -> _Grid:
        block = max(2, math.ceil(state.lens.widest / _MOST_BLOCKS))
        reach = max(state.lens.blur_at(state.view.near), state.lens.blur_at(state.view.far))
        blurred = state.coverage.padded(math.ceil(reach) + 3 * block, self.setup.size)
        pixels = Tiles.of(self.setup.size, [blurred]).bounds  # compositing reads whole tiles
        return _Grid(block, pixels, pixels.scaled(1 / block, 1 / block, self._blocks.size), _TAPS)
