"""`ClipAnalysis` is the one place to ask about a whole clip: its bounds, its camera and the scale of its things."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from vfxrender.analysis.bounds import ClipBounds, Sweep
from vfxrender.analysis.framing import Framer
from vfxrender.analysis.physics.baking import bake
from vfxrender.analysis.strays import shaping_times, unseen_peaks
from vfxrender.analysis.times import camera_tracks, peak_times, placing_tracks, tracing_times
from vfxrender.arrays import Floats
from vfxrender.geometry.mesh import Box
from vfxrender.scene.clips.stage import Stage
from vfxrender.values.tracks import Track
from vfxrender.world.emitters import ViewFit
from vfxrender.world.lights import Light, LightRig
from vfxrender.world.placement import Placer, Shaper
from vfxrender.world.viewpoint import Viewpoint
from vfxrender.world.world import Setting, World


class ClipAnalysis:
    """These facts hold for every frame, and no frame rate changes them. Each is worked out when first asked for."""

    def __init__(self, scene: Stage, aspect: float, shaper: Shaper, panorama_sun: Light | None = None) -> None:
        """`shaper` works on the scene's continuous timeline."""
        self.scene = scene
        bake(scene, shaper)
        self.bounds = bounds = ClipBounds(scene, Placer.of(scene, scene.timeline().continuous, shaper))
        self._framer = Framer(bounds, aspect)
        lights = LightRig(scene, bounds.first_box.center, self._lamp_distance(), panorama_sun)
        floor_height = bounds.floor_height if scene.ground and not scene.ground.y else 0.0
        self.setting = Setting(scene, self._framer.rig(), lights, floor_height)
        first = World(self.setting, bounds.start)
        self.first_view = first.view
        self.view_fit = ViewFit.of(first.view, first.target)
        """Presets of particles are sized by this in frames. The analysis leaves them out, since they follow from it."""
        self.focus = float(np.linalg.norm(first.view.eye - first.target)) or 1.0
        """This is the distance from the camera to its target at time 0."""
        self.span = max(first.view.half) * (self.focus if first.view.perspective else 1)
        """This is half of what the camera sees across at its target, at time 0."""

    def look(self, time: float) -> World:
        """Gives the world at any time, on the continuous timeline. Counters have their widest texts in it."""
        return World(self.setting, self.bounds.placer.at(time))

    @property
    def sweep(self) -> Sweep:
        return self._unbroken.sweep(self._framer.stand_in)

    @cached_property
    def box(self) -> Box:
        """Gives the world-space bounds of everything drawn, over the whole clip, as if nothing broke."""
        return self.sweep.box

    @cached_property
    def _unbroken(self) -> ClipBounds:
        """Shadows and detail are fitted to these, so that shards change nothing in the picture before they fly."""
        if not self.has_shards:
            return self.bounds
        placer = Placer.of(self.scene, self.bounds.placer.timeline, self.bounds.placer.shaper)
        placer.simulation = replace(placer.simulation, breaks={})
        return ClipBounds(self.scene, placer)

    @property
    def has_shards(self) -> bool:
        return bool(self.bounds.placer.simulation.breaks)

    @property
    def outline(self) -> Floats:
        """Gives at least one point. Together they stand for the convex hull of what is in `box`."""
        return np.concatenate([*self.sweep.outlines, self.bounds.first_box.center[None]])

    @cached_property
    def subject_size(self) -> float:
        """Gives the scale of contact shadows and of ambient occlusion."""
        return min(self.bounds.subject_size, 1.2 * self.span)

    @cached_property
    def shadow_reach(self) -> float:
        """Gives the gap from a caster at which its shadow is at its softest."""
        return min(1.5 * self.box.radius, 2 * min(self.bounds.subject_size, 2 * self.span))

    @cached_property
    def walker_size(self) -> float:
        """Gives the size of the largest thing that walks on scenery, or 0 if there is none."""
        walkers = self.bounds.placer.links.walkers if self._framer.scenery else ()
        return max((self.bounds.start.shape(name).cloud.box.size for name in walkers), default=0.0)

    @cached_property
    def views(self) -> list[Viewpoint]:
        """Gives the camera's view at every step of its moves."""
        return [
            self.look(time).view for time in self.tracing_times(camera_tracks(self.scene, self.bounds.placer.links))
        ]

    def tracing_times(self, tracks: Iterable[Track]) -> list[float]:
        """Gives the key times, and between them every step of these tracks."""
        return np.union1d(self.bounds.times, tracing_times(tracks, self.bounds.placer.timeline)).tolist()

    def stray_boxes(self, name: str) -> list[Box]:
        """Gives an object's bounds wherever, between the key times, it may be larger or farther out than at them."""
        item, placer = self.scene.objects[name], (bounds := self._unbroken).placer
        times = unseen_peaks(bounds, placing_tracks(item, placer.links), bounds.own_times) | shaping_times(bounds, name)
        figures = (figure for time in times for figure in placer.at_own(time).figures(name, self._framer.stand_in))
        return [figure.cloud.box for figure in figures if figure.kind != "props"]

    def growth_times(self, name: str, step: int) -> list[float]:
        """Gives its own times at which an object may have the most roots of the effect with that number."""
        item, placer = self.scene.objects[name], self.bounds.placer
        effect, scales = item.effects[step], [one.scale for one in placer.links.lineage(item)]
        tracks = [one for one in (*effect.values.values(), item.fit, *scales) if isinstance(one, Track)]
        times = peak_times(tracks, placer.timeline).tolist()
        return times + self.bounds.own_times if effect.effect.traits.derives_from_instant else times

    def light_paths(self) -> list[tuple[Light, ...]]:
        """Gives each direct light as it is at every step of the lights' moves."""
        places = (light.position or light.direction for light in self.setting.lights.listed or ())
        times = self.tracing_times(filter(None, places))
        return list(zip(*(self.look(time).lights for time in times), strict=True))

    def _lamp_distance(self) -> float:
        """Gives the distance at which a lamp has its stated intensity. It follows the scene's size and units."""
        box, subject = self.bounds.first_box, self.bounds.subject_size
        is_flat = subject == box.size and box.extent[1] < 0.15 * box.size
        return (0.5 if is_flat else 2.5) * subject
