"""Averages the objects of a frame's samples, so that they are laid over the backdrop only once."""

from __future__ import annotations

from vfxrender.analysis.times import tracks_of
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.state import ADD
from vfxrender.gpu.gl.targets import color_target
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.resources import SceneColor
from vfxrender.gpu.records.frame_state import FrameState
from vfxrender.scene.keys.background import Gradient

_SEEN_BY_CAMERA = "sky", "environment"


class AccumulatePass(Pass):
    """Replaces `SceneColor` with its average so far. That gives the same picture where nothing else differs."""

    reads = (SceneColor,)
    writes = (SceneColor,)

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        scene, ground = setup.scene, setup.scene.ground
        has_floor = ground is not None and bool(scene.shadows or ground.color or not ground.reflection.is_zero)
        background = scene.background
        backdrop_moves = tracks_of(background) if isinstance(background, Gradient) else background in _SEEN_BY_CAMERA
        differs = has_floor or scene.bloom or scene.camera.has_aperture or backdrop_moves
        return setup.accumulates and bool(setup.clip.renderables) and not differs

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        self.defines = {"MSAA_SAMPLES": 0, "SCENE_ENCODED": 0}
        self._target = color_target(setup.device, setup.size, 4, "f4", smooth=False)
        self._shader = ScreenShader(setup.device, "objects/accumulate.frag", setup.defines)
        self._tiles = Tiles.of(setup.size)

    def damage(self, state: FrameState) -> Damage:
        return Damage()

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        scene = context[SceneColor]
        if context.is_first_sample:
            self._target.clear()
            self._tiles = Tiles.of(self.setup.size)
        self._tiles |= scene.tiles
        self._shader.draw(self._target, scene.tiles & context.dirty, scene, blend=ADD, weight=1 / context.samples)
        return (SceneColor(self._target, self._tiles.bounds, self._tiles),)
