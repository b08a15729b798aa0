"""Finds each object's place and shape at one instant, from its parent, its support and its effects."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, partial
from typing import NamedTuple, Protocol

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.caching import Cache
from vfxrender.geometry.mesh import Box, Mesh
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.links import Links
from vfxrender.scene.keys.objects import Object
from vfxrender.scene.keys.pieces.declarations import Emit
from vfxrender.transforms import affine, inverse, moved
from vfxrender.values.instant import Instant, nearest_int
from vfxrender.values.ranges import value_range
from vfxrender.values.timeline import Timeline
from vfxrender.values.tracks import Track
from vfxrender.world.anchors import Anchor, points_under, vertices_under
from vfxrender.world.colliders import FittedSpheres, bounding_sphere
from vfxrender.world.emitters import Trail, ViewFit, emitting_span
from vfxrender.world.flights import NO_SIMULATION
from vfxrender.world.pose import Pose
from vfxrender.world.posing import Poser
from vfxrender.world.rest_on import Feet, lift, lowest_rider
from vfxrender.world.shapes import Figure, Shape
from vfxrender.world.shards import ShardPose, ShardPoser
from vfxrender.world.transforms import LocalTransform

_KEPT_SPHERES = 4096
_IDENTITY = np.eye(4)


class Shaper(Protocol):
    """A shaper runs objects' effects, which exist only as GLSL. It is all that the world asks of a device."""

    @property
    def has_live_pictures(self) -> bool:
        """Tells whether a material has a picture that moves, such as a video or an inset."""

    def mesh(self, name: str) -> Mesh:
        """Gives the mesh at rest whose vertices stand for an object."""

    def shape(self, placement: Placement, name: str) -> Shape:
        """Runs the object's effects. Only `Placement.shape` calls this, and keeps the answer."""

    def deformed(self, placement: Placement, name: str, mesh: Mesh) -> Floats:
        """Gives where in the world the object's effects put the vertices of another mesh."""

    def surface(self, placement: Placement, name: str) -> Mesh:
        """Gives the surface that the object's effects leave, in object space and fine enough to collide with."""

    def heights(self, placement: Placement, name: str, part: int | None, points: Floats) -> Floats:
        """Gives the y of the top of the object or its part at each point's x and z, or NaN where it is not there."""

    def piece_outlines(self, instant: Instant, name: str, world_from_object: Floats) -> Floats:
        """Gives points that stand for the object's pieces, without their effects."""

    def figures(self, placement: Placement, name: str, axes: Floats) -> Iterable[Figure]:
        """Gives all that the object shows to a distant camera with these axes."""


class Transform(NamedTuple):
    """A transform says where an object is in the world."""

    world_from_local: Floats  # what its children inherit
    world_from_object: Floats  # with an animated `fit` too, which only its own mesh gets


def instants_shown(item: Object, timeline: Timeline) -> int:
    """Gives how many instants of an object one frame shows. Its delayed copies may be met again in later frames."""
    counts = (use.values[rule.count] for use in item.effects if (rule := use.effect.header.copies) and rule.delay)
    return 1 + 2 * min(max(sum(nearest_int(value_range(count, timeline).max()) for count in counts), 0), limits.COPIES)


def retimed(times: Floats, time: Track | None, timeline: Timeline) -> Floats:
    """Gives the times that a scene's objects see at these of the clip. `time` is the scene's key."""
    if not time:
        return times
    clocks = time.sample(timeline.moments(times))[:, 0].clip(0, timeline.end)
    return clocks if timeline.loop == "false" else timeline.first_times(clocks)


