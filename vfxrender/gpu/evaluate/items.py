"""Makes the draw items of one instant: each visible object, and the props, copies and growth of its effects."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from vfxrender.effects.assembly import with_library_words
from vfxrender.geometry.mesh import Mesh
from vfxrender.gpu.evaluate.placement import Placement, Placer
from vfxrender.gpu.evaluate.uniforms import JACOBIAN_STEP, clock_at, effect_params
from vfxrender.gpu.queries.feedback import Question, Subject
from vfxrender.gpu.records.draw_item import DrawItem, GrowthItem, GrowthUniforms, PointCloud
from vfxrender.gpu.records.effects import EffectInputs
from vfxrender.gpu.records.pieces import CLOUD_POINTS
from vfxrender.gpu.records.view import Camera
from vfxrender.gpu.resources.growth import GrowthField
from vfxrender.gpu.resources.variants import Role
from vfxrender.values.instant import Instant, nearest_int


def draw_items(placement: Placement, camera: Camera, names: Iterable[str] | None = None) -> Iterator[DrawItem]:
    """Gives the items of the objects `names`, or of all. Copies and props may depend on `camera`."""
    for name in placement.placer.renderables if names is None else names:
        renderable = placement.placer.renderables[name]
        if placement.is_visible(name):
            yield (body := placement.body(name, camera))
            for role in renderable.roles("props"):
                yield from _props(placement, body, role, camera)
        for role in renderable.roles("copies") if placement.is_enabled(name) else ():
            yield from _copies(placement, name, role, camera)


def growth_values(placer: Placer, body: DrawItem, role: Role, camera: Camera) -> GrowthUniforms:
    """Asks the shader how an effect's growth is set, since its `derive` hook may decide that."""
    subject = Subject(body.renderable, body.deformation.feedback_mesh, body.inputs, camera=camera)
    density, height, near, far = np.maximum(placer.feedback.answers(subject, role.step, Question.GROWTH)[0], 0).tolist()
    return GrowthUniforms(density, height, min(near, far), far)


def growth_item(placer: Placer, layer: GrowthField, body: DrawItem, camera: Camera) -> GrowthItem:
    """Asking for the values makes a GPU finish its work, so they are kept while what `derive` reads stays the same."""
    words = with_library_words(layer.use.effect.code.mentions("derive"))
    read = body.deformation, body.inputs if words & {"clock", "listed_spheres", ".first_age"} else None, camera
    return GrowthItem(layer, body, layer.values.get(lambda _: growth_values(placer, body, layer.role, camera), read))


def growth_field(placer: Placer, name: str, role: Role, camera: Camera) -> GrowthField:
    """Makes a layer with cells that are small enough for the most roots that it has at any of a few times."""
    most_scale, most_density = np.zeros(3), 0.0
    for time in np.linspace(0, placer.timeline.duration, 7)[[0, 1, 2, 3, 5, 6]].tolist():
        body = placer.at(time).body(name)
        scale = np.linalg.norm(body.world_from_object[:3, :3], axis=0)
        density = growth_values(placer, body, role, camera).density
        if density * scale.max() ** 2 > most_density * most_scale.max() ** 2:
            most_scale, most_density = scale, density
    return GrowthField(placer.renderables[name], role, placer.timeline, most_scale, most_density)


def with_textures_of(frame: Instant, item: DrawItem) -> DrawItem:
    """Gives an item the video frames of the frame's own time, so that motion blur does not mix two of them."""
    batches = (one._replace(values=replace(one.values, maps=one.material.maps_at(frame))) for one in item.batches)
    return replace(item, batches=tuple(batches))


def _props(placement: Placement, body: DrawItem, role: Role, camera: Camera) -> Iterator[DrawItem]:
    header = body.renderable.effects[role.step].header
    handedness = 1.0 if header.space == "world" else body.inputs.instance.handedness
    margin = body.margin if body.renderable.effects.projects else 0.0
    for index, primitive in enumerate(header.props):
        instance = replace(
            body.inputs.instance, instance=index, handedness=handedness, jacobian_step=(JACOBIAN_STEP,) * 2
        )
        mesh = placement.placer.resources.prop_mesh(primitive)
        inputs = replace(body.inputs, instance=instance, clock=clock_at(placement.frame))
        cloud = _cloud(placement, body, mesh, inputs, role, camera)
        is_sampled = inputs.pieces and inputs.pieces.rows * len(mesh.positions) > CLOUD_POINTS
        slack = math.inf if is_sampled else margin
        yield DrawItem(body.renderable, role, mesh, inputs, (), None, body.deformation, cloud, slack)


def _copies(placement: Placement, name: str, role: Role, camera: Camera) -> Iterator[DrawItem]:
    """A delayed copy shows the object as it was, but the effect that makes it has its parameters of now."""
    placer, frame = placement.placer, placement.frame
    use = placer.objects[name].effects[role.step]
    rule = use.effect.header.copies
    assert rule is not None
    delay = frame.number(use.values[rule.delay]) if rule.delay else 0.0
    own = effect_params(role.step, use, frame, placer.resources.textures)
    for index in range(1, nearest_int(frame.number(use.values[rule.count])) + 1):
        past = placer.at(frame.time - index * delay) if delay else placement
        if past.is_visible(name):
            body = past.body(name, camera)
            params = tuple(own if one.number == role.step else one for one in body.inputs.params)
            inputs = replace(body.inputs, params=params, instance=replace(body.inputs.instance, instance=index))
            cloud = _cloud(past, body, body.deformation.feedback_mesh, inputs, role, camera)
            yield replace(body, role=role, inputs=inputs, cloud=cloud)


def _cloud(
    placement: Placement, body: DrawItem, mesh: Mesh, inputs: EffectInputs, role: Role, camera: Camera
) -> PointCloud:
    with placement.naming_the_time():
        return placement.placer.feedback.cloud(Subject(body.renderable, mesh, inputs, role, camera))
