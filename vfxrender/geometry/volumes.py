"""Says how thick glass is. glTF gives a thickness in its node's space, and an attenuation distance in the model's."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.frozen import frozen
from vfxrender.geometry.material import Material

_THINNEST = 0.02  # the least default thickness of glass, as a share of the object's longest side
_MOST_VOLUMES = 64  # of one primitive; each is a draw call
_STEPS_TO_DOUBLE = 8  # past that, copies whose scales round to the same step share a material


@frozen
class Volume(Material):
    """A volume is the glass of one part of a model. Its `thickness` is that at rest, and follows the part's scale."""

    part: int = 0
    part_thickness: float = 0.0  # in the part's own space

    @property
    def has_lengths(self) -> bool:
        return True

    def thickness_in(self, object_from_part: Floats) -> float:
        """Gives the thickness in a pose, which has a matrix for each part."""
        return self.part_thickness * float(_scales(object_from_part[self.part]))


def default_thickness(extent: Floats) -> float:
    """Gives the thickness of glass whose mesh has those sides. A sheet has no inside, and so is a thin wall."""
    shortest, longest = float(extent.min()), float(extent.max())
    return max(shortest, _THINNEST * longest) if shortest > 1e-6 * longest else 0.0


def placed_materials(material: Material, parts: list[int], matrices: Floats) -> tuple[tuple[Material, ...], Ints]:
    """Gives the materials of a primitive that these parts show under these matrices, and which one each part has."""
    if not material.has_lengths:
        return (material,), np.zeros(len(parts), int)
    scales, numbers = _scales(matrices), np.arange(len(parts))
    firsts = numbers
    if len(parts) > _MOST_VOLUMES:
        steps = np.rint(_STEPS_TO_DOUBLE * np.log2(np.maximum(scales, 1e-30)))
        _, firsts, numbers = np.unique(steps, return_index=True, return_inverse=True)
    return tuple(_volume(material, parts[first], float(scales[first])) for first in firsts), numbers


def _volume(material: Material, part: int, scale: float) -> Material:
    variants = {name: one and _volume(one, part, scale) for name, one in material.variants.items()}
    if not material.thickness:
        return replace(material, variants=variants)
    fields: dict[str, Any] = vars(material) | {"variants": variants, "thickness": material.thickness * scale}
    return Volume(**fields, part=part, part_thickness=material.thickness)


def _scales(matrices: Floats) -> Floats:
    return np.cbrt(np.abs(np.linalg.det(matrices[..., :3, :3])))
