"""Reads KHR_materials_variants: the materials that take the place of a primitive's own under each name."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from vfxrender import limits
from vfxrender.assets.models.gltf.buffers import Buffers
from vfxrender.assets.models.gltf.entries import Entry
from vfxrender.assets.models.gltf.materials import absent, read_material
from vfxrender.assets.models.gltf.nodes import name_of
from vfxrender.geometry.material import Material
from vfxrender.geometry.parts import unique_names

VARIANTS = "KHR_materials_variants"


def materials_of(primitives: Sequence[Entry], root: Entry, buffers: Buffers) -> list[Material]:
    """Gives each primitive's material, with its variants. Primitives that agree in every variant share one."""
    listed = root.extension(VARIANTS).children("variants")
    root.source.check_count(len(listed), limits.MATERIAL_VARIANTS, "material variants")
    names = unique_names([name_of(one) for one in listed], "variant")
    swaps = [_swaps(primitive, names) if names else {} for primitive in primitives]
    own = [one.target("material", "materials") if "material" in one else None for one in primitives]
    used = {entry.index: entry for entry in (*own, *(e for swap in swaps for e in swap.values())) if entry is not None}
    read = root.source.with_images(lambda: {index: read_material(entry, buffers) for index, entry in used.items()})

    shared: dict[object, Material] = {}
    materials = []
    for primitive, entry, swap in zip(primitives, own, swaps, strict=True):
        material = absent(primitive) if entry is None else read[entry.index]
        key = material, frozenset((name, other.index) for name, other in swap.items())
        if names and key not in shared:
            variants = dict.fromkeys(names) | {name: read[other.index] for name, other in swap.items()}
            shared[key] = replace(material, variants=variants)
        materials.append(shared.get(key, material))
    return materials


def _swaps(primitive: Entry, names: Sequence[str]) -> dict[str, Entry]:
    """Gives the primitive's material under each variant that changes it."""
    swaps: dict[str, Entry] = {}
    for mapping in primitive.extension(VARIANTS).children("mappings"):
        numbers = mapping.values.get("variants")
        if not isinstance(numbers, list) or not all(type(one) is int and 0 <= one < len(names) for one in numbers):
            raise mapping.invalid("variants", f"must list some of the file's {len(names)} variants by number")
        swaps |= dict.fromkeys((names[number] for number in numbers), mapping.target("material", "materials"))
    return swaps