class Placer:
    """Places a scene's objects at any time of one timeline, and holds what those placements share."""

    def __init__(
        self, objects: dict[str, Object], timeline: Timeline, shaper: Shaper, time: Track | None = None
    ) -> None:
        """`time` is the time that the objects see, if that is not the clip's."""
        self.time, self.simulation, self.listens = time, NO_SIMULATION, False
        self.objects, self.timeline, self.shaper = objects, timeline, shaper
        self.bodies = {name: item for name, item in objects.items() if item.mesh is not None}
        """These are the objects that have a mesh. The others are only places."""
        self.links, self.feet = Links(objects), Feet()
        self.transforms = {name: LocalTransform(item, timeline) for name, item in objects.items()}
        self.posers = {name: Poser(one, instants_shown(one, timeline)) for name, one in objects.items() if one.posing}
        self.anchor = cache(lambda name, part: Anchor(objects[name], part))
        self.fitted = cache(lambda name: FittedSpheres(objects[name], timeline))
        self._kept_spheres = Cache[Floats](_KEPT_SPHERES)
        self.view_fit, self._trails = ViewFit(), dict[str, Trail | None]()
        self.shard_poser = cache(lambda broken: ShardPoser(broken, instants_shown(broken.item, timeline)))

    @classmethod
    def of(cls, scene: Stage, timeline: Timeline, shaper: Shaper) -> Placer:
        """Gives the placer of a stage whose simulation, if it needs one, has been run."""
        placer = cls(scene.objects, timeline, shaper, scene.time)
        placer.simulation = scene.baked.simulation or NO_SIMULATION
        placer.listens = scene.hearing is not None
        return placer

    def at(self, time: float) -> Placement:
        """Places the objects at a time of the clip."""
        clip = Instant(self.timeline, time)
        return Placement(self, self.own_instant(clip), clip)

    def at_own(self, time: float) -> Placement:
        """Places the objects at a time of their own, such as one in their past."""
        return Placement(self, instant := Instant(self.timeline, time), instant)

    def at_clock(self, clock: float) -> Placement:
        """Places the objects as they are when their own clock reads this, however the clip loops."""
        return self.at_own(float(self.timeline.first_times(np.array(clock))))

    def own_instant(self, clip: Instant) -> Instant:
        """Gives the instant that the objects see at one of the clip."""
        if not self.time:
            return clip
        (time,) = self.own_times(np.array([clip.time])).tolist()
        return Instant(self.timeline, time, clip.clock if self.listens else None)

    def own_times(self, times: Floats) -> Floats:
        """Gives the times that the objects see at these of the clip."""
        return retimed(times, self.time, self.timeline)

    def past_spheres(self, name: str, time: float) -> Floats:
        return self._kept_spheres.get(self._spheres, name, time)

    def trail(self, name: str) -> Trail | None:
        """Gives None for an object that emits nothing."""
        if name not in self._trails:
            self._trails[name] = self._new_trail(name)
        return self._trails[name]

    def _new_trail(self, name: str) -> Trail | None:
        item = self.objects[name]
        if not isinstance(emit := item.repeat, Emit):
            return None
        lineage = list(self.links.lineage(item))
        tracks = (track for one in lineage for track in (one.position, one.rotation, one.scale, one.fit))
        is_carried = any(one.rest_on or one.falls or one.posing or one.is_deformed for one in lineage[1:])
        moves = is_carried or any(track and track.curve for track in tracks)
        span = emitting_span(emit.start or 0, self.timeline.end if emit.stream else emit.over, self.timeline)
        return Trail(lambda clock: self.at_clock(clock).transform(name).world_from_object, *(span if moves else (0, 0)))

    def _spheres(self, name: str, time: float) -> Floats:
        return self.at_own(time).spheres(name)


