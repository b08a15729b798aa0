"""Reads Wavefront OBJ models."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from vfxrender.arrays import Ints
from vfxrender.assets.models.mtl import read_materials
from vfxrender.assets.models.obj_lines import Lines, read_lines
from vfxrender.assets.models.polygons import triangulated
from vfxrender.assets.models.source import Source
from vfxrender.color import linear_from_srgb
from vfxrender.geometry.mesh import Mesh, unit
from vfxrender.geometry.normals import creased, distinct, only_used, places, usable
from vfxrender.geometry.parts import unique_names
from vfxrender.geometry.winding import wound_outward


def read(source: Source) -> Mesh:
    lines = read_lines(source)
    source.check_numbers(lines.positions, "vertex position")
    triangles, owners = triangulated(lines.positions, lines.corners[:, 0], lines.sizes, source)
    names, face_materials = _runs(lines, "usemtl")
    libraries = [statement.argument for statement in lines.statements if statement.keyword == "mtllib"]
    materials = read_materials(libraries, names, source)
    if len(names) > 1:
        order = np.argsort(face_materials[owners], kind="stable")
        triangles, owners = triangles[order], owners[order]
    # Objects are the parts; a file with only one is divided by its groups.
    named, face_parts = _runs(lines, "o")
    groups = _runs(lines, "g")
    if len(named) < 2 and (len(groups[0]) > 1 or not named[0]):
        named, face_parts = groups
    mesh, sources = _vertices(lines, triangles, np.repeat(face_parts, lines.sizes))
    if mesh.colors is not None:  # which stand in for the diffuse colour
        materials = [replace(material, color=None) for material in materials]
    mesh = replace(mesh, materials=tuple(materials), face_materials=face_materials[owners])
    if not (has_normal := usable(mesh.normals)).all():
        place = places(lines.positions)[1][sources]
        mesh = creased(
            mesh if has_normal.any() else wound_outward(mesh, place), place, _smoothing_groups(lines)[owners]
        )
    return replace(only_used(mesh), part_names=unique_names([name or "" for name in named]))


def _runs(lines: Lines, keyword: str) -> tuple[list[str | None], Ints]:
    """Gives the arguments of a statement that hold for some face, and for each face which of them does."""
    changes = {0: None} | {s.face: s.argument for s in lines.statements if s.keyword == keyword}
    changes.pop(len(lines.sizes), None)
    numbers = {name: number for number, name in enumerate(dict.fromkeys(changes.values()))}
    chosen = np.array([numbers[name] for name in changes.values()], np.int32)
    return list(numbers), np.repeat(chosen, np.diff([*changes, len(lines.sizes)]))


def _smoothing_groups(lines: Lines) -> Ints:
    """After `s off` each face is a group of its own."""
    names, groups = _runs(lines, "s")
    faceted = np.array([name in ("off", "0") for name in names])[groups]
    return np.where(faceted, -1 - np.arange(len(groups), dtype=np.int32), groups)


def _vertices(lines: Lines, triangles: Ints, corner_parts: Ints) -> tuple[Mesh, Ints]:
    """Makes a vertex for each different corner. Gives the mesh, and the position that each vertex was made from."""
    varying = [column + 1 for column in (*lines.corners.T[1:], corner_parts) if column.min() != column.max()]
    first, vertices = distinct(lines.corners[:, 0], *varying)
    position, uv, normal = lines.corners[first].T
    colors = None
    if lines.colors is not None:
        tints = lines.colors[position] / (255 if lines.colors.max() > 2 else 1)
        colors = np.c_[linear_from_srgb(tints.clip(0, 1)), np.ones(len(first))].astype("f4")
    # Index -1, for none, picks the added row.
    mesh = Mesh(
        positions=lines.positions[position],
        faces=vertices[triangles],
        normals=np.r_[unit(lines.normals), [[0, 0, 0]]].astype("f4")[normal],
        uvs=np.r_[lines.uvs, [[0, 0]]].astype("f4")[uv] if uv.max() >= 0 else None,
        colors=colors,
        parts=corner_parts[first],
    )
    return mesh, position
