"""Captures what glass reads in order to refract: the picture behind it, and a guide to its own far side."""

from __future__ import annotations

from dataclasses import replace

import moderngl

from vfxrender.caching import may_reuse
from vfxrender.effects.assembly import Defines
from vfxrender.frozen import frozen
from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.meshes import DEPTH_TESTED
from vfxrender.gpu.draw.peeling import PeeledLayer
from vfxrender.gpu.gl.pyramid import BlurPyramid
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import RenderTarget, color_target, depth_target
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import PassContext, PassSetup
from vfxrender.gpu.passes.composite import BARE_FLOOR, Compositor
from vfxrender.gpu.passes.resources import SceneColor

_UNSHADOWED: Defines = {"SHADOW_MAPS": 0}  # the floor has its shadows already
# The far side goes into the colour channels, and the alpha keeps the distance of what is opaque.
_FAR_SIDE = DEPTH_TESTED._replace(cull="front", blend=(moderngl.ONE, moderngl.ZERO, moderngl.ZERO, moderngl.ONE))


@frozen
class GlassInputs(UniformBlock):
    """These are the textures of pipeline/surface/glass.glsl."""

    color_behind: RenderTarget  # linear and premultiplied, with blurred mip levels
    glass_guide: RenderTarget


class ColorBehind:
    """The transparent pass asks this before each layer that has glass, so that glass shows the layers behind it too."""

    def __init__(self, setup: PassSetup) -> None:
        device, scene = setup.device, setup.scene
        self._drawer, self._pyramid = setup.drawer, BlurPyramid(device, setup.size)
        # On a transparent background the floor's shadow and reflection are laid under the glass later, and only then.
        self._compositor = Compositor(setup, _UNSHADOWED)
        self._bare = None if scene.ground and scene.ground.color else Compositor(setup, _UNSHADOWED | BARE_FLOOR)
        self._size, self._keeps = setup.size, not setup.accumulates
        self._stale = Tiles.whole(setup.size)  # where the picture has changed since it was last captured
        texture = color_target(device, setup.size, 4, "f4").texture
        self._guide_depth = depth_target(device, setup.size)
        self._guide = RenderTarget(device, device.ctx.framebuffer(texture, self._guide_depth.texture))
        self._msaa = {"MSAA_SAMPLES": setup.quality.msaa_samples}
        self._begin_guide = ScreenShader(device, "objects/glass_guide.frag", dict(self._msaa))

    def note_changes(self, context: PassContext) -> None:
        """Call this for every sample, even one without glass. Glass can show any part of the picture."""
        self._stale |= context.dirty if self._keeps else Tiles.whole(self._size)

    def capture(self, layer: PeeledLayer, context: PassContext, surfaces: DrawContext, *, again: bool) -> GlassInputs:
        """`again` says that it has run for this sample already, so that only the objects can have changed."""
        state = context.state
        compositor = self._bare if self._bare and state.backdrop is None else self._compositor
        scene, area = context[SceneColor], surfaces.region.scissor
        changed = Tiles.of(self._size, [area]) & state.tiles if again else self._stale
        changed, self._stale = changed if may_reuse() else Tiles.whole(self._size), state.tiles
        compositor.draw(self._pyramid.target, changed, context, 1, None)
        self._pyramid.build(changed.bounds)

        self._guide_depth.clear()
        buffer, stale = scene.scene_color.framebuffer.depth_attachment, area if again else state.coverage
        self._begin_guide.draw(self._guide, stale, depth_buffer=buffer, view_depth=state.view.depth_terms)
        into = replace(surfaces, region=self._guide.region(area), inputs=(layer.peel,))
        for item, batch, side, _ in layer.faces:
            if batch and side == "front" and batch.material.is_volume:
                self._drawer.draw(item, batch, "surface/far_side.frag", into, _FAR_SIDE, dict(self._msaa))
        return GlassInputs(self._pyramid.target, self._guide)