class Placement:
    """This places the objects at one instant. Each is worked out when first asked for, after those it depends on."""

    def __init__(self, placer: Placer, instant: Instant, clip_instant: Instant) -> None:
        self.placer, self.instant, self.clip_instant = placer, instant, clip_instant
        """The objects see the first instant, and all else the second. Only a scene's `time` makes them differ."""
        self._transforms: dict[str, Transform] = {}
        self._shapes: dict[str, Shape] = {}
        self._poses: dict[str, Pose] = {}
        self._parts: dict[tuple[str, int], Floats] = {}

    def shape(self, name: str) -> Shape:
        """Gives the vertices of an object that has a mesh, after posing and effects."""
        if name not in self._shapes:
            self._shapes[name] = self.placer.shaper.shape(self, name)
        return self._shapes[name]

    def figures(self, name: str, axes: Floats) -> Iterable[Figure]:
        """Gives the object if it is visible, and its copies and props, which may face a camera with these axes."""
        return self.placer.shaper.figures(self, name, axes)

    def transform(self, name: str) -> Transform:
        waiting = [name]  # not by recursion, because a chain of parents may be long
        while name not in self._transforms:
            needs = (self.placer.links.find(other.text).name for other in self.placer.objects[waiting[-1]].needs())
            if missing := [other for other in needs if other not in self._transforms]:
                waiting += missing
            elif (ready := waiting.pop()) not in self._transforms:
                self._transforms[ready] = self._transform(ready)
        return self._transforms[name]

    def center(self, text: str) -> Floats:
        """Gives what a camera aims at: a part's centre, an object's without its effects, or else its origin."""
        name, part = self.placer.links.find(text)
        if part is not None:
            return self.part_transform(name, part)[:3, 3]
        mesh, transform = self.placer.objects[name].mesh, self.transform(name)
        if mesh is None:
            return transform.world_from_local[:3, 3]
        if shards := self.shards(name):
            return shards.center
        if (flight := self.placer.simulation.flights.get(name)) and self.placer.objects[name].pieces:
            places = flight.poses_at(flight.step_at(self.instant.clock))[:, :3] - flight.poses[0, :, :3]
            return moved(transform.world_from_object, mesh.box.center) + places.mean(axis=0)
        # A pose moves it by the mean of its vertices' moves, since its bounds jump about with every step.
        pose = self.pose(name)
        return moved(transform.world_from_object, mesh.box.center + (pose.travel if pose else 0))

    def deformed_center(self, text: str) -> Floats:
        """Gives the centre of an object or a part in the world, after posing and effects."""
        name, part = self.placer.links.find(text)
        if part is None and name in self.placer.bodies and self.placer.objects[name].is_deformed:
            cloud = self.shape(name).cloud
            return (Box.around(cloud.kept) if len(cloud.kept) else cloud.box).center
        return self.center(text)

    def part_transform(self, name: str, part: int) -> Floats:
        """Gives what the children of a part inherit: its object's scale and turn, its own turn, and its centre."""
        if (name, part) not in self._parts and (shards := self.shards(name)):
            vertices = np.flatnonzero(vertices_under(shards.broken.mesh, part))
            center = shards.center_of(vertices) if len(vertices) else shards.center
            self._parts[name, part] = affine(self.transform(name).world_from_local[:3, :3], center)
        if (name, part) not in self._parts:
            placer, transform, anchor = self.placer, self.transform(name), self.placer.anchor(name, part)
            posed = anchor.posed(self.pose(name))
            linear = transform.world_from_local[:3, :3] @ posed[:3, :3]
            matrix = affine(linear, moved(transform.world_from_object, posed[:3, 3]))
            if placer.objects[name].is_deformed:
                deform = partial(placer.shaper.deformed, self, name)
                matrix = anchor.deformed(posed, transform.world_from_object, self.shape(name), deform) @ matrix
            self._parts[name, part] = matrix
        return self._parts[name, part]

    def pose(self, name: str) -> Pose | None:
        """Gives None for an object that is always at rest."""
        if name not in self._poses and name in self.placer.posers:
            self._poses[name] = self.placer.posers[name].at(self.instant)
        return self._poses.get(name)

    def shards(self, name: str) -> ShardPose | None:
        """Gives None for an object that is whole."""
        broken = self.placer.simulation.breaks.get(name)
        if broken and broken.has_happened(self.instant.clock):
            return self.placer.shard_poser(broken).at(self.instant.clock)
        return None

    def spheres(self, text: str) -> Floats:
        """Gives the centres and radii of the spheres that stand for a deformed object or part, always as many."""
        name, part = self.placer.links.find(text)
        points: Floats = np.empty((0, 3))
        if name in self.placer.bodies:
            shape = self.shape(name)
            if part is None and self.placer.objects[name].is_fitted:
                return self.placer.fitted(name).around(shape) * [1, 1, 1, self.is_enabled(name)]
            points = shape.cloud.outline if part is None else points_under(shape, part)[1]
        return (bounding_sphere(points) if len(points) and self.is_enabled(name) else np.r_[self.center(text), 0])[None]

    def is_enabled(self, name: str) -> bool:
        links = self.placer.links
        return name not in links.switches or bool(links.enabled(name, self.instant.moments)[0])

    def is_visible(self, name: str) -> bool:
        if self.instant.number(self.placer.objects[name].visible) < 0.5 or not self.is_enabled(name):
            return False
        return not ((pose := self.pose(name)) and pose.is_hidden)

    def is_shown(self, text: str) -> bool:
        """Tells whether an object is visible, or a part of one that is has not been hidden."""
        name, part = self.placer.links.find(text)
        if not self.is_visible(name):
            return False
        return part is None or not ((pose := self.pose(name)) and pose.hides(part))

    def _transform(self, name: str) -> Transform:
        placer, item = self.placer, self.placer.objects[name]
        for other in item.touches():  # now, in the order of `transform`, so that no later call recurses far
            if (touched := placer.links.find(other.text).name) in placer.bodies:
                self.shape(touched)
        if item.falls and (simulated := self._simulated(name)):
            return simulated
        matrix, local_from_object = placer.transforms[name].at_one(self.instant.time, self.instant.heard)
        above: Floats = _IDENTITY
        if item.parent:
            parent, part = placer.links.find(item.parent.text)
            above = self._transforms[parent].world_from_local if part is None else self.part_transform(parent, part)
            matrix = above @ matrix
        if item.particles:
            inherited = float(np.linalg.norm(above[:3, :3], axis=0).mean())
            matrix = placer.view_fit.applied(matrix, inherited, is_centred=item.particles.is_centred)
        if item.rest_on:
            matrix[1, 3] += self._lift(name, matrix @ local_from_object, item.rest_on.text)
        return Transform(matrix, matrix @ local_from_object)

    def _simulated(self, name: str) -> Transform | None:
        """Gives the transform of an object that has broken or been let go. One with pieces keeps to its keys."""
        placer, flight = self.placer, self.placer.simulation.flights.get(name)
        if shards := self.shards(name):
            return Transform(shards.broken.world_from_local, shards.broken.world_from_object)
        if not flight or placer.objects[name].pieces or not flight.are_free(self.instant.clock)[0]:
            return None
        (matrix,) = flight.matrices(flight.step_at(self.instant.clock))
        if not placer.objects[name].fit:
            return Transform(matrix, matrix)
        local_from_object = placer.transforms[name].at(placer.timeline.first_times(flight.starts))[1][0]
        return Transform(matrix @ inverse(local_from_object), matrix)

    def _lift(self, name: str, world_from_object: Floats, text: str) -> float:
        """Gives how far an object must rise to touch what it rests on, unless that is left out."""
        placer, item, (support, part) = self.placer, self.placer.objects[name], self.placer.links.find(text)
        if support not in placer.bodies or not self.is_enabled(support):
            return 0.0
        if item.pieces:
            feet = placer.shaper.piece_outlines(self.instant, name, world_from_object)
        elif item.mesh:
            feet = placer.feet.of(item.mesh, self.pose(name), world_from_object)
        else:
            riders = (placer.objects[other] for other in placer.links.children.get(name, ()))
            feet = moved(world_from_object, np.array([[0, lowest_rider(riders, self.instant), 0]]))
        return lift(feet, placer.shaper.heights(self, support, part, feet))
