"""Makes the floor mirror, by drawing the objects again from a camera under it, and blurring them by its roughness."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

from vfxrender.effects.assembly import Defines
from vfxrender.frozen import frozen
from vfxrender.gpu.draw.detail import coarsened
from vfxrender.gpu.gl.pyramid import BlurPyramid
from vfxrender.gpu.gl.rect import EMPTY, Rect, Size
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import color_target
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.chaining import defines_for, make_passes, needed_passes, run_passes
from vfxrender.gpu.passes.depth import DepthPass
from vfxrender.gpu.passes.face_order import FaceOrderPass
from vfxrender.gpu.passes.floor_shadow import fades_at_edges, floor_rect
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
from vfxrender.values.ranges import value_range

_MIRRORED_PASSES: list[type[Pass]] = [FaceOrderPass, OpaquePass, TransparentPass, DepthPass]
_GUIDE_BLOCK = 4  # the side of the blocks of pipeline/passes/floor/reflection.frag, in pixels of the picture
# A blurred reflection has both sides of the nearest glass and the front of the next, and hides the noise of few taps.
_BLURRED: dict[str, Any] = {"glass_layers": 3, "pcss_search_taps": 4, "pcss_filter_taps": 4}
_BLURRED_ERROR = 2.5  # how many times as far a mesh may stray in a blurred reflection, in that target's pixels
_STRETCH_MARGIN = 4  # the pixels by which a target of half the size reaches farther, once it is stretched
_MOST_BLUR = 0.08  # the greatest standard deviation, as a share of the picture's height


@frozen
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
        device, scene, is_halved = setup.device, setup.scene, _usual_blur(setup) > setup.quality.reflection_blur
        assert scene.ground is not None
        self._size = size = (math.ceil(setup.size[0] / 2), math.ceil(setup.size[1] / 2)) if is_halved else setup.size
        self.defines = {"REFLECTION": 1, "HALF_REFLECTION": is_halved}
        self._blurs = not scene.ground.roughness.is_zero or scene.camera.has_aperture
        wanted = frozenset({SceneColor, Overbright, Depth} if self._blurs else {SceneColor})
        # CLIPS cuts off what is under the floor.
        own: Defines = {"CLIPS": 1, "HALF_SIZE": is_halved}
        quality = setup.quality._replace(**_BLURRED) if is_halved else setup.quality
        inner = replace(setup, size=size, quality=quality, defines=setup.defines | own, read_later=wanted)
        self._has_glass = any(material.transmits for material in setup.clip.materials)
        self._stale = Tiles.of(size)  # where the backdrop and the floor have changed since its glass last saw them
        self._passes = make_passes(needed_passes(_MIRRORED_PASSES, inner), inner)
        defines: Defines = defines_for(wanted, self._passes) | self.defines
        self._block = _GUIDE_BLOCK // (1 + is_halved)
        defines |= {"EDGE_FADE": fades_at_edges(scene), "GUIDE_BLOCK": self._block}
        self._target = color_target(device, size, 4, "f2")
        self._finish = ScreenShader(device, "floor/reflection.frag", defines | {"BLURRED": self._blurs})
        if self._blurs:
            small = math.ceil(size[0] / self._block), math.ceil(size[1] / self._block)
            self._colors, self._guide, self._highlights = (BlurPyramid(device, one) for one in (size, small, small))
            self._widths = color_target(device, small, 4, "f2")
            self._steps = {
                step: ScreenShader(device, "floor/reflection.frag", defines | {step: 1})
                for step in ("RESOLVE", "GUIDE", "HIGHLIGHTS", "WIDTHS")
            }

    def damage(self, state: FrameState) -> Damage:
        return Damage(self._shown(state), inside=state.mirrored.contents if state.mirrored else ())

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        state, size = context.state, self._size
        rect = self._rect(state, size)
        self._target.clear()
        if self._has_glass:
            self._stale |= context.dirty.resized(size)
        if state.mirrored and not rect.empty:
            mirrored = self._as_fine_as_needed(state.mirrored)
            dirty, self._stale = self._stale | mirrored.coverage, Tiles.of(size)
            inner = replace(context, state=mirrored, dirty=dirty, inputs=dict(context.inputs))
            with self.setup.device.state.mirrored():
                run_passes(self._passes, inner)
            scale, lens, blur = size[1] / self.setup.size[1], state.lens, self._blur(state)
            lens = replace(lens, radius=lens.radius * scale, widest=lens.widest * scale)
            rays, blur = replace(state.rays, resolution=size), replace(blur, most=blur.most * scale)
            blocks = inner[SceneColor], state.floor, rays, lens, blur
            if self._blurs:
                self._prepare_blur(rect, inner[SceneColor].tiles, *blocks, inner[Depth], inner[Overbright])
                self._finish.draw(self._target, rect, *blocks, colors=self._colors.target, widths=self._widths)
            else:
                self._finish.draw(self._target, rect, *blocks)
        return (Reflection(self._target, self._shown(state)),)

    def _shown(self, state: FrameState) -> Rect:
        """Gives the pixels of the picture that it may change."""
        rect, size = self._rect(state, self.setup.size), self.setup.size
        return rect if self._size == size else rect.padded(_STRETCH_MARGIN, size)

    def _as_fine_as_needed(self, state: FrameState) -> FrameState:
        """Gives the plan for its own target, with meshes that are only as fine as a blurred or faint one can show."""
        size, is_whole = self._size, self._size == self.setup.size
        allowance = 1 / min(max(state.floor.reflection, 1 / _BLURRED_ERROR), 1) if is_whole else _BLURRED_ERROR
        error = allowance * self.setup.quality.mesh_error
        state = replace(state, visible=tuple(coarsened(item, state.view, size[1], error) for item in state.visible))
        if is_whole:
            return state
        return replace(
            state,
            camera=replace(state.camera, resolution=size),
            rays=replace(state.rays, resolution=size),
            tiles=state.tiles.resized(size),
        )

    def _prepare_blur(self, rect: Rect, drawn: Tiles, *blocks: UniformBlock) -> None:
        """`drawn` has the mirrored objects, and `rect` their blur."""
        for step, pyramid in (("RESOLVE", self._colors), ("GUIDE", self._guide), ("HIGHLIGHTS", self._highlights)):
            scale = 1 if pyramid is self._colors else 1 / self._block
            pyramid.target.clear()
            self._steps[step].draw(pyramid.target, drawn.scaled(scale, scale, pyramid.target.size), *blocks)
            pyramid.build()
        small_rect = rect.scaled(1 / self._block, 1 / self._block, self._widths.size, 2)
        guide, highlights = self._guide.target, self._highlights.target
        self._steps["WIDTHS"].draw(self._widths, small_rect, *blocks, guide=guide, highlights=highlights)

    def _rect(self, state: FrameState, size: Size) -> Rect:
        """Gives the pixels that the reflection may touch, in a target of that size."""
        if not state.mirrored:
            return EMPTY
        # The pyramid's blur reaches a little over five standard deviations.
        whole = self.setup.size
        rect = state.mirrored.coverage.padded(math.ceil(6 * self._blur(state).most), whole)
        rect &= floor_rect(state, whole)
        return rect.scaled(size[0] / whole[0], size[1] / whole[1], size)

    def _blur(self, state: FrameState) -> _Blur:
        assert state.mirrored is not None
        view, floor, rows = state.mirrored.view, state.floor, self.setup.size[1]
        spread = _spread(floor.roughness)
        height = max(float(item.safe_box.high[1]) - floor.y for item in state.items) if state.items else 0.0
        height = max(height, float(state.caster_corners[:, 1].max(initial=floor.y)) - floor.y)
        # This is the ray's length after the floor, over the distance at which `view.half` is measured.
        beyond = height / (height + floor.y - view.eye[1] if view.perspective else max(abs(view.axes[2, 1]), 1e-3))
        defocus = max(state.lens.blur_at(view.near), state.lens.blur_at(view.far)) / 2
        return _Blur(spread, min(math.hypot(spread * beyond * rows / (2 * view.half[1]), defocus), _MOST_BLUR * rows))


def _spread(roughness: float) -> float:
    return float(0.4 * roughness**1.5)


def _usual_blur(setup: PassSetup) -> float:
    """Gives the standard deviation in pixels halfway up the objects, when the floor is at its smoothest."""
    ground, clip = setup.scene.ground, setup.clip
    assert ground is not None
    roughness = float(value_range(ground.roughness, setup.scene.timeline()).min())
    view = clip.first_view
    pixels_to_a_unit = setup.size[1] / (2 * view.half[1] * (clip.focus if view.perspective else 1))
    return _spread(max(roughness, 0)) * 0.5 * min(float(clip.box.extent[1]), clip.subject_size) * pixels_to_a_unit
