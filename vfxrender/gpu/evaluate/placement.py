"""Finds each object's place and shape at one instant, from its parent, its support and its effects."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.caching import Cache
from vfxrender.errors import InputError
from vfxrender.geometry.mesh import Box
from vfxrender.gpu.evaluate.anchors import Anchor, points_under, vertices_under
from vfxrender.gpu.evaluate.colliders import FittedSpheres, bounding_sphere
from vfxrender.gpu.evaluate.deformation import Deformer
from vfxrender.gpu.evaluate.object_lists import object_lists
from vfxrender.gpu.evaluate.piece_deformation import PieceDeformer
from vfxrender.gpu.evaluate.piece_tables import PieceTables
from vfxrender.gpu.evaluate.posing import Poser
from vfxrender.gpu.evaluate.rest_on import RestOn
from vfxrender.gpu.evaluate.transforms import LocalTransform
from vfxrender.gpu.evaluate.uniforms import clock_at, effect_params, object_uniforms, tessellation_levels
from vfxrender.gpu.queries.feedback import NoFinitePointError, Subject, TransformFeedback
from vfxrender.gpu.records.draw_item import Batch, Deformation, DrawItem
from vfxrender.gpu.records.effects import Clock, EffectInputs, InstanceUniforms, ObjectLists, ObjectUniforms
from vfxrender.gpu.records.pose import Pose, only_faces
from vfxrender.gpu.records.view import STAND_IN_CAMERA, Camera
from vfxrender.gpu.resources.renderable import Renderable
from vfxrender.gpu.resources.scene import SceneResources
from vfxrender.gpu.resources.variants import BODY
from vfxrender.scene.keys.links import Links
from vfxrender.transforms import affine, moved
from vfxrender.values.instant import Instant, nearest_int, span
from vfxrender.values.timeline import Timeline

_KEPT_SPHERES = 4096
AnyDeformer = Deformer | PieceDeformer


class Transform(NamedTuple):
    """A transform says where an object is in the world."""

    world_from_local: Floats  # what its children inherit
    world_from_object: Floats  # with an animated `fit` too, which only its own mesh gets


class Placer:
    """Holds what the placements of one timeline share: each object's transform keys, its deformer and their caches."""

    def __init__(
        self,
        resources: SceneResources,
        renderables: dict[str, Renderable],
        timeline: Timeline,
        feedback: TransformFeedback,
        rest_on: RestOn,
    ) -> None:
        self.resources, self.renderables, self.timeline = resources, renderables, timeline
        self.feedback, self.rest_on, self.objects = feedback, rest_on, resources.scene.objects
        self.transforms = {name: LocalTransform(item, timeline) for name, item in self.objects.items()}
        self.links = Links(self.objects)
        self.posers = {
            name: Poser(one.item, self._instants(one)) for name, one in renderables.items() if one.item.posing
        }
        self.anchor = cache(lambda name, part: Anchor(renderables[name].item, part))
        self.fitted = cache(lambda name: FittedSpheres(renderables[name].item, timeline))
        self.deformers = {name: self._deformer(one) for name, one in renderables.items()}
        self.piece_tables = {
            name: PieceTables(one, timeline, resources.textures, self._instants(one))
            for name, one in renderables.items()
            if one.item.pieces
        }
        self.uniforms = {name: Cache[tuple[ObjectUniforms, InstanceUniforms]]() for name in renderables}
        self.stopped_clock = clock_at(Instant(timeline, 0.0))
        """Effects that do not read the time are given this, so that their results can be kept."""
        self._spheres = Cache[Floats](_KEPT_SPHERES)

    def at(self, time: float) -> Placement:
        return Placement(self, Instant(self.timeline, time))

    def past_spheres(self, name: str, time: float) -> Floats:
        return self._spheres.get(lambda name, time: self.at(time).spheres(name), name, time)

    def _deformer(self, renderable: Renderable) -> AnyDeformer:
        if renderable.item.pieces:
            is_drawn = self.timeline.fps is not None
            return PieceDeformer(renderable, self.feedback, self._instants(renderable), is_drawn=is_drawn)
        return Deformer(renderable, self.feedback, self._instants(renderable))

    def _instants(self, renderable: Renderable) -> int:
        """Gives how many instants of an object one frame shows. Its delayed copies may be met again in later frames."""
        counts = (
            use.values[rule.count]
            for use in renderable.item.effects
            if (rule := use.effect.header.copies) and rule.delay
        )
        return 1 + 2 * min(
            max(sum(nearest_int(span(count, self.timeline).max()) for count in counts), 0), limits.COPIES
        )


