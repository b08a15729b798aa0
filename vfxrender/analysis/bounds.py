"""Finds the world-space bounds of all that is drawn over the clip. The camera and shadow maps are fitted to them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vfxrender.analysis.action import Action
from vfxrender.analysis.times import clip_times, key_times
from vfxrender.arrays import Floats
from vfxrender.caching import Cache
from vfxrender.geometry.mesh import Box, Mesh
from vfxrender.geometry.outline import extremes
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.objects import Object
from vfxrender.scene.keys.pieces.declarations import Emit
from vfxrender.values.instant import Instant
from vfxrender.values.ranges import value_range
from vfxrender.world.placement import Placement, Placer
from vfxrender.world.shapes import NO_FACES, Figure, PointCloud
from vfxrender.world.viewpoint import STAND_IN_AXES

_UNIT_BOX = Box(np.full(3, -0.5), np.full(3, 0.5))
_FEW_CORNERS = 8
_MOST_STARTS = 16
_NO_POINTS = np.empty((0, 3))


class Sweep(NamedTuple):
    """A sweep is the space that the objects pass through."""

    outlines: list[Floats]  # for each of the key times, points that stand for the convex hull of all that is drawn
    object_boxes: dict[str, list[Box]]  # of each object that is not rigid, and of its copies, whenever they show
    action: list[Floats]  # the outlines again, without the bodies and shards that stray from the action
    foreground: list[Floats]  # those again, without the `supports`

    @property
    def box(self) -> Box:
        return _box(self.outlines)


class ClipBounds:
    """Places the objects at the clip's key times. Only small outlines are kept, not the deformed meshes."""

    def __init__(self, scene: Stage, placer: Placer) -> None:
        """The placer's timeline has no frame rate, so that none changes the framing."""
        self.placer, self.scene = placer, scene
        self.start = placer.at(0.0)
        self._unfallen = placer.at_own(0.0) if scene.time else self.start
        self._sweeps = Cache[Sweep](2)

    @cached_property
    def times(self) -> list[float]:
        """Gives the key times of the clip."""
        placer = self.placer
        flights, breaks = placer.simulation.flights, placer.simulation.breaks
        times = key_times(self.scene, placer.timeline, placer.posers.values())
        starts = [one.starts.min() for one in (*flights.values(), *(broken.flight for broken in breaks.values()))]
        own = np.r_[times, placer.timeline.first_times(np.unique(starts)[:: len(starts) // _MOST_STARTS + 1])]
        return np.union1d(times, clip_times(placer, own)).tolist()

    @cached_property
    def own_times(self) -> list[float]:
        """Gives the times that the objects see at the key times."""
        return self.placer.own_times(np.array(self.times)).tolist()

    @cached_property
    def supports(self) -> set[str]:
        """Gives the objects that others walk or fall on."""
        solids = (name for name, one in self.placer.bodies.items() if one.body_count and not one.falls)
        return {*self.placer.links.walkers.values(), *solids}

    @cached_property
    def simulated(self) -> set[str]:
        """Gives the objects that a simulation moves: its bodies, and what rides on them."""
        placer = self.placer
        items = placer.objects.items() if any(one.falls for one in placer.objects.values()) else ()
        return {name for name, item in items if any(one.falls for one in placer.links.lineage(item))}

    @cached_property
    def first_box(self) -> Box:
        """Gives the bounds of the objects at time 0."""
        return _bounds(self._first_clouds)

    @cached_property
    def floor_height(self) -> float:
        """Gives the floor's default height: under the objects at time 0, and under every step that a model takes."""
        lowest = float(_bounds(self._clouds(self._unfallen)).low[1])
        for name, poser in self.placer.posers.items():
            item = self.scene.objects[name]
            if item.animation and not item.rest_on and self._unfallen.is_visible(name):
                mesh, up = (
                    self.placer.shaper.mesh(name),
                    self._unfallen.transform(name).world_from_object[1],
                )
                poses = (poser.at(Instant(self.placer.timeline, time)).of(mesh) for time in self.own_times[::2])
                lowest = min(lowest, *(float((posed.positions @ up[:3]).min() + up[3]) for posed in poses))
        return lowest

    @cached_property
    def subject_size(self) -> float:
        """Gives the size of the largest thing that is not a floor or a landscape for the others."""
        boxes = [cloud.box for cloud in self._first_clouds if cloud.box.size]
        standing = [box.size for box in boxes if box.extent[1] > 0.15 * box.size]
        return max(standing or [box.size for box in boxes]) if boxes else self.sweep(STAND_IN_AXES).box.size

    def first_outline(self, axes: Floats, without: Collection[str] = ()) -> Floats:
        """Gives the outline of all that is drawn at time 0."""
        figures = (
            figure._replace(cloud=_entered(item, figure.cloud))
            for name, item in self.placer.bodies.items()
            if name not in without and not item.particles
            for figure in self.start.figures(name, axes)
        )
        return outline_of(figures)

    def sweep(self, axes: Floats) -> Sweep:
        """A distant camera with these `axes` stands in for the real one, for props and copies that face it."""
        return self._sweeps.get(self._sweep, axes)

    @cached_property
    def _first_clouds(self) -> list[PointCloud]:
        return self._clouds(self.start)

    def _clouds(self, placement: Placement) -> list[PointCloud]:
        """Gives the shapes of the visible objects, or else of all. A preset counts only alone, and as a unit box."""
        bodies = self.placer.bodies
        clouds = {name: _entered(one, placement.shape(name).cloud) for name, one in bodies.items() if not one.particles}
        if not clouds:
            return [PointCloud(_UNIT_BOX.corners + placement.center(name), NO_FACES) for name in bodies]
        return [one for name, one in clouds.items() if placement.is_visible(name) and len(one.kept)] or [
            *clouds.values()
        ]

    def _sweep(self, axes: Floats) -> Sweep:
        rigid, outlines, boxes = self._rigid_outlines, [], defaultdict[str, list[Box]](list)
        supports, framed, foreground = self.supports, [], []
        action = Action(
            self.placer,
            _bounds(self._clouds(self._unfallen)) if self.scene.time else self.first_box,
            has_floor=self.scene.ground is not None,
        )
        others = [name for name in self.placer.bodies if name not in rigid]
        for index, time in enumerate(self.times):
            placement, parts = self.placer.at(time), [(name, each[index]) for name, each in rigid.items()]
            in_action = {}
            for name in others:
                figures = list(placement.figures(name, axes))
                boxes[name] += [figure.cloud.box for figure in figures if figure.kind != "props"]
                parts.append((name, _NO_POINTS if self.placer.bodies[name].particles else outline_of(figures)))
                if name in self.emitters and not self.placer.bodies[name].particles:
                    in_action[name] = outline_of(self._above_the_rest(name, one) for one in figures)
                elif name in self.simulated and name not in self.emitters:
                    in_action[name] = outline_of(action.part_of(name, one, placement.instant.clock) for one in figures)
            outlines.append(np.concatenate([_NO_POINTS, *(some for _, some in parts)]))
            if in_action:
                parts = [(name, in_action.get(name, some)) for name, some in parts]
                framed.append(np.concatenate([_NO_POINTS, *(some for _, some in parts)]))
            if supports:
                foreground.append(np.concatenate([_NO_POINTS, *(some for name, some in parts if name not in supports)]))
        return Sweep(outlines, boxes, framed or outlines, foreground or framed or outlines)

    @cached_property
    def emitters(self) -> set[str]:
        return {name for name, item in self.placer.bodies.items() if isinstance(item.repeat, Emit)}

    def _above_the_rest(self, name: str, figure: Figure) -> Figure:
        """Leaves out the particles that have fallen past all the objects, unless falling is all that happens."""
        emit = self.placer.bodies[name].repeat
        assert isinstance(emit, Emit)
        if (
            len(self.emitters) == len(self.placer.bodies)
            and value_range(emit.velocity, self.placer.timeline)[1, 1] <= 0
        ):
            return figure
        points = figure.cloud.kept
        return figure._replace(cloud=PointCloud(points[points[:, 1] >= self.first_box.low[1]], NO_FACES))

    @cached_property
    def _rigid_outlines(self) -> dict[str, list[Floats]]:
        """Gives the outline at each key time of each object whose keys alone say where its vertices are.

        All the times are worked out at once and need no GPU, which is what makes hundreds of objects quick.
        """
        placer, times = self.placer, np.array(self.own_times)
        moments, turned, outlines = placer.timeline.moments(times), Cache[Floats](4 * len(times)), {}
        few = Cache[Floats | None](8)
        for name, matrices in self._trajectories(times).items():
            if (item := placer.bodies.get(name)) and item.is_rigid:
                shown = (item.visible.sample(moments)[:, 0] >= 0.5) & placer.links.enabled(name, moments)
                mesh = placer.shaper.mesh(name)
                if (corners := few.get(_few_corners, mesh)) is not None:
                    placed = list(corners @ matrices[:, :3, :3].swapaxes(1, 2) + matrices[:, None, :3, 3])
                else:
                    placed = [
                        turned.get(_turned_outline, mesh, matrix[:3, :3]) + matrix[:3, 3] if is_shown else _NO_POINTS
                        for matrix, is_shown in zip(matrices, shown.tolist(), strict=True)
                    ]
                outlines[name] = [
                    one if shows else _NO_POINTS for one, shows in zip(placed, shown.tolist(), strict=True)
                ]
        return outlines

    def _trajectories(self, times: Floats) -> dict[str, Floats]:
        """Gives world_from_object at each time, unless the object or an ancestor rests, falls or follows a part."""
        children = defaultdict(list)
        trajectories: dict[str, Floats] = {}
        for name, item in self.scene.objects.items():
            if not (item.rest_on or item.falls):
                children[item.parent and item.parent.text].append(name)
        waiting = [(name, np.eye(4)) for name in children[None]]
        while waiting:
            name, world_from_parent = waiting.pop()
            parent_from_local, local_from_object = self.placer.transforms[name].at(times)
            world_from_local = world_from_parent @ parent_from_local
            trajectories[name] = world_from_local @ local_from_object
            waiting += [(child, world_from_local) for child in children[name]]
        return trajectories


def outline_of(figures: Iterable[Figure]) -> Floats:
    """Gives points that stand for the convex hull of the figures and of what grows on them."""
    parts: list[Floats] = [_NO_POINTS]
    for figure in figures:
        parts.append(outline := figure.cloud.outline)
        for height in figure.growth_heights if len(outline) else ():
            outward = outline - outline.mean(axis=0)
            outward /= np.maximum(np.linalg.norm(outward, axis=1, keepdims=True), 1e-30)
            parts += [outline + 1.2 * height * outward, outline + np.array([0, 1.2 * height, 0])]
    return np.concatenate(parts)


def _entered(item: Object, cloud: PointCloud) -> PointCloud:
    """Gives an object's vertices, with those that an entrance still hides."""
    return replace(cloud, clips=None) if any(effect.header.entrance for effect in item.chain) else cloud


def _few_corners(mesh: Mesh) -> Floats | None:
    """Gives the different vertices of a mesh such as a box, which has so few that they are its outline."""
    corners = np.unique(mesh.positions, axis=0) if len(mesh.positions) <= 3 * _FEW_CORNERS else None
    return corners if corners is not None and len(corners) <= _FEW_CORNERS else None


def _turned_outline(mesh: Mesh, linear: Floats) -> Floats:
    points = (linear @ mesh.positions.T).T
    return points[extremes(points)]


def _bounds(clouds: list[PointCloud]) -> Box:
    return _box([Box.around(cloud.kept if len(cloud.kept) else cloud.points).corners for cloud in clouds])


def _box(points: list[Floats]) -> Box:
    points = [some for some in points if len(some)]
    box = Box.around(np.concatenate(points)) if points else _UNIT_BOX
    return box if box.size else box.padded(0.5)
