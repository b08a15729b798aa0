"""Makes the floor mirror, by drawing the objects again from a camera under it, and blurring them by its roughness."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from vfxrender.effects.assembly import Defines
from vfxrender.gpu.gl.pyramid import BlurPyramid
from vfxrender.gpu.gl.rect import EMPTY, Rect
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import color_target
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.chaining import defines_for, make_passes, needed_passes, run_passes
from vfxrender.gpu.passes.depth import DepthPass
from vfxrender.gpu.passes.floor_shadow import fades_at_edges
from vfxrender.gpu.passes.opaque import OpaquePass
from vfxrender.gpu.passes.resources import (
    BackdropColor,
    Depth,
    FloorShadow,
    Overbright,
    Reflection,
    SceneColor,
    ShadowMaps,
)
from vfxrender.gpu.passes.transparent import TransparentPass
from vfxrender.gpu.records.frame_state import FrameState

_MIRRORED_PASSES: list[type[Pass]] = [OpaquePass, TransparentPass, DepthPass]
_GUIDE_BLOCK = 4  # as in pipeline/passes/floor/reflection.frag
_MOST_BLUR = 0.08  # the greatest standard deviation, as a share of the picture's height


@dataclass(frozen=True, eq=False)
class _Blur(UniformBlock):
    """This says how pipeline/passes/floor/reflection.frag blurs."""

    prefix = "blur_"

    spread: float  # the standard deviation of a reflected ray, as a tangent
    most: float  # the greatest standard deviation that this gives in the picture, in pixels


class ReflectionPass(Pass):
    """Runs the passes that draw objects on `FrameState.mirrored`, so the floor mirrors whatever they can draw."""

    reads = (ShadowMaps, FloorShadow, BackdropColor)
    writes = (Reflection,)

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        ground = setup.scene.ground
        return ground is not None and not ground.reflection.is_zero and bool(setup.clip.renderables)

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        device, scene, size = setup.device, setup.scene, setup.size
        assert scene.ground is not None
        self.defines = {"REFLECTION": 1}
        self._blurs = not scene.ground.roughness.is_zero or scene.camera.has_aperture
        wanted = frozenset({SceneColor, Overbright, Depth} if self._blurs else {SceneColor})
        # CLIPS cuts off what is under the floor.
        inner = replace(setup, defines=setup.defines | {"CLIPS": 1}, read_later=wanted)
        self._has_glass = any(material.transmits for material in setup.clip.materials)
        self._passes = make_passes(needed_passes(_MIRRORED_PASSES, inner), inner)
        defines: Defines = defines_for(wanted, self._passes) | {"EDGE_FADE": fades_at_edges(scene)}
        self._target = color_target(device, size, 4, "f2")
        self._finish = ScreenShader(device, "floor/reflection.frag", defines | {"BLURRED": self._blurs})
        if self._blurs:
            small = math.ceil(size[0] / _GUIDE_BLOCK), math.ceil(size[1] / _GUIDE_BLOCK)
            self._colors, self._guide, self._highlights = (BlurPyramid(device, one) for one in (size, small, small))
            self._widths = color_target(device, small, 4, "f2")
            self._steps = {
                step: ScreenShader(device, "floor/reflection.frag", defines | {step: 1})
                for step in ("RESOLVE", "GUIDE", "HIGHLIGHTS", "WIDTHS")
            }

    def damage(self, state: FrameState) -> Damage:
        return Damage(self._rect(state), inside=state.mirrored.contents if state.mirrored else ())

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        state, rect = context.state, self._rect(context.state)
        self._target.clear()
        if state.mirrored and not rect.empty:
            # Nothing is kept from the frame before, and glass may read any pixel.
            size = self.setup.size
            dirty = Tiles.whole(size) if self._has_glass else Tiles.of(size, [state.mirrored.coverage])
            inner = replace(context, state=state.mirrored, dirty=dirty, inputs=dict(context.inputs))
            with self.setup.device.state.mirrored():
                run_passes(self._passes, inner)
            blocks = inner[SceneColor], state.floor, state.rays, state.lens, self._blur(state)
            if self._blurs:
                self._prepare_blur(rect, *blocks, inner[Depth], inner[Overbright])
                self._finish.draw(self._target, rect, *blocks, colors=self._colors.target, widths=self._widths)
            else:
                self._finish.draw(self._target, rect, *blocks)
        return (Reflection(self._target),)

    def _prepare_blur(self, rect: Rect, *blocks: UniformBlock) -> None:
        for step, pyramid in (("RESOLVE", self._colors), ("GUIDE", self._guide), ("HIGHLIGHTS", self._highlights)):
            self._steps[step].draw(pyramid.target, None, *blocks)
            pyramid.build()
        small_rect = rect.scaled(1 / _GUIDE_BLOCK, 1 / _GUIDE_BLOCK, self._widths.size, 2)
        guide, highlights = self._guide.target, self._highlights.target
        self._steps["WIDTHS"].draw(self._widths, small_rect, *blocks, guide=guide, highlights=highlights)

    def _rect(self, state: FrameState) -> Rect:
        if not state.mirrored:
            return EMPTY
        # The pyramid's blur reaches a little over five standard deviations.
        return state.mirrored.coverage.padded(math.ceil(6 * self._blur(state).most), self.setup.size)

    def _blur(self, state: FrameState) -> _Blur:
        assert state.mirrored is not None
        view, floor, rows = state.mirrored.view, state.floor, self.setup.size[1]
        spread = 0.4 * floor.roughness**1.5
        height = max(float(item.safe_box.high[1]) - floor.y for item in state.items) if state.items else 0.0
        height = max(height, float(state.caster_corners[:, 1].max(initial=floor.y)) - floor.y)
        # This is the ray's length after the floor, over the distance at which `view.half` is measured.
        beyond = height / (height + floor.y - view.eye[1] if view.perspective else max(abs(view.axes[2, 1]), 1e-3))
        defocus = max(state.lens.blur_at(view.near), state.lens.blur_at(view.far)) / 2
        return _Blur(spread, min(math.hypot(spread * beyond * rows / (2 * view.half[1]), defocus), _MOST_BLUR * rows))
