"""Makes the draw items of one instant: each visible object, and the props and copies of its effects."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vfxrender.analysis.times import tracks_of
from vfxrender.caching import Cache, may_reuse
from vfxrender.geometry.mesh import Mesh
from vfxrender.gpu.queries.feedback import Question, Subject, TransformFeedback, naming_the_time
from vfxrender.gpu.queries.object_lists import Purpose, object_lists
from vfxrender.gpu.queries.uniforms import JACOBIAN_STEP, clock_at, effect_params, tessellation_levels
from vfxrender.gpu.records.draw_item import Batch, Deformation, DrawItem, GrowthUniforms
from vfxrender.gpu.records.effects import EffectInputs
from vfxrender.gpu.records.pieces import CLOUD_POINTS
from vfxrender.gpu.records.view import STAND_IN_CAMERA, Camera
from vfxrender.gpu.resources.renderable import Renderable
from vfxrender.gpu.resources.scene import SceneResources
from vfxrender.gpu.resources.variants import BODY, Role
from vfxrender.values.instant import Instant, nearest_int
from vfxrender.world.placement import Placement
from vfxrender.world.pose import Pose
from vfxrender.world.shapes import PointCloud


class DeviceShape(NamedTuple):
    """This is the `Shape` that a device gives, with what it takes to draw it."""

    renderable: Renderable
    inputs: EffectInputs  # without the measures
    deformation: Deformation

    @property
    def mesh(self) -> Mesh:
        return self.deformation.feedback_mesh

    @property
    def cloud(self) -> PointCloud:
        return self.deformation.cloud


def device_shape(placement: Placement, name: str) -> DeviceShape:
    shape = placement.shape(name)
    assert isinstance(shape, DeviceShape)
    return shape


def _batches(renderable: Renderable, mesh: Mesh, instant: Instant, pose: Pose | None) -> tuple[Batch, ...]:
    parts = pose.object_from_part if pose else None
    return tuple(
        Batch(material := renderable.materials[source], material.at(instant, parts), range(first, first + count))
        for source, first, count in mesh.batches
    )


class ItemMaker:
    """Makes draw items of a placement whose shapes are a device's."""

    def __init__(self, resources: SceneResources, feedback: TransformFeedback) -> None:
        self._resources, self._feedback = resources, feedback
        self._start = Instant(resources.scene.timeline(), 0.0)
        self._still_batches = {
            name: Cache[tuple[Batch, ...]]()
            for name, item in resources.scene.objects.items()
            if not (
                item.posing or tracks_of(item.material, *item.part_overrides.values(), *filter(None, [item.shatter]))
            )
        }
        """These objects' materials never change. The evaluator gives every item its frames of video afterwards."""

    def of(self, placement: Placement, name: str, camera: Camera, purpose: Purpose) -> Iterator[DrawItem]:
        """Gives all the items of one object. Copies and props may depend on `camera`."""
        if placement.is_visible(name):
            yield (body := self.body(placement, name, purpose, camera))
            for role in body.renderable.roles("props"):
                yield from self._props(placement, body, role, camera)
        for step, effect in enumerate(placement.placer.objects[name].chain):
            if effect.header.copies and placement.is_enabled(name):
                yield from self._copies(placement, name, Role("copies", step), camera, purpose)

    def body(self, placement: Placement, name: str, purpose: Purpose, camera: Camera = STAND_IN_CAMERA) -> DrawItem:
        """Gives the object itself, ready to draw."""
        (renderable, inputs, shape), instant = device_shape(placement, name), placement.instant
        if renderable.effects:
            clock = clock_at(instant) if renderable.effects.traits.reads_time or not may_reuse() else inputs.clock
            textures = self._resources.textures
            lists = inputs.lists if purpose == "shape" else object_lists(placement, name, textures, purpose)
            inputs = replace(shape.completed(inputs), clock=clock, lists=lists)
        if name in self._still_batches and may_reuse():
            batches = self._still_batches[name].get(self._first_batches, renderable, shape.mesh)
        else:
            batches = _batches(renderable, shape.mesh, instant, shape.pose)
        levels = tessellation_levels(renderable, instant, camera.focus)
        return DrawItem(renderable, BODY, shape.mesh, inputs, batches, levels, shape, shape.cloud, shape.margin)

    def growth_values(
        self, renderable: Renderable, mesh: Mesh, inputs: EffectInputs, role: Role, camera: Camera
    ) -> GrowthUniforms:
        """Asks the shader how an effect's growth is set, since its `derive` hook may decide that."""
        answers = self._feedback.answers(Subject(renderable, mesh, inputs, camera=camera), role.step, Question.GROWTH)
        density, height, near, far = np.maximum(answers[0], 0).tolist()
        return GrowthUniforms(density, height, min(near, far), far)

    def growth_on(self, body: DrawItem, role: Role, camera: Camera) -> GrowthUniforms:
        return self.growth_values(body.renderable, body.deformation.feedback_mesh, body.inputs, role, camera)

    def _first_batches(self, renderable: Renderable, mesh: Mesh) -> tuple[Batch, ...]:
        return _batches(renderable, mesh, self._start, None)

    def _props(self, placement: Placement, body: DrawItem, role: Role, camera: Camera) -> Iterator[DrawItem]:
        header = body.renderable.effects[role.step].header
        handedness = 1.0 if header.space == "world" else body.inputs.instance.handedness
        margin = body.margin if body.renderable.effects.projects else 0.0
        for index, primitive in enumerate(header.props):
            instance = replace(
                body.inputs.instance, instance=index, handedness=handedness, jacobian_step=(JACOBIAN_STEP,) * 2
            )
            mesh = self._resources.prop_mesh(primitive)
            inputs = replace(body.inputs, instance=instance, clock=clock_at(placement.instant))
            with naming_the_time(placement.instant):
                cloud = self._feedback.cloud(Subject(body.renderable, mesh, inputs, role, camera))
            is_sampled = inputs.pieces and inputs.pieces.rows * len(mesh.positions) > CLOUD_POINTS
            slack = math.inf if is_sampled else margin
            yield DrawItem(body.renderable, role, mesh, inputs, (), None, body.deformation, cloud, slack)

    def _copies(
        self, placement: Placement, name: str, role: Role, camera: Camera, purpose: Purpose
    ) -> Iterator[DrawItem]:
        """A delayed copy shows the object as it was, but the effect that makes it has its parameters of now."""
        placer, instant = placement.placer, placement.instant
        use = placer.objects[name].effects[role.step]
        rule = use.effect.header.copies
        assert rule is not None
        delay = instant.number(use.values[rule.delay]) if rule.delay else 0.0
        own = effect_params(role.step, use, instant, self._resources.textures)
        for index in range(1, nearest_int(instant.number(use.values[rule.count])) + 1):
            past = placer.at_own(instant.time - index * delay) if delay else placement
            if past.is_visible(name):
                body = self.body(past, name, purpose, camera)
                params = tuple(own if one.number == role.step else one for one in body.inputs.params)
                inputs = replace(body.inputs, params=params, instance=replace(body.inputs.instance, instance=index))
                subject = Subject(body.renderable, body.deformation.feedback_mesh, inputs, role, camera)
                with naming_the_time(past.instant):
                    cloud = self._feedback.cloud(subject)
                yield replace(body, role=role, inputs=inputs, cloud=cloud)
