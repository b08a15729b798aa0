"""`Overlay` runs `post` on finished frames: those of shots or panes, or of a stage with its layers."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from vfxrender.gpu.frames import DeviceSource, Drawn, Part
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import color_target
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.encode import EncodePass
from vfxrender.gpu.passes.pipeline import Pipeline
from vfxrender.gpu.passes.post import PostPass
from vfxrender.gpu.passes.resources import Depth, Picture
from vfxrender.gpu.records.frame_state import FrameState
from vfxrender.gpu.renderer import Renderer
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.stage import Stage
from vfxrender.values.tracks import Track


class DecodePass(Pass):
    """Stands in for the passes that draw a scene: its `Picture` is a finished frame, turned back into linear light."""

    writes = (Picture, Depth)
    per_sample = False
    drawn: Drawn  # it is given this before each frame

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        return True

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        self._target = color_target(setup.device, setup.size, 4, "f2")
        self._shader = ScreenShader(setup.device, "picture/decode.frag")

    def damage(self, state: FrameState) -> Damage:
        return Damage(self.drawn.dirty)

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        self._shader.draw(self._target, context.dirty, finished=self.drawn.picture)
        return (Picture(self._target), Depth(self.drawn.depth)) if self.drawn.depth else (Picture(self._target),)


@dataclass
class ClipClock:
    """These are effects that a clip hands down to its shots, and the frame of the clip that is being drawn."""

    effects: Stage
    number: int = 0


def stage_round(scene: Scene, **changes: object) -> Stage:
    """Gives the stage, without objects, that has the `post` of a scene."""
    return Stage.empty(scene, quality="draft", layers={}, motion_blur=Track(None, np.zeros(1)), **changes)


class Overlay(Renderer):
    """This is the renderer of the stage round other frames. It runs only the last passes."""

    def __init__(
        self,
        parts: DeviceSource,
        stage: Stage,
        keeps_depth: bool,
        clock: ClipClock | None = None,
        seen_by: Renderer | None = None,
    ) -> None:
        """It tells `clock` which frame the parts are drawn for. Its effects read the camera of `seen_by`."""
        self._parts, self._clock, self._seen_by = parts, clock, seen_by
        super().__init__(stage, parts.size, parts.timeline.fps, str(parts.device.index), keeps_depth=keeps_depth)
        self._decode = next(one for one in self.pipeline.passes if isinstance(one, DecodePass))

    def new_pipeline(self, setup: PassSetup) -> Pipeline:
        kinds: list[type[Pass]] = [DecodePass, PostPass, EncodePass]
        return Pipeline(setup, [kind for kind in kinds if kind.is_needed(setup)])

    def state(self, time: float) -> FrameState:
        own = super().state(time)
        return replace(own, camera=self._seen_by.state(time).camera) if self._seen_by else own

    def parts(self, number: float) -> list[Part]:
        return [Part(self._parts, int(number))]

    def draw(self, number: float) -> Drawn:
        if self._clock:
            self._clock.number = int(number)
        return self.over(self._parts.draw(int(number)), number)

    def over(self, under: Drawn, number: float) -> Drawn:
        """Draws its own frame `number` over a frame of the parts."""
        self._decode.drawn = under
        drawn, self.triangles = super().draw(number), self._parts.triangles
        del self._decode.drawn  # or a shot's picture would outlive the shot
        return drawn
