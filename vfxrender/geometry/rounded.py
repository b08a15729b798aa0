"""Makes shapes with round corners: a box, and the flat outlines and slabs of cards and device frames."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.frozen import frozen_with_eq
from vfxrender.geometry.material import Material
from vfxrender.geometry.mesh import Mesh, merge, unit
from vfxrender.geometry.primitives import box, grid

_BOX_STEPS = 5  # segments in each half of a rounded edge
_FRONT = np.array([0.0, 0.0, 1.0])
_SIDES = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])  # of the corners, counter-clockwise from the top right


def rounded_box(size: Floats, radius: float) -> Mesh:
    """Gives a centred box with the UVs of the plain one. The radius is at most half of the shortest side."""
    cube, radius = box(), min(radius, float(size.min()) / 2)
    if not radius:
        return replace(cube, positions=cube.positions * size)
    # Each face reaches halfway round its edges. Its flat grid is pulled in to `radius` from the inner box.
    inner, past = size / 2 - radius, radius * np.tan(np.linspace(0, np.pi / 4, _BOX_STEPS + 1))
    faces = []
    for corner, beside, above, _ in cube.positions.reshape(6, 4, 3):
        right, up = beside - corner, above - corner
        across, along = (np.r_[-(half := inner @ np.abs(axis)) - past[::-1], half + past] for axis in (right, up))
        flat = across[None, :, None] * right + along[:, None, None] * up + np.cross(right, up) * size / 2
        core = np.clip(flat, -inner, inner)
        normals = unit(flat - core)
        faces.append(grid(core + radius * normals, normals, flat / size @ np.stack([right, up], axis=1) + 0.5))
    return merge(faces, [0] * len(faces))


@frozen_with_eq
class RoundedRect:
    """This is an outline in x and y. Two with equal `steps` have equally many points, so a band can join them."""

    width: float
    height: float
    radii: tuple[float, ...] = (0.0,) * 4  # counter-clockwise from the top right
    center: tuple[float, float] = (0.0, 0.0)
    steps: int = 10  # segments in a corner

    def grown(self, margin: float) -> RoundedRect:
        """Gives the outline `margin` further out, or further in if that is negative."""
        radii = tuple(max(radius + margin, 0) for radius in self.radii)
        return replace(self, width=self.width + 2 * margin, height=self.height + 2 * margin, radii=radii)

    @property
    def outward(self) -> Floats:
        """Gives the normal at each point."""
        turns = (np.arange(4)[:, None] + np.linspace(0, 1, self.steps + 1)).ravel() * np.pi / 2
        return _closed(np.stack([np.cos(turns), np.sin(turns), 0 * turns], axis=1))

    def points(self, z: float) -> Floats:
        """Gives (points, 3), counter-clockwise, with the first again at the end."""
        half = np.array([self.width, self.height]) / 2
        radii = np.minimum(self.radii, half.min())[:, None]
        corners = np.c_[self.center + _SIDES * (half - radii), np.full(4, z), radii]
        each = _closed(np.repeat(corners, self.steps + 1, axis=0))
        return each[:, :3] + each[:, 3:] * self.outward

    def band(self, inner: RoundedRect, z: float) -> Mesh:
        """Gives the flat ring between this outline and one inside it, facing +z."""
        return grid(np.stack([self.points(z), inner.points(z)]), _FRONT)

    def face(self, z: float) -> Mesh:
        """Gives what is inside it, facing +z. Its UVs run from 0 to 1 across its width and height."""
        size = np.array([self.width, self.height])
        core = replace(self.grown(-min(max(self.radii), size.min() / 2)), radii=(0.0,) * 4)
        middle = core.points(z)[:: self.steps + 1][[[2, 3], [1, 0]]]
        mesh = merge([one for one in (self.band(core, z), grid(middle, _FRONT)) if len(one.faces)])
        return replace(mesh, uvs=(mesh.positions[:, :2] - self.center) / size + 0.5)

    def rim(self, front: float, back: float, bevel: float, steps: int = 3) -> Mesh:
        """Gives the side of a slab with round edges. It meets the faces of `grown(-bevel)` at both ends."""
        turns = np.linspace(0, np.pi / 2, steps + 1)
        profile = [(turn - np.pi / 2, back + bevel) for turn in turns] + [(turn, front - bevel) for turn in turns]
        points = [self.grown(bevel * (np.cos(turn) - 1)).points(z + bevel * np.sin(turn)) for turn, z in profile]
        normals = [np.cos(turn) * self.outward + np.sin(turn) * _FRONT for turn, _ in profile]
        return grid(np.stack(points), np.stack(normals))


def rounded_rect(
    width: float, height: float, radius: float, center: tuple[float, float] = (0.0, 0.0), steps: int = 10
) -> RoundedRect:
    """Gives an outline whose corners are all alike. The radius is at most half of the shorter side."""
    return RoundedRect(width, height, (min(radius, width / 2, height / 2),) * 4, center, steps)


def made_of(material: Material, pieces: Sequence[Mesh]) -> Mesh:
    """Gives the pieces as one mesh of one material."""
    return merge([replace(piece, materials=(material,), face_materials=None) for piece in pieces if len(piece.faces)])


def _closed(rows: Floats) -> Floats:
    return np.concatenate([rows, rows[:1]])
