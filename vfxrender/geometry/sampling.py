"""Spreads points evenly over a mesh's surface, and tells what the mesh is like at them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.color import linear_from_srgb
from vfxrender.geometry.material import Image, Texture
from vfxrender.geometry.mesh import Mesh, face_normals

_MIDDLE_GREY = 0.18


class Samples(NamedTuple):
    """These are points on a surface. Each is a face and the barycentric weights of its corners."""

    faces: Ints
    weights: Floats

    @classmethod
    def over(cls, positions: Floats, faces: Ints, count: int) -> Samples:
        """Faces get points in proportion to their areas, placed by the R2 low-discrepancy sequence."""
        areas = np.cumsum(np.linalg.norm(face_normals(positions, faces), axis=1))
        steps = np.arange(count) + 0.5
        spots = steps[:, None] * [0.7548777, 0.5698403] % 1
        spots = np.where(spots.sum(axis=1, keepdims=True) > 1, 1 - spots, spots)
        return cls(np.searchsorted(areas, steps / count * areas[-1]), np.c_[spots, 1 - spots.sum(axis=1)])

    def of(self, values: Floats, corners: Ints) -> Floats:
        """Interpolates a row for each vertex into a row for each point. `corners` has the vertices of each face."""
        return np.einsum("sc,sci->si", self.weights, values[corners[self.faces]])


def base_colors(mesh: Mesh, count: int) -> Floats:
    """Gives the linear colour and opacity at `count` points. A surface with no colour, or a video, counts as grey."""
    samples = Samples.over(mesh.positions, mesh.faces, count)
    colors = np.ones((count, 4)) if mesh.colors is None else samples.of(mesh.colors, mesh.faces).astype(float)
    numbers = np.zeros(count, int) if mesh.face_materials is None else mesh.face_materials[samples.faces]
    for number in np.unique(numbers).tolist():
        material, own = mesh.materials[number], numbers == number
        plain = 1.0 if material.texture or mesh.colors is not None else _MIDDLE_GREY
        colors[own] *= [*(material.color or [plain] * 3), material.opacity]
        if material.texture and (uvs := mesh.uvs2 if material.texture.uv_set else mesh.uvs) is not None:
            colors[own] *= _texels(material.texture, samples.of(uvs, mesh.faces)[own])
        if material.alpha == "opaque":
            colors[own, 3] = 1
        colors[own, 3] *= 1 - material.transmission
    return colors


def _texels(texture: Texture, uvs: Floats) -> Floats:
    if not isinstance(texture.image, Image):
        return np.array([*[_MIDDLE_GREY] * 3, 1])
    if texture.transform is not None:
        uvs = uvs @ texture.transform[:2, :2].T + texture.transform[:2, 2]
    pixels = texture.image.pixels
    size = np.array(pixels.shape[1::-1])
    x, y = np.minimum(np.nan_to_num(uvs) % 1 * size, size - 1).astype(int).T
    codes = pixels[-1 - y, x] / np.iinfo(pixels.dtype).max
    return np.c_[linear_from_srgb(codes[:, :3]), codes[:, 3]]
