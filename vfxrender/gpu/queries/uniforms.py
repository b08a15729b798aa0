"""Turns an object's keys at one instant into the records that its effects and tessellation stages read."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.effects.assembly import UNUSED_MEMBER
from vfxrender.effects.use import Use
from vfxrender.geometry.material import Texture
from vfxrender.gpu.gl.textures import ImageTexture, Textures
from vfxrender.gpu.records.draw_item import TessellationLevels
from vfxrender.gpu.records.effects import Bounds, Clock, EffectParams, InstanceUniforms, ObjectUniforms
from vfxrender.gpu.resources.renderable import Renderable
from vfxrender.transforms import inverse
from vfxrender.values.instant import Instant, nearest_int
from vfxrender.values.nodes import canonical
from vfxrender.world.shapes import longest_side

_WIDTHS = {"vec2": 2, "vec3": 3, "vec4": 4, "direction": 3, "color": 3}
JACOBIAN_STEP = 1e-3  # between a point and its neighbours, as a share of the object's size


def clock_at(instant: Instant) -> Clock:
    timeline = instant.timeline
    return Clock(
        instant.clock, float(instant.moments.phases[0]), timeline.duration, timeline.end, timeline.loop == "true"
    )


def jacobian_share(far: Floats | float, size: Floats | float) -> Floats:
    """Gives the Jacobian's step as a share of `size`. It grows `far` from the origin, where floats are coarse."""
    return np.clip(3e-5 * np.divide(far, size), JACOBIAN_STEP, 0.03)


def object_uniforms(
    renderable: Renderable, world_from_object: Floats, seed: int
) -> tuple[ObjectUniforms, InstanceUniforms]:
    plain = renderable.is_plain, renderable.has_plain_back
    mesh, linear = renderable.item.mesh, world_from_object[:3, :3]
    assert mesh is not None
    size = longest_side(mesh, world_from_object)
    far = np.abs(world_from_object[:3, 3]).max() + np.abs(linear @ mesh.box.center).max()
    share = float(jacobian_share(far, size))
    return (
        ObjectUniforms(Bounds.of(mesh.box), size, *plain, world_from_object, inverse(world_from_object)),
        InstanceUniforms(
            seed % 2**32, -1.0 if np.linalg.det(linear) < 0 else 1.0, (share * mesh.box.size, share * size)
        ),
    )


def effect_params(number: int, use: Use, instant: Instant, textures: Textures) -> EffectParams:
    """Gives all of an effect's parameters but its lists of objects, which need those objects placed."""
    values: dict[str, Any] = {UNUSED_MEMBER: 0}
    images: dict[str, ImageTexture] = {}
    for name, param in use.effect.params.items():
        member, value = use.effect.members[name], use.values[name]
        if param.auto:
            values[f"{member.rstrip('_')}_auto"] = value is None
        if param.type == "image":
            values[f"{member.rstrip('_')}_given"] = value is not None
            images[member] = textures.of(Texture(value), "data") if value else textures.blank
        elif param.type == "choice":
            values[member] = [canonical(choice) for choice in param.choices].index(value)
        elif param.type in _WIDTHS:
            values[member] = np.zeros(_WIDTHS[param.type]) if value is None else instant.value(value)
        elif param.type == "rate":
            values[member] = instant.timeline.whole_cycles(instant.number(value))
        elif param.type == "float":
            values[member] = instant.number(value)
        elif param.type != "objects":
            values[member] = nearest_int(instant.number(value))
    return EffectParams(number, values, images)


def tessellation_levels(renderable: Renderable, instant: Instant, focus: float) -> TessellationLevels | None:
    """Gives None for an object that does not go through the tessellator. `focus` is the camera's."""
    rule, plan = renderable.item.tessellation, renderable.plan
    if plan.stage == "mesh":
        return None
    level = instant.number(rule.level, plan.level)
    # Where detail does not fall with distance these change nothing, and constants let the shadow maps be kept.
    near, far = 0.0, 1.0
    if rule.by_distance:
        near = instant.number(rule.near, min(0.75 * focus, instant.number(rule.far, math.inf) / 4))
        far = instant.number(rule.far, near + max(3 * near, focus))
    min_level = instant.number(rule.min_level, 1) if rule.by_distance else level
    return TessellationLevels(level, min_level, near, far, plan.cells, instant.number(rule.smooth))
