"""Draws the captions that show at one time, as one texture to lay over the picture."""

from __future__ import annotations

from vfxrender.analysis.labels import LabelPaths
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.caption_layer import CaptionLayer, Pointing
from vfxrender.gpu.passes.resources import Captions
from vfxrender.gpu.records.frame_state import FrameState


class CaptionsPass(Pass):
    """Draws the captions and labels. It comes first, because compositing may be the pass that lays them on."""

    writes = (Captions,)
    per_sample = False

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        return bool(setup.scene.captions)

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        self.defines = {"CAPTIONS": 1}
        captions = setup.scene.captions
        self._layer = CaptionLayer(setup.device, captions, setup.size)
        self._targets = {index: one.points_at.text for index, one in enumerate(captions) if one.points_at}
        # What is never visible is there to be pointed at. A label on anything else comes and goes with it.
        self._markers = {
            name
            for name, item in setup.scene.objects.items()
            if not item.visible.curve and not item.visible.constant[0]
        }
        if any(caption.places_itself for caption in captions):
            extents = [label.extent() for label in self._layer.labels]
            self._paths = LabelPaths(setup.scene, extents, setup.size, setup.clip.look)

    def damage(self, state: FrameState) -> Damage:
        captions = self._at(state)
        return Damage(captions.caption_rect, inside=(self._layer.shown,))

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        return (self._at(context.state),)

    def _at(self, state: FrameState) -> Captions:
        pointing = {}
        for index, name in self._targets.items():
            if not state.world.objects.is_shown(name) and name not in self._markers:
                continue
            tip = state.view.in_picture(state.world.objects.deformed_center(name)[None], self.setup.size)[0]
            if self.setup.scene.captions[index].places_itself:
                pointing[index] = Pointing(tip, self._paths.center(index, state.frame), self._paths.is_still(index))
            else:
                pointing[index] = Pointing(tip)
        return self._layer.at(state.frame, pointing, state.world.backdrop_color)
