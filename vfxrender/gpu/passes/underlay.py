"""Hands compositing the layers that lie behind the objects."""

from __future__ import annotations

from vfxrender.gpu.gl.targets import RenderTarget
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.resources import Underlay
from vfxrender.gpu.records.frame_state import FrameState


class UnderlayPass(Pass):
    """Draws nothing itself. Whoever paints the layers calls `show` before each frame."""

    writes = (Underlay,)
    per_sample = False

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        return bool(setup.scene.objects) and any(layer.behind for layer in setup.scene.layers.values())

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        self.defines = {"UNDERLAY": 1}

    def show(self, canvas: RenderTarget, changed: Tiles) -> None:
        self._canvas, self._changed = canvas, changed

    def damage(self, state: FrameState) -> Damage:
        # Glass may show any part of the layers, wherever the objects are, and those are damaged in every drawn frame.
        return Damage(self._changed)

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        return (Underlay(self._canvas),)
