"""`Renderer` evaluates a scene at a frame's time and runs the passes that draw it."""

from __future__ import annotations

import weakref
from dataclasses import replace

from vfxrender.analysis.origin import near_origin
from vfxrender.caching import Cache
from vfxrender.gpu.draw.meshes import MeshDrawer
from vfxrender.gpu.evaluate.clip_facts import ClipFacts
from vfxrender.gpu.evaluate.evaluator import Evaluator
from vfxrender.gpu.frames import DeviceSource, Drawn
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.passes.base import PassSetup
from vfxrender.gpu.passes.pipeline import Pipeline
from vfxrender.gpu.passes.resources import Depth
from vfxrender.gpu.quality import QUALITIES
from vfxrender.gpu.records.frame_state import FrameState
from vfxrender.gpu.resources.scene import SceneResources
from vfxrender.gpu.shutter import shutter_samples
from vfxrender.scene.clips.stage import Stage
from vfxrender.values.instant import Instant
from vfxrender.world.placement import Placer
from vfxrender.world.world import World


class Renderer(DeviceSource):
    """This is the `FrameSource` of one scene at one size and rate. Each frame is a pure function of its number."""

    def __init__(
        self,
        scene: Stage,
        size: Size | None = None,
        fps: float | None = None,
        device: str = "auto",
        *,
        keeps_depth: bool = False,
    ) -> None:
        """With `keeps_depth`, `draw` gives each frame's depth too."""
        self.stage = scene = near_origin(scene)
        super().__init__(scene, size, fps, device)
        self._quality, self._keeps_depth = QUALITIES[scene.quality], keeps_depth
        with self.device.current():
            resources = SceneResources(scene, self.device)
            self.textures = resources.textures
            weakref.finalize(self, resources.textures.close)
            self.drawer = MeshDrawer(self.device, resources.buffers)
            self.analysis = ClipFacts(resources, self.drawer, self.timeline, self.size)
            self._placer = Placer.of(scene, self.timeline, self.analysis.shaper)
            self._placer.view_fit = self.analysis.view_fit
            self._latest_world = Cache[World]()
            self._evaluator = Evaluator(resources, self.analysis, self.timeline, self.size)
            accumulates = self._quality.samples > 1 or not scene.motion_blur.is_zero
            setup = PassSetup(scene, self.size, self._quality, self.device, self.drawer, self.analysis, accumulates)
            self.pipeline = self.new_pipeline(replace(setup, read_later=frozenset([Depth] * keeps_depth)))

    def new_pipeline(self, setup: PassSetup) -> Pipeline:
        return Pipeline(setup)

    def world(self, time: float) -> World:
        """Gives the world at any time, without drawing it. That of the frame which was drawn last is still known.

        The device's context must be current while the world is asked for shapes, or for what depends on them.
        """
        return self._latest_world.get(self._new_world, time)

    def state(self, time: float) -> FrameState:
        """Gives the plan for drawing one instant, without motion blur. The device's context must be current."""
        world = self.world(time)
        return self._evaluator.evaluate(world, world.instant)

    def draw(self, number: float) -> Drawn:
        """`number` may lie between two frames."""
        samples = self._samples(number)
        self.drawer.triangles = 0 if self.triangles is None else None
        picture, dirty = self.pipeline.draw(samples)
        if self.drawer.triangles is not None:
            self.triangles = self.drawer.triangles // len(samples)
        return Drawn(picture, dirty, self.pipeline.depth if self._keeps_depth else None)

    def _samples(self, number: float) -> list[FrameState]:
        """Gives the instants that are averaged into a frame. They differ only while the shutter is open."""
        frame = Instant(self.timeline, self.timeline.time_of(number))
        shutter = frame.number(self.stage.motion_blur) * self.timeline.time_of(1)
        if not shutter:
            return [self.state(frame.time)] * self._quality.samples
        return shutter_samples(
            lambda share: self._evaluator.evaluate(self._new_world(frame.time + share * shutter), frame), self._quality
        )

    def _new_world(self, time: float) -> World:
        return World(self.analysis.setting, self._placer.at(time))
