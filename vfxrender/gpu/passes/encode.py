"""The last pass turns linear light into 8 bits of sRGB with straight alpha."""

from __future__ import annotations

from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import color_target
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.resources import Finished, Picture
from vfxrender.gpu.records.frame_state import FrameState


class EncodePass(Pass):
    """Finishes the frame. Where it would come straight after compositing, the pipeline merges the two."""

    reads = (Picture,)
    writes = (Finished,)
    per_sample = False

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        return True

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        self._target = color_target(setup.device, setup.size)
        self._shader = ScreenShader(setup.device, "picture/encode.frag", setup.defines)

    def damage(self, state: FrameState) -> Damage:
        return Damage()

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        self._shader.draw(self._target, context.dirty, *context.inputs.values())
        return (Finished(self._target),)
