"""Provides linear depth, for a pass that needs to know how far away each pixel is."""

from __future__ import annotations

from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import color_target
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.resources import Depth, SceneColor
from vfxrender.gpu.records.frame_state import FrameState


class DepthPass(Pass):
    """Turns the opaque objects' depth buffer into distances, and adds a solid floor, which is not geometry."""

    reads = (SceneColor,)
    writes = (Depth,)
    on_demand = True

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        return True

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        ground = setup.scene.ground
        self._target = color_target(setup.device, setup.size, 1, "f4", smooth=False)
        defines = setup.defines | {"SOLID_FLOOR": bool(ground and ground.color)}
        self._shader = ScreenShader(setup.device, "objects/depth.frag", defines)

    def damage(self, state: FrameState) -> Damage:
        return Damage()  # the objects' and the floor's own damage covers every change of depth

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        state, scene = context.state, context[SceneColor]
        buffer, terms = scene.scene_color.framebuffer.depth_attachment, state.view.depth_terms
        self._shader.draw(
            self._target, context.dirty, scene, state.floor, state.rays, depth_buffer=buffer, view_depth=terms
        )
        return (Depth(self._target),)
