"""The colour behind translucent surfaces, for a pass that refracts or blurs it."""

from __future__ import annotations

from vfxrender.gpu.gl.targets import color_target
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.composite import Compositor
from vfxrender.gpu.passes.resources import BackdropColor, ColorBehind, FloorShadow, SceneColor
from vfxrender.gpu.records.frame_state import FrameState


class ColorBehindPass(Pass):
    """Composites the opaque objects over the floor and the backdrop, before anything translucent is drawn."""

    reads = (SceneColor, FloorShadow, BackdropColor)
    writes = (ColorBehind,)
    on_demand = True

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        return True

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        self._target = color_target(setup.device, setup.size, 4, "f2")
        self._compositor = Compositor(setup, {})

    def damage(self, state: FrameState) -> Damage:
        return Damage()

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        self._compositor.draw(self._target, context.dirty, context, 1, None)
        return (ColorBehind(self._target),)
