"""Cuts the undeformed surface into triangles that each hold a few hundred roots, but only where they are wanted."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vfxrender.arrays import Floats, Ints
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.seams import uvs_of

ROOTS_IN_A_CELL = 400
FALLOFF_STEEPNESS = 5
FADE = 1.25  # this many times the roots that the falloff keeps are drawn; the extra ones shrink away


def density_falloff(x: Floats) -> Floats:
    """Gives the share of the roots that is kept, where `x` runs from 0 at `near` to 1 at `far`."""
    return (1 - x) ** 2 / (1 + FALLOFF_STEEPNESS * x)


class Cells(NamedTuple):
    """Cells are triangles of an undeformed surface, on which roots such as those of grass are placed."""

    corners: Floats  # (n, 3, 11): position, normal, weld and UV. See `of` for what may follow.
    tags: NDArray[np.uint32]  # decided by a cell's face and by the halvings that led to it, so by no view

    @classmethod
    def of(cls, mesh: Mesh, *, with_faces: bool = False) -> Cells:
        """Makes a cell of each face. With `with_faces`, or if it will be posed, corners note their face and weights."""
        values = np.c_[mesh.positions, mesh.normals, mesh.normals if mesh.welds is None else mesh.welds, uvs_of(mesh)]
        corners, numbers = values.astype("f4")[mesh.faces], np.arange(len(mesh.faces), dtype=np.uint32)
        if with_faces or mesh.derivation is not None:
            places = np.empty((len(numbers), 3, 4), "f4")
            places[:, :, :3], places[:, :, 3] = np.eye(3), numbers[:, None]
            corners = np.concatenate([corners, places], axis=2)
        return cls(corners, _scrambled(numbers))

    @property
    def faces(self) -> Ints:
        """Gives the face that each cell lies in, if `of` has noted it."""
        return self.corners[:, 0, 14].astype(int)

    @property
    def weights(self) -> Floats:
        """Gives each corner's barycentric weights in its face, as (n, 3, 3), if `of` has noted them."""
        return self.corners[:, :, 11:14]

    def posed(self, mesh: Mesh) -> Floats:
        """Gives the corners' positions, normals and welds on a pose of the mesh that the cells were made from."""
        values = np.c_[mesh.positions, mesh.normals, mesh.normals if mesh.welds is None else mesh.welds].astype("f4")
        return self.weights @ values[mesh.faces[self.faces]]

    @property
    def positions(self) -> Floats:
        return self.corners[:, :, :3]

    def only(self, chosen: NDArray[np.bool] | Ints) -> Cells:
        return Cells(self.corners[chosen], self.tags[chosen])

    def areas(self, linear: Floats) -> Floats:
        first, second = ((self.positions[:, corner] - self.positions[:, 0]) @ linear.T for corner in (1, 2))
        return np.linalg.norm(np.cross(first, second), axis=1) / 2

    def halved(self, scale: Floats, density: float) -> tuple[Cells, Cells]:
        """Gives the cells that are small enough, and the halves of the rest."""
        edges = (np.roll(self.positions, -1, axis=1) - self.positions) * scale
        squares = np.einsum("fci,fci->fc", edges, edges)
        large = np.maximum(self.areas(np.diag(scale)), squares.max(axis=1) / 12) * density > ROOTS_IN_A_CELL
        corners, tags = self.only(large)
        # The slight bias settles ties between equal edges the same way whatever the rounding.
        first = (squares[large] * [1.0002, 1.0001, 1]).argmax(axis=1)
        a, b, c = (corners[np.arange(len(tags)), (first + step) % 3] for step in range(3))
        halves = np.r_[np.stack([a, (a + b) / 2, c], axis=1), np.stack([(a + b) / 2, b, c], axis=1)]
        return self.only(~large), Cells(halves, _scrambled(np.r_[tags * np.uint32(2), tags * np.uint32(3) + 1]))

    def refined(self, scale: Floats, density: float, wanted: Callable[[Cells], Cells], most: int) -> tuple[Cells, bool]:
        """Halves the cells that `wanted` keeps until all are small. Also tells if that ended before
        there were `most`.
        """
        done: list[Cells] = []
        rest = wanted(self)
        while len(rest.tags) and len(rest.tags) + sum(len(cells.tags) for cells in done) < most:
            small, halves = rest.halved(scale, density)
            done.append(small)
            rest = wanted(halves)
        corners, tags = zip(*done, rest, strict=True)
        return Cells(np.concatenate(corners), np.concatenate(tags)), not len(rest.tags)


def _scrambled(keys: NDArray[np.uint32]) -> NDArray[np.uint32]:
    keys = (keys ^ np.uint32(0x9E3779B9)) * np.uint32(0x85EBCA6B)
    keys = (keys ^ keys >> np.uint32(15)) * np.uint32(0xC2B2AE35)
    return keys ^ keys >> np.uint32(13)
