"""Reads a mesh that is extruded from an SVG file, and keeps whole the shapes that an object hides or moves."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from typing import TYPE_CHECKING

from vfxrender import limits
from vfxrender.errors import InputError, Where, quoted
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.parts import DrawingHierarchy, Extrusion
from vfxrender.scene.keys.parts import OFFSETS, matching
from vfxrender.values.reading import Reading

if TYPE_CHECKING:
    from vfxrender.scene.keys.objects import Object


def extruded(recipe: Extrusion, where: Where, reading: Reading, fates: tuple[Hashable, ...] = ()) -> Mesh:
    """`fates` has for each part the entries of `parts` that can uncover what lies under it."""
    from vfxrender.assets.svg.drawing import trace
    from vfxrender.geometry.relief import relief

    files, name = reading.loader.files, quoted(str(recipe.path))
    data = files.read(recipe.path, limits.SVG_BYTES)
    try:
        patches, parts = trace(recipe.path, data, files, lambda note: reading.log.warn(f"{name} {note}", where), fates)
        mesh = relief(patches, recipe.depth, recipe.bevel, height=1)
    except InputError as error:
        raise InputError(f"cannot make a mesh of {name}: {error}") from None
    hierarchy = DrawingHierarchy.of(parts.parents, parts.is_group, parts.pieces, recipe, where)
    return replace(mesh, part_names=tuple(parts.names), hierarchy=hierarchy)


def with_whole_parts(item: Object, reading: Reading) -> Object:
    """Gives a drawing whose `parts` hide, fade or move some of it a mesh in which those cut no holes in the rest."""
    if not (item.parts and (mesh := item.mesh) and isinstance(drawing := mesh.hierarchy, DrawingHierarchy)):
        return item
    fates: list[tuple[int, ...]] = [()] * len(mesh.part_names)
    for pattern, part in item.parts.items():
        if any(getattr(part, word) for word in ("visible", *OFFSETS)) or "opacity" in part.material_keys:
            try:
                numbers = matching(pattern, mesh, part.where)
            except InputError:  # which is reported when the object is posed
                continue
            for number in numbers.tolist():
                for inner in mesh.parts_under(number):
                    fates[inner] = tuple(sorted({*fates[inner], number}))
    if len(set(fates)) < 2:
        return item
    recipe, where = drawing.extrusion, drawing.where
    whole = reading.loader.once((recipe, *fates), lambda: extruded(recipe, where, reading, tuple(fates)))
    return replace(item, mesh=whole)
