"""Turns an object's keys at one instant into the records that its effects and tessellation stages read."""

from __future__ import annotations

import math
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.effects.assembly import UNUSED_MEMBER
from vfxrender.effects.use import Use
from vfxrender.geometry.material import Texture
from vfxrender.geometry.mesh import Mesh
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
_COARSENESS = 3e-5  # the least step that 32-bit numbers resolve well, as a share of the distance from the origin
_REST_BOUNDS = WeakKeyDictionary[Mesh, Bounds]()


def clock_at(instant: Instant) -> Clock:
    timeline = instant.timeline
    return Clock(
        instant.clock, float(instant.moments.phases[0]), timeline.duration, timeline.end, timeline.loop == "true"
    )


def jacobian_share(far: Floats | float, size: Floats | float) -> Floats:
    """Gives the Jacobian's step as a share of `size`. It grows `far` from the origin, where floats are coarse."""
    return np.clip(_COARSENESS * np.divide(far, size), JACOBIAN_STEP, 0.03)


def object_uniforms(
    renderable: Renderable, world_from_object: Floats, seed: int
) -> tuple[ObjectUniforms, InstanceUniforms]:
    plain = renderable.is_plain, renderable.has_plain_back
    mesh, linear = renderable.item.mesh, world_from_object[:3, :3]
    assert mesh is not None
    size = longest_side(mesh, world_from_object)
    # Plain floats are several times quicker than NumPy for one matrix, and a crowd has hundreds in each frame.
    (a, b, c, x), (d, e, f, y), (g, h, i, z), _ = world_from_object.tolist()
    rest, volume = _rest_bounds(mesh), a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)
    far = max(abs(x), abs(y), abs(z)) + max(map(abs, (linear @ rest.center).tolist()))
    share = JACOBIAN_STEP if _COARSENESS * far <= JACOBIAN_STEP * size else float(jacobian_share(far, size))
    # The inverse of a scale that has all but died away must still fit in 32 bits.
    undone = np.linalg.inv(world_from_object) if abs(volume) > 1e-20 else inverse(world_from_object).clip(-1e30, 1e30)
    return (
        ObjectUniforms(rest, size, *plain, mesh.spline is not None, world_from_object, undone),
        InstanceUniforms(seed % 2**32, -1.0 if volume < 0 else 1.0, (share * rest.size, share * size)),
    )


def _rest_bounds(mesh: Mesh) -> Bounds:
    """Objects with one mesh share this, so that it is not sent to a program again for each of them."""
    if mesh not in _REST_BOUNDS:
        _REST_BOUNDS[mesh] = Bounds.of(mesh.box)
    return _REST_BOUNDS[mesh]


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
