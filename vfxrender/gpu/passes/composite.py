"""Composites the MSAA resolve of the objects over the floor and the backdrop, and adds the bloom."""

from __future__ import annotations

from vfxrender.effects.assembly import Defines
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


class Compositor:
    """Runs pipeline/passes/picture/composite.frag, in a cheaper form where there are no objects to resolve."""

    def __init__(self, setup: PassSetup, defines: Defines) -> None:
        scene = setup.scene
        solid_floor = bool(scene.ground and scene.ground.color)
        defines = (setup.clip.light_defines if solid_floor or scene.fog else {}) | setup.defines | defines
        defines = defines | {"SOLID_FLOOR": solid_floor}
        self._around = ScreenShader(setup.device, "picture/composite.frag", defines)
        has_objects = bool(setup.clip.renderables)
        self._over = (
            ScreenShader(setup.device, "picture/composite.frag", defines | {"OBJECTS": 1}) if has_objects else None
        )

    def draw(self, target: RenderTarget, area: Tiles, context: PassContext, weight: float, blend: Blend | None) -> None:
        blocks = (*_floor_inputs(context.state), *context.inputs.values())
        if self._over:
            self._over.draw(
                target, area & context[SceneColor].tiles, *blocks, blend=blend, weight=weight, rows=target.size[1]
            )
            area -= context[SceneColor].tiles
        self._around.draw(target, area, *blocks, blend=blend, weight=weight, rows=target.size[1])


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