class Placement:
    """This places the objects at one instant. Each is worked out when first asked for, after those it depends on."""

    def __init__(self, placer: Placer, frame: Instant) -> None:
        self.placer, self.frame = placer, frame
        self._transforms: dict[str, Transform] = {}
        self._deformed: dict[str, tuple[EffectInputs, Deformation]] = {}
        self._poses: dict[str, Pose] = {}
        self._parts: dict[tuple[str, int], Floats] = {}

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
        # A pose moves it by the mean of its vertices' moves, since its bounds jump about with every step.
        pose = self.pose(name)
        return moved(transform.world_from_object, mesh.box.center + (pose.travel if pose else 0))

    def deformed_center(self, text: str) -> Floats:
        """Gives the centre of an object or a part in the world, after posing and effects."""
        name, part = self.placer.links.find(text)
        if part is None and name in self.placer.renderables and self.placer.renderables[name].is_deformed:
            cloud = self._deform(name)[1].cloud
            return (Box.around(cloud.kept) if len(cloud.kept) else cloud.box).center
        return self.center(text)

    def part_transform(self, name: str, part: int) -> Floats:
        """Gives what the children of a part inherit: its object's scale and turn, its own turn, and its centre."""
        if (name, part) not in self._parts:
            placer, transform, anchor = self.placer, self.transform(name), self.placer.anchor(name, part)
            posed = anchor.posed(self.pose(name))
            linear = transform.world_from_local[:3, :3] @ posed[:3, :3]
            matrix = affine(linear, moved(transform.world_from_object, posed[:3, 3]))
            if (renderable := placer.renderables[name]).is_deformed:
                inputs, shape = self._deform(name)
                subject = Subject(renderable, shape.feedback_mesh, shape.completed(inputs))
                with self.naming_the_time():
                    matrix = anchor.deformed(posed, subject, shape, placer.feedback) @ matrix
            self._parts[name, part] = matrix
        return self._parts[name, part]

    def pose(self, name: str) -> Pose | None:
        """Gives None for an object that is always at rest."""
        if name not in self._poses and name in self.placer.posers:
            self._poses[name] = self.placer.posers[name].at(self.frame)
        return self._poses.get(name)

    def spheres(self, text: str) -> Floats:
        """Gives the centres and radii of the spheres that stand for a deformed object or part, always as many."""
        name, part = self.placer.links.find(text)
        points: Floats = np.empty((0, 3))
        if name in self.placer.renderables:
            shape = self._deform(name)[1]
            if part is None and self.placer.objects[name].is_fitted:
                return self.placer.fitted(name).around(shape) * [1, 1, 1, self.is_enabled(name)]
            points = shape.cloud.outline if part is None else points_under(shape, part)[1]
        return (bounding_sphere(points) if len(points) and self.is_enabled(name) else np.r_[self.center(text), 0])[None]

    def is_enabled(self, name: str) -> bool:
        links = self.placer.links
        return name not in links.switches or bool(links.enabled(name, self.frame.moments)[0])

    def is_visible(self, name: str) -> bool:
        if self.frame.number(self.placer.objects[name].visible) < 0.5 or not self.is_enabled(name):
            return False
        return not ((pose := self.pose(name)) and pose.is_hidden)

    def is_shown(self, text: str) -> bool:
        """Tells whether an object is visible, or a part of one that is has not been hidden."""
        name, part = self.placer.links.find(text)
        if not self.is_visible(name):
            return False
        return part is None or not ((pose := self.pose(name)) and pose.hides(part))

    def body(self, name: str, camera: Camera = STAND_IN_CAMERA, *, as_support: bool = False) -> DrawItem:
        """Gives the object itself, ready to draw. A support's lists leave out the objects that may rest on it."""
        renderable, frame = self.placer.renderables[name], self.frame
        inputs, shape = self._deform(name)
        if renderable.effects:
            clock = self._clock if renderable.effects.reads_time else inputs.clock
            lists = inputs.lists if as_support else self._lists(name, deformers_only=False)
            inputs = replace(shape.completed(inputs), clock=clock, lists=lists)
        batches = tuple(
            Batch(material := renderable.materials[source], material.at(frame), range(first, first + count))
            for source, first, count in shape.mesh.batches
        )
        levels = tessellation_levels(renderable, frame, camera.focus)
        return DrawItem(renderable, BODY, shape.mesh, inputs, batches, levels, shape, shape.cloud, shape.margin)

    @contextmanager
    def naming_the_time(self) -> Iterator[None]:
        """Adds the time to an error of transform feedback, which does not know it."""
        try:
            yield
        except NoFinitePointError as error:
            message, where = error.problems[0]
            raise InputError(f"{message} at {self.frame.clock:.4g} s", where) from None

    @cached_property
    def _clock(self) -> Clock:
        return clock_at(self.frame)

    def _transform(self, name: str) -> Transform:
        placer, item = self.placer, self.placer.objects[name]
        for other in item.touches():  # now, in the order of `transform`, so that no later call recurses far
            if (touched := placer.links.find(other.text).name) in placer.renderables:
                self._deform(touched)
        (matrix,), (local_from_object,) = placer.transforms[name].at(np.array([self.frame.time]))
        if item.parent:
            parent, part = placer.links.find(item.parent.text)
            above = self._transforms[parent].world_from_local if part is None else self.part_transform(parent, part)
            matrix = above @ matrix
        if item.rest_on and (support := self._support(item.rest_on.text)):
            matrix[1, 3] += placer.rest_on.lift(self._feet(name, matrix @ local_from_object), support)
        return Transform(matrix, matrix @ local_from_object)

    def _feet(self, name: str, world_from_object: Floats) -> Floats:
        """Gives the points with which an object may touch its support."""
        placer = self.placer
        if isinstance(deformer := placer.deformers.get(name), PieceDeformer):
            return deformer.rigid_cloud(placer.piece_tables[name].at(self.frame, world_from_object))[0].points
        return placer.rest_on.feet(placer.objects[name].mesh, self.pose(name), world_from_object)

    def _support(self, text: str) -> DrawItem | None:
        """Gives the object or the part that something rests on, unless it is left out."""
        name, part = self.placer.links.find(text)
        if name not in self.placer.renderables or not self.is_enabled(name):
            return None
        body = self.body(name, as_support=True)
        if part is None:
            return body
        mesh = only_faces(body.mesh, vertices_under(body.mesh, part)[body.mesh.faces[:, 0]])
        return replace(body, mesh=mesh, batches=(body.batches[0]._replace(faces=range(len(mesh.faces))),))

    def _deform(self, name: str) -> tuple[EffectInputs, Deformation]:
        if name not in self._deformed:
            placer, renderable, matrix = (
                self.placer,
                self.placer.renderables[name],
                self.transform(name).world_from_object,
            )
            uses, resources = enumerate(renderable.item.effects), placer.resources
            is_timed = renderable.effects.moves_with_time and any(
                use.may_move_with_time for use in renderable.item.effects
            )
            inputs = EffectInputs(
                *placer.uniforms[name].get(object_uniforms, renderable, matrix, resources.scene.seed),
                clock=self._clock if is_timed else placer.stopped_clock,
                params=tuple(effect_params(number, use, self.frame, resources.textures) for number, use in uses),
                measures=(),
                lists=self._lists(name, deformers_only=True),
                pieces=placer.piece_tables[name].at(self.frame, matrix) if renderable.item.pieces else None,
            )
            with self.naming_the_time():
                self._deformed[name] = inputs, placer.deformers[name].deformation(inputs, self.pose(name))
        return self._deformed[name]

    def _lists(self, name: str, *, deformers_only: bool) -> ObjectLists:
        def spheres_at(other: str, time: float) -> Floats:
            return self.spheres(other) if time == self.frame.time else self.placer.past_spheres(other, time)

        item, textures = self.placer.objects[name], self.placer.resources.textures
        return object_lists(item, self.frame, spheres_at, textures, deformers_only=deformers_only)
