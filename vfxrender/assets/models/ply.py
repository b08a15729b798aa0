"""Reads PLY models: polygons with normals, colours by vertex or by face, and a texture as MeshLab names it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.assets.models.ply_elements import Table, read_elements
from vfxrender.assets.models.polygons import triangulated
from vfxrender.assets.models.source import Source
from vfxrender.color import linear_from_srgb
from vfxrender.geometry.material import Material, Texture
from vfxrender.geometry.mesh import Mesh, unit
from vfxrender.geometry.normals import creased, distinct, only_used, picked, places
from vfxrender.geometry.winding import wound_outward


def read(source: Source) -> Mesh:
    tables, comments = read_elements(source)
    vertex, face = tables["vertex"], tables["face"]
    positions, listed = _stacked(vertex, "x y z"), face.get("vertex_indices") or face.get("vertex_index")
    if positions is None or listed is None or listed.sizes is None:
        raise source.error("is not a PLY mesh: its vertices need x, y and z, and its faces a list of vertex_indices")
    source.check_numbers(positions, "vertex position")
    if not ((listed.values >= 0) & (listed.values < len(positions))).all():
        raise source.error(f"has a face with a vertex that is not one of its {len(positions):,}")
    corners = listed.values.astype(np.int32)
    triangles, owners = triangulated(positions, corners, listed.sizes, source)
    normals, uvs = _stacked(vertex, "nx ny nz"), _stacked(vertex, "s t", "u v", "texture_u texture_v")
    mesh = Mesh(
        positions=positions,
        faces=corners[triangles],
        normals=np.zeros(positions.shape, "f4") if normals is None else unit(normals).astype("f4"),
        uvs=None if uvs is None else uvs.astype("f4"),
        colors=_colors(vertex),
    )
    mesh = only_used(_with_face_values(mesh, face, listed.sizes, triangles, owners))
    place = places(mesh.positions)[1]
    mesh = creased(wound_outward(mesh, place), place)
    images = [comment[11:].strip() for comment in comments if comment.lower().startswith("texturefile")]
    if len(images) > 1:
        raise source.error("has several textures, and only one can be read from PLY; export it as OBJ or glTF")
    if images and mesh.uvs is not None:
        texture = Texture(source.with_images(lambda: source.texture(images[0], source.path.parent)))
        return replace(mesh, materials=(Material(texture=texture),), colors=None)
    return mesh


def _with_face_values(mesh: Mesh, face: Table, sizes: Ints, triangles: Ints, owners: Ints) -> Mesh:
    """Vertices are split where the faces round them give different UVs or colours."""
    values = {}
    if "texcoord" in face and np.array_equal(np.asarray(face["texcoord"].sizes), 2 * sizes):
        values["uvs"] = face["texcoord"].values.astype("f4").reshape(-1, 2)[triangles.ravel()]
    if mesh.colors is None and (colors := _colors(face)) is not None:
        values["colors"] = np.repeat(colors[owners], 3, axis=0)
    if not values:
        return mesh
    corners = mesh.faces.ravel()
    first, vertices = distinct(corners, *(bits >> 1 for rows in values.values() for bits in rows.view(np.uint32).T))
    split = picked(mesh, corners[first], vertices.reshape(-1, 3))
    own = {name: rows[first] for name, rows in values.items()}
    return replace(split, uvs=own.get("uvs", split.uvs), colors=own.get("colors", split.colors))


def _stacked(table: Table, *spellings: str) -> Floats | None:
    for names in map(str.split, spellings):
        if all(name in table and table[name].sizes is None for name in names):
            return np.stack([table[name].values for name in names], axis=1, dtype=float)
    return None


def _colors(table: Table) -> Floats | None:
    for spelling in ("red green blue", "diffuse_red diffuse_green diffuse_blue", "r g b"):
        if (rgb := _stacked(table, spelling)) is not None:
            declared, alpha = table[spelling.split()[0]].declared, _stacked(table, "alpha")
            full = 65535 if declared == np.uint16 else 1 if declared.kind == "f" and rgb.max() <= 2 else 255
            if alpha is None or not alpha.any():  # scanners write an alpha that they never set
                alpha = np.full((len(rgb), 1), full)
            return np.c_[linear_from_srgb(rgb / full), alpha / full].clip(0, 1).astype("f4")
    return None
