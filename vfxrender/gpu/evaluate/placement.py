"""Where each object is at one instant and what shape it has, given its parent, its support and its effects."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.errors import InputError
from vfxrender.gpu.cache import Cache
from vfxrender.gpu.evaluate.deformation import Deformer
from vfxrender.gpu.evaluate.object_lists import object_lists
from vfxrender.gpu.evaluate.rest_on import RestOn
from vfxrender.gpu.evaluate.transforms import LocalTransform
from vfxrender.gpu.evaluate.uniforms import clock_at, effect_params, object_uniforms, tessellation_levels
from vfxrender.gpu.queries.feedback import NoFinitePointError, TransformFeedback
from vfxrender.gpu.records.draw_item import Batch, Deformation, DrawItem
from vfxrender.gpu.records.effects import Clock, EffectInputs, InstanceUniforms, ObjectLists, ObjectUniforms
from vfxrender.gpu.records.view import STAND_IN_CAMERA, Camera
from vfxrender.gpu.resources.renderable import Renderable
from vfxrender.gpu.resources.scene import SceneResources
from vfxrender.gpu.resources.variants import BODY
from vfxrender.scene.frame import Frame, nearest_int, span
from vfxrender.transforms import moved
from vfxrender.values.timeline import Timeline

_KEPT_SPHERES = 4096


class Transform(NamedTuple):
    """Where an object is in the world."""

    world_from_local: Floats  # what its children inherit
    world_from_object: Floats  # with an animated `fit` too, which only its own mesh gets


class Placer:
    """What the placements of one timeline share: each object's transform keys, its deformer and their caches."""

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
        self.deformers = {name: Deformer(one, feedback, self._instants(one)) for name, one in renderables.items()}
        self.uniforms = {name: Cache[tuple[ObjectUniforms, InstanceUniforms]]() for name in renderables}
        self.stopped_clock = clock_at(Frame(timeline, 0.0))
        """What effects that do not read the time are given, so that their results can be kept."""
        self._spheres = Cache[Floats](_KEPT_SPHERES)

    def at(self, time: float) -> Placement:
        return Placement(self, Frame(self.timeline, time))

    def past_sphere(self, name: str, time: float) -> Floats:
        return self._spheres.get(lambda name, time: self.at(time).sphere(name), name, time)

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
    """The objects at one instant. Each is worked out when it is first asked for, after those that it depends on."""

    def __init__(self, placer: Placer, frame: Frame) -> None:
        self.placer, self.frame = placer, frame
        self._transforms: dict[str, Transform] = {}
        self._deformed: dict[str, tuple[EffectInputs, Deformation]] = {}

    def transform(self, name: str) -> Transform:
        waiting = [name]  # not by recursion, because a chain of parents may be long
        while name not in self._transforms:
            needs = self.placer.objects[waiting[-1]].needs()
            if missing := [other.text for other in needs if other.text not in self._transforms]:
                waiting += missing
            elif (ready := waiting.pop()) not in self._transforms:
                self._transforms[ready] = self._transform(ready)
        return self._transforms[name]

    def center(self, name: str) -> Floats:
        """Gives the centre of the object's undeformed bounds in the world, or its origin if it has no mesh."""
        mesh, transform = self.placer.objects[name].mesh, self.transform(name)
        return moved(transform.world_from_object, mesh.box.center) if mesh else transform.world_from_local[:3, 3]

    def sphere(self, name: str) -> Floats:
        """Gives the centre and radius of a sphere around the deformed object."""
        if name not in self.placer.renderables or not len(outline := self._deform(name)[1].cloud.outline):
            return np.r_[self.center(name), 0]
        center = (outline.min(axis=0) + outline.max(axis=0)) / 2
        return np.r_[center, np.linalg.norm(outline - center, axis=1).max()]

    def is_visible(self, name: str) -> bool:
        return self.frame.number(self.placer.objects[name].visible) >= 0.5

    def body(self, name: str, camera: Camera = STAND_IN_CAMERA, *, as_support: bool = False) -> DrawItem:
        """Gives the object itself, ready to draw. A support's lists leave out the objects that may rest on it."""
        renderable, frame = self.placer.renderables[name], self.frame
        inputs, shape = self._deform(name)
        if renderable.effects:
            clock = self._clock if renderable.effects.reads_time else inputs.clock
            lists = inputs.lists if as_support else self._lists(name, deformers_only=False)
            inputs = replace(inputs, clock=clock, measures=shape.measures, lists=lists)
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
            if other.text in placer.renderables:
                self._deform(other.text)
        (matrix,), (local_from_object,) = placer.transforms[name].at(np.array([self.frame.time]))
        if item.parent:
            matrix = self._transforms[item.parent.text].world_from_local @ matrix
        if item.rest_on and item.rest_on.text in placer.renderables:
            support = self.body(item.rest_on.text, as_support=True)
            matrix[1, 3] += placer.rest_on.lift(item.mesh, matrix @ local_from_object, support)
        return Transform(matrix, matrix @ local_from_object)

    def _deform(self, name: str) -> tuple[EffectInputs, Deformation]:
        if name not in self._deformed:
            placer, renderable, matrix = (
                self.placer,
                self.placer.renderables[name],
                self.transform(name).world_from_object,
            )
            uses, resources = enumerate(renderable.item.effects), placer.resources
            inputs = EffectInputs(
                *placer.uniforms[name].get(object_uniforms, renderable, matrix, resources.scene.seed),
                clock=self._clock if renderable.effects.moves_with_time else placer.stopped_clock,
                params=tuple(effect_params(number, use, self.frame, resources.textures) for number, use in uses),
                measures=(),
                lists=self._lists(name, deformers_only=True),
            )
            with self.naming_the_time():
                self._deformed[name] = inputs, placer.deformers[name].deformation(inputs)
        return self._deformed[name]

    def _lists(self, name: str, *, deformers_only: bool) -> ObjectLists:
        def sphere_at(other: str, time: float) -> Floats:
            return self.sphere(other) if time == self.frame.time else self.placer.past_sphere(other, time)

        item, textures = self.placer.objects[name], self.placer.resources.textures
        return object_lists(item, self.frame, sphere_at, textures, deformers_only=deformers_only)
