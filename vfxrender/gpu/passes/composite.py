"""Composites the MSAA resolve of the objects over the floor and the backdrop, and adds the bloom."""

from __future__ import annotations

from vfxrender.caching import may_reuse
from vfxrender.effects.assembly import Defines
from vfxrender.gpu.gl.rect import Rect, Size
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.state import ADD, Blend
from vfxrender.gpu.gl.targets import RenderTarget, color_target
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.accumulate import AccumulatePass
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.resources import (
    BackdropColor,
    Bloom,
    Finished,
    FloorShadow,
    Picture,
    Reflection,
    SceneColor,
    Underlay,
)
from vfxrender.gpu.records.frame_state import FrameState

BARE_FLOOR: Defines = {"FLOOR_SHADOW": 0, "REFLECTION": 0}


class Compositor:
    """Runs pipeline/passes/picture/composite.frag.

    It takes cheaper forms where no object shows, where the floor is bare, and where objects cover all else.
    """

    def __init__(self, setup: PassSetup, defines: Defines) -> None:
        scene = setup.scene
        solid_floor = bool(scene.ground and scene.ground.color)
        defines = (setup.clip.light_defines if solid_floor or scene.fog else {}) | setup.defines | defines
        defines = defines | {"SOLID_FLOOR": solid_floor}
        self._device, self._defines, self._has_objects = setup.device, defines, bool(setup.clip.renderables)
        self._shaders: dict[object, ScreenShader] = {}

    def draw(self, target: RenderTarget, area: Tiles, context: PassContext, weight: float, blend: Blend | None) -> None:
        blocks = (*_floor_inputs(context.state), *context.inputs.values())
        objects = context[SceneColor].tiles if self._has_objects else Tiles.of(area.size)
        # The floor's rectangles are in pixels of the picture, and a reflection may have larger ones.
        is_known = may_reuse() and not self._defines.get("HALF_SIZE")
        floor = _floor_tiles(area.size, context) if is_known else area
        parts: list[tuple[Tiles, Defines]] = []
        if self._has_objects and (covered := context[SceneColor].covered):
            parts, area = [(area & covered, {"OBJECTS": 1, "COVERED": 1})], area - covered
        for has_objects, some in ((1, area & objects), (0, area - objects)):
            parts += [(some & floor, {"OBJECTS": has_objects}), (some - floor, {"OBJECTS": has_objects} | BARE_FLOOR)]
        for part, defines in parts:
            if not part.empty:
                self._shader(defines).draw(target, part, *blocks, blend=blend, weight=weight, rows=target.size[1])

    def _shader(self, defines: Defines) -> ScreenShader:
        if (key := tuple(defines.items())) not in self._shaders:
            self._shaders[key] = ScreenShader(self._device, "picture/composite.frag", self._defines | defines)
        return self._shaders[key]


def _floor_tiles(size: Size, context: PassContext) -> Tiles:
    """Gives the rows in which the floor may show a shadow or a reflection, so that few rectangles are cut up."""
    shadow, reflection = context.inputs.get(FloorShadow), context.inputs.get(Reflection)
    rects = [shadow.shaded] if isinstance(shadow, FloorShadow) else []
    rects += [reflection.reflecting] if isinstance(reflection, Reflection) else []
    return Tiles.of(size, [Rect.around(rects)._replace(x0=0, x1=size[0])])


def _floor_inputs(state: FrameState) -> tuple[UniformBlock, ...]:
    return state.floor, state.lighting, state.rays


class CompositePass(Pass):
    """Adds each sample's share to the picture. Where no later pass reads that, it writes the finished frame instead."""

    reads = (SceneColor, FloorShadow, Reflection, BackdropColor, Underlay, Bloom)
    writes = (Picture, Finished)

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        return True

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        self.per_sample = not AccumulatePass.is_needed(setup)
        self._encodes = Picture not in setup.read_later
        # Half floats would drift by whole codes over a few dozen samples, or when divided by a faint alpha.
        dtype = "f1" if self._encodes else "f4" if setup.accumulates or setup.scene.has_alpha else "f2"
        self._target = color_target(setup.device, setup.size, 4, dtype)
        self._compositor = Compositor(setup, {"ENCODES": self._encodes, "OPAQUE_PICTURE": not setup.scene.has_alpha})

    def damage(self, state: FrameState) -> Damage:
        # A floor without a colour shows only where it is shadowed, which is the damage of another pass.
        return Damage(elsewhere=None if state.floor.color is None else _floor_inputs(state))

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        blend = ADD if self.per_sample and not context.is_first_sample else None
        self._compositor.draw(
            self._target, context.dirty, context, 1 / context.samples if self.per_sample else 1, blend
        )
        return (Finished(self._target) if self._encodes else Picture(self._target),)
