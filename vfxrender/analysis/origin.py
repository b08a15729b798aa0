"""Handles scenes that lie so far from the origin that the device's 32-bit numbers are too coarse for them.

Such a scene is moved to the origin as a whole before it is drawn, which changes nothing else about its picture. Where
that cannot be done, or is not enough, there is a warning.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vfxrender.analysis.times import peak_times, tracks_of
from vfxrender.arrays import Floats
from vfxrender.effects.use import Use
from vfxrender.errors import Problem
from vfxrender.frozen import frozen
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.links import Links
from vfxrender.scene.keys.objects import Object
from vfxrender.transforms import rotation
from vfxrender.values.intervals import Interval
from vfxrender.values.nodes import Scalar
from vfxrender.values.ranges import rough_range, value_range
from vfxrender.values.timeline import Moments, Timeline
from vfxrender.values.tracks import Components, Curve, Keys, Track

# Distances from the origin, in widths of what the camera sees. At the second, vertices are about a pixel off.
_MOVED_FROM = 500
_WRONG_FROM = 10_000


class _ViewExtent(NamedTuple):
    """This is roughly what the camera looks at through the clip."""

    centers: Floats
    width: float

    @property
    def middle(self) -> Floats:
        return (self.centers.min(axis=0) + self.centers.max(axis=0)) / 2

    def widths_from(self, origin: Floats | float) -> float:
        return float(np.abs(self.centers - origin).max()) / self.width


def near_origin(scene: Stage) -> Stage:
    """Gives the scene itself, or if it lies far out, the same scene round the origin."""
    if not (extent := _view_extent(scene)) or extent.widths_from(0) < _MOVED_FROM or _tied_effect(scene):
        return scene
    step, camera = -extent.middle, scene.camera

    def moved(track: Track | None, along: slice = slice(3)) -> Track | None:
        return track and _shifted(track, step[along])

    objects = {
        name: item if item.parent else replace(item, position=_shifted(item.position, step))
        for name, item in scene.objects.items()
    }
    target = moved(camera.target) if isinstance(camera.target, Track) else camera.target
    lights = scene.lights
    return replace(
        scene,
        objects=objects,
        camera=replace(camera, position=moved(camera.position), target=target),
        lights=lights
        if isinstance(lights, str)
        else tuple(replace(one, position=moved(one.position)) for one in lights),
        ground=scene.ground and replace(scene.ground, y=moved(scene.ground.y, slice(1, 2))),
    )


def far_warnings(scene: Stage) -> list[Problem]:
    """Gives a warning if the picture will be wrong in spite of `near_origin`."""
    if not (extent := _view_extent(scene)) or extent.widths_from(0) < _WRONG_FROM:
        return []
    fault = "so far from the origin that 32-bit numbers lose its detail"
    if use := _tied_effect(scene):
        cause = f"{use.effect.name} works in world coordinates, so the scene cannot be drawn elsewhere"
        return [Problem(f"this scene is {fault}, and {cause}; move it nearer", use.where)]
    if extent.widths_from(extent.middle) < _WRONG_FROM:
        return []
    return [Problem(f"what the camera follows travels {fault}; shorten its path", scene.camera.where)]


def _tied_effect(scene: Stage) -> Use | None:
    """Gives an effect that may hold a place in the world: in its own code, or in a parameter that the scene gives."""
    for use in (use for item in scene.objects.values() for use in item.effects if use.effect.header.space == "world"):
        is_given = (use.values[name] is not None for name, param in use.effect.params.items() if param.auto)
        if not use.effect.is_builtin or any(is_given):
            return use
    return None


def _view_extent(scene: Stage) -> _ViewExtent | None:
    """Gives None for a scene without meshes, and at once for the usual one in which nothing is far out."""
    timeline = Timeline.without_frames(scene.duration)
    meshes = {name: item.mesh for name, item in scene.objects.items() if item.mesh}
    if not meshes or not any(_may_be_far(item, timeline) for item in scene.objects.values()):
        return None
    camera, links = scene.camera, Links(scene.objects)
    tracks = [*tracks_of(camera), *(one for item in scene.objects.values() for one in (item.position, item.scale))]
    moments = timeline.moments(peak_times(tracks, timeline))
    places = {name: _place(scene.objects[name], links, moments) for name in meshes}
    low = np.min([center - size[:, None] / 2 for center, size in places.values()], axis=0)
    high = np.max([center + size[:, None] / 2 for center, size in places.values()], axis=0)
    centers = (low + high) / 2
    if isinstance(camera.target, Track):
        centers = camera.target.sample(moments)
    elif isinstance(camera.target, Scalar) and (item := scene.objects.get(links.find(camera.target.text).name)):
        centers = _place(item, links, moments)[0]
    width = float((high.max(axis=0) - low.min(axis=0)).max())
    if camera.height and camera.projection == "orthographic":
        width = float(camera.height.sample(moments).min())
    elif eye := camera.position or camera.offset:
        width = float(np.linalg.norm(eye.sample(moments) - (centers if camera.position else 0), axis=1).max()) / 2
    return _ViewExtent(centers, width) if 0 < width < np.inf and np.isfinite(centers).all() else None


def _may_be_far(item: Object, timeline: Timeline) -> bool:
    position, scale = np.abs(rough_range(item.position, timeline)), np.abs(value_range(item.scale, timeline))
    return bool(position.max() > 0.1 * _MOVED_FROM * scale.max() * (item.mesh.box.size if item.mesh else 1))


def _place(item: Object, links: Links, moments: Moments) -> tuple[Floats, Floats]:
    """Gives an object's origin in the world and its rough size, at each moment."""
    count = len(moments.times)
    origins, sizes = np.zeros((count, 3)), np.full(count, item.mesh.box.size if item.mesh else 0.0)
    with np.errstate(all="ignore"):
        for link in links.lineage(item):
            scale, turn = link.scale.sample(moments), rotation(link.rotation.sample(moments))
            origins = np.einsum("nij,nj->ni", turn, origins * scale) + link.position.sample(moments)
            sizes = sizes * np.abs(scale).max(axis=1)
    return origins, sizes


@frozen
class _Shifted:
    """This curve is another with a constant added."""

    curve: Curve
    step: Floats

    @property
    def cost(self) -> int:
        return self.curve.cost + 1

    def sample(self, moments: Moments) -> Floats:
        return self.curve.sample(moments) + self.step

    def bounds(self, starts: Moments, ends: Moments) -> Interval:
        return Interval(*(side + self.step for side in self.curve.bounds(starts, ends)))

    def critical_times(self, timeline: Timeline) -> Floats:
        return self.curve.critical_times(timeline)


def _shifted(track: Track, step: Floats) -> Track:
    """Keys stay keys, because the clip is framed at their times."""
    if track.curve is None:
        return replace(track, constant=track.constant + step)
    if isinstance(track.curve, Keys):
        return replace(track, curve=replace(track.curve, values=track.curve.values + step))
    if track.parts:
        return replace(track, curve=Components(tuple(map(_shifted, track.parts, step[:, None]))))
    return replace(track, curve=_Shifted(track.curve, step))
