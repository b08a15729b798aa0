"""Evaluates the values of a material's layers at one instant: glass, clearcoat, sheen, iridescence and anisotropy."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.geometry.material import Material
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.scene.keys.materials import MaterialOverride
from vfxrender.values.instant import Instant

_THINNEST = 0.02  # the least default thickness of glass, as a share of the object's longest side


@dataclass(frozen=True, eq=False)
class LobeUniforms(UniformBlock):
    """These are the uniforms of pipeline/surface/layers.glsl. Each is a field of `Material`, and
    most are scene keys.
    """

    ior: Floats
    specular: Floats
    specular_color: Floats
    transmission: Floats
    thickness: Floats
    attenuation_color: Floats
    attenuation_distance: Floats
    clearcoat: Floats
    clearcoat_roughness: Floats
    clearcoat_normal_scale: Floats
    sheen: Floats
    sheen_roughness: Floats
    iridescence: Floats
    iridescence_ior: Floats
    iridescence_thickness: Floats
    iridescence_least_thickness: Floats
    anisotropy: Floats
    anisotropy_rotation: Floats


def default_thickness(extent: Floats) -> float:
    """Gives the thickness of glass whose mesh has those sides. A sheet has no inside, and so is a thin wall."""
    shortest, longest = float(extent.min()), float(extent.max())
    return max(shortest, _THINNEST * longest) if shortest > 1e-6 * longest else 0.0


def lobes_at(
    material: Material, finish: MaterialOverride, frame: Instant, color: Floats, extent: Floats
) -> LobeUniforms:
    """`color` is the surface's at that time, and `extent` the sides of the object's mesh."""
    values = {}
    for name in (field.name for field in fields(LobeUniforms)):
        own = getattr(material, name)
        if track := getattr(finish, name, None):
            values[name] = frame.value(track)
        elif own is not None:
            values[name] = np.array(own, float, ndmin=1)
            # A map that the scene gives without its factor shows as it is.
            if getattr(finish, f"{name}_texture", None) and (not values[name].any() or name == "sheen_roughness"):
                values[name] = np.ones_like(values[name])
    thickness = values.setdefault("thickness", np.array([default_thickness(extent)]))
    values.setdefault("attenuation_distance", thickness)
    if finish.has_own_color_sheen:
        values["sheen"] = (0.7 * color / max(color.max(), 1e-6) + 0.3) * max(color.max(), 0.01) ** 0.1
    return LobeUniforms(**values)
