"""Reads a mesh that is extruded from an SVG file."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace

from vfxrender import limits
from vfxrender.errors import InputError, Where, quoted
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.parts import DrawingHierarchy, Extrusion
from vfxrender.values.reading import Reading


def extruded(recipe: Extrusion, where: Where, reading: Reading, fates: tuple[Hashable, ...] = ()) -> Mesh:
    """`fates` has for each part the entries of `parts` that can uncover what lies under it."""
    from vfxrender.assets.svg.drawing import Traced, stack, trace
    from vfxrender.geometry.relief import relief

    path, files, name = recipe.path, reading.loader.files, quoted(str(recipe.path))
    data = files.read(path, limits.SVG_BYTES)

    def traced_with_notes() -> tuple[Traced, list[str]]:
        notes: list[str] = []
        return trace(path, data, files, notes.append), notes

    try:
        flat, notes = reading.loader.once(("traced", path, data), traced_with_notes)
        for note in notes:
            reading.log.warn(f"{name} {note}", where)
        patches, parts = stack(path, data, files, flat, fates) if fates else flat.patches, flat.parts
        mesh = relief(patches, recipe.depth, recipe.bevel, height=1)
    except InputError as error:
        raise InputError(f"cannot make a mesh of {name}: {error}") from None
    hierarchy = DrawingHierarchy.of(parts.parents, parts.is_group, parts.pieces, recipe, where)
    return replace(mesh, part_names=tuple(parts.names), hierarchy=hierarchy)
