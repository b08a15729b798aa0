"""`ClipFacts` is what passes may know about the whole clip when they set themselves up."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.geometry.mesh import Box
from vfxrender.gpu.evaluate.camera import CameraRig
from vfxrender.gpu.evaluate.clip_bounds import ClipBounds
from vfxrender.gpu.evaluate.lighting import LightRig
from vfxrender.gpu.evaluate.placement import Placement
from vfxrender.gpu.records.lighting import Light
from vfxrender.gpu.records.view import View
from vfxrender.gpu.resources.renderable import Renderable
from vfxrender.values.instant import Instant


class ClipFacts:
    """These sizes and bounds hold for every frame. Each is worked out only if some pass asks for it."""

    def __init__(self, bounds: ClipBounds, camera: CameraRig, lights: LightRig, renderables: list[Renderable]) -> None:
        self._bounds, self._camera, self._lights = bounds, camera, lights
        self.renderables = renderables
        self.materials = [material for one in renderables for material in one.materials.values()]
        self.light_defines = lights.defines
        """This is what a shader needs in order to include lib/lighting.glsl."""
        self.has_direct_lights = bool(lights.types)
        self.focus = camera.focus
        self.span = camera.span
        """This is half of what the camera sees across at its target, at time 0."""

    @cached_property
    def box(self) -> Box:
        """Gives the world-space bounds of everything drawn, over the whole clip."""
        return self._bounds.sweep(self._camera.stand_in).box

    @property
    def outline(self) -> Floats:
        """Gives at least one point. Together they stand for the convex hull of all that is drawn over the clip."""
        return np.concatenate(
            [*self._bounds.sweep(self._camera.stand_in).outlines, self._bounds.first_box.center[None]]
        )

    @cached_property
    def subject_size(self) -> float:
        """Gives the scale of contact shadows and of ambient occlusion."""
        return min(self._bounds.subject_size, 1.2 * self.span)

    @cached_property
    def shadow_reach(self) -> float:
        """Gives the gap from a caster at which its shadow is at its softest."""
        return min(1.5 * self.box.radius, 2 * min(self._bounds.subject_size, 2 * self.span))

    def look(self, time: float) -> tuple[Placement, View]:
        """Gives the objects and the camera's view at any time, on a timeline that has no frame rate."""
        placement = self._bounds.placer.at(time)
        return placement, self._camera.aim(placement)[0]

    def light_paths(self) -> list[tuple[Light, ...]]:
        """Gives each direct light as it is at each of the clip's key times."""
        timeline = self._bounds.placer.timeline
        return list(zip(*(self._lights.lights(Instant(timeline, time)) for time in self._bounds.times), strict=True))
