"""A frame's values as the uniforms that `lib/effect.glsl` and `pipeline/use.glsl` declare."""

from __future__ import annotations

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.effects.use import Use
from vfxrender.geometry.material import Texture
from vfxrender.geometry.mesh import Box
from vfxrender.gpu.program import Uniforms
from vfxrender.gpu.textures import Textures
from vfxrender.scene.frame import Frame
from vfxrender.scene.objects import Object
from vfxrender.transforms import inverse
from vfxrender.values.nodes import canonical

_WIDTHS = {"vec2": 2, "vec3": 3, "vec4": 4, "direction": 3, "color": 3}
STENCIL = 1e-3  # the step between a point and its neighbours, as a share of the object's size


def clock_uniforms(frame: Frame) -> Uniforms:
    timeline = frame.timeline
    return {
        "clock.time": frame.clock,
        "clock.phase": float(frame.moments.phases[0]),
        "clock.duration": timeline.duration,
        "clock.period": timeline.end,
        "clock.loops": timeline.loop == "true",
    }


def bounds_uniforms(name: str, box: Box) -> Uniforms:
    size = box.size or 1e-20
    return {f"{name}.low": box.low, f"{name}.high": box.high, f"{name}.center": box.center, f"{name}.size": size}


def object_uniforms(item: Object, world_from_object: Floats) -> Uniforms:
    assert item.mesh is not None
    mesh, finish, linear = item.mesh, item.material, world_from_object[:3, :3]
    size = float((mesh.box.extent * np.linalg.norm(linear, axis=0)).max()) or 1e-20
    own = mesh.colors is not None or any(material.color or material.texture for material in mesh.materials)
    plain = not (own or finish.color or finish.texture)
    card = mesh.materials[0].lighting == "card"
    # Far from the origin a float cannot tell a point from a neighbour that is too near.
    far = np.abs(world_from_object[:3, 3]).max() + np.abs(linear @ mesh.box.center).max()
    share = max(STENCIL, min(3e-5 * far / size, 0.03))
    return bounds_uniforms("object.rest", mesh.box) | {
        "object.size": size,
        "object.plain": plain,
        "object.plain_back": (plain or card) and not (finish.back_color or finish.back_texture or finish.unlit),
        "object.world_from_object": world_from_object,
        "object.object_from_world": inverse(world_from_object),
        "handedness": -1.0 if np.linalg.det(linear) < 0 else 1.0,
        "stencil_step": (share * mesh.box.size, share * size),
    }


def param_uniforms(number: int, use: Use, frame: Frame, textures: Textures) -> Uniforms:
    """All but the lists of objects, which need those objects placed."""
    uniforms: Uniforms = {f"fx{number}_params.fx_unused": 0}
    for name, param in use.effect.params.items():
        member, value = use.effect.members[name], use.values[name]
        full = f"fx{number}_params.{member}"
        if param.auto:
            uniforms[f"{full.rstrip('_')}_auto"] = value is None
        if param.type == "image":
            uniforms[f"{full}_given"] = value is not None
            image = textures.of(Texture(value), "data") if value else textures.blank
            uniforms[f"fx{number}_own_image_{member}"] = image
        elif param.type == "choice":
            uniforms[full] = [canonical(choice) for choice in param.choices].index(value)
        elif param.type in _WIDTHS:
            uniforms[full] = np.zeros(_WIDTHS[param.type]) if value is None else frame.value(value)
        elif param.type == "rate":
            uniforms[full] = frame.timeline.whole_cycles(frame.number(value))
        elif param.type == "float":
            uniforms[full] = frame.number(value)
        elif param.type != "objects":
            uniforms[full] = whole(frame.number(value))
    return uniforms


def whole(number: float) -> int:
    return int(min(max(np.floor(number + 0.5), -(2**31)), 2**31 - 1))
