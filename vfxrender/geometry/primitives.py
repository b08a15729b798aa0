"""Makes the built-in shapes. Each is centred, with a longest side of 1."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.geometry.material import Image, LivePicture, Material, Texture
from vfxrender.geometry.mesh import Mesh, face_normals, merge, unit

AROUND = 64  # segments in a full circle


def grid_faces(grid: Ints, positions: Floats) -> Ints:
    """Gives two triangles for each cell of (rows, columns) of vertex numbers, but for those that have no area."""
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    faces = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    return faces[face_normals(positions, faces).any(axis=1)]


def grid(positions: Floats, normals: Floats, uvs: Floats | None = None) -> Mesh:
    """Makes a sheet of (rows, columns, 3) points. Seen from the front, u runs right along a row and v up the rows."""
    rows, columns = positions.shape[:2]
    points = np.round(positions.reshape(-1, 3), 14) + 0.0  # so that the two sides of a seam meet exactly
    faces = grid_faces(np.arange(rows * columns).reshape(rows, columns), points)
    if uvs is None:
        uvs = np.stack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)), axis=-1)
    used, faces = np.unique(faces, return_inverse=True)
    normals = np.broadcast_to(normals, positions.shape).reshape(-1, 3)
    # At a pole no face uses one end of the row. Its neighbour, which is the same point, takes its place in the grid.
    inward = np.arange(rows * columns).reshape(rows, columns) - (np.arange(columns) == columns - 1)
    numbers = np.searchsorted(used, inward)
    numbers[:, -1] += np.isin(inward[:, -1] + 1, used)
    return Mesh(points[used], faces.reshape(-1, 3), unit(normals)[used], uvs.reshape(-1, 2)[used], grids=(numbers,))


def _quad(right: Floats, up: Floats, out: float = 0) -> Mesh:
    normal = unit(np.cross(right, up))
    sides = np.array([-0.5, 0.5])
    return grid(sides[None, :, None] * right + sides[:, None, None] * up + out * normal, normal)


def plane(width: float = 1, depth: float = 1) -> Mesh:
    return _quad(np.array([width, 0.0, 0.0]), np.array([0.0, 0.0, -depth]))


def card(image: Image | LivePicture) -> Mesh:
    material = Material(texture=Texture(image, ("clamp", "clamp")), lighting="card")
    return replace(_quad(np.array([image.aspect, 0.0, 0.0]), np.array([0.0, 1.0, 0.0])), materials=(material,))


def box() -> Mesh:
    x, y, z = np.eye(3)
    sides = (x, y), (-z, y), (-x, y), (z, y), (x, -z), (x, z)
    return merge([_quad(right, up, 0.5) for right, up in sides], [0] * 6)


def _whole(lathed: list[Mesh]) -> Mesh:
    """Joins surfaces that have the same columns."""
    firsts = np.cumsum([0, *(len(one.positions) for one in lathed[:-1])])
    grids = tuple(one.grids[0] + first for one, first in zip(lathed, firsts, strict=True))
    return replace(merge(lathed, [0] * len(lathed)), grids=grids)


def _lathe(radii: Floats, heights: Floats, outward: Floats | float, upward: Floats | float) -> Mesh:
    """Turns a profile about y, with its seam at the back."""
    turn = np.linspace(-np.pi, np.pi, AROUND + 1)
    ring = np.stack([np.sin(turn), 0 * turn, np.cos(turn)], axis=-1)

    def swept(out: Floats | float, up: Floats | float) -> Floats:
        return np.reshape(out, (-1, 1, 1)) * ring + np.reshape(up, (-1, 1, 1)) * np.array([0, 1, 0])

    return grid(swept(radii, heights), swept(outward, upward))


def _cap(side: float) -> Mesh:
    radii = np.linspace(0, 0.5, 7)[:: -int(side)]
    disc = _lathe(radii, np.full(7, side / 2), 0, side)
    return replace(disc, uvs=disc.positions[:, [0, 2]] * [1, -side] + 0.5)


def sphere() -> Mesh:
    latitude = np.linspace(-np.pi / 2, np.pi / 2, AROUND // 2 + 1)
    return _lathe(np.cos(latitude) / 2, np.sin(latitude) / 2, np.cos(latitude), np.sin(latitude))


def cylinder() -> Mesh:
    return _whole([_lathe(np.full(17, 0.5), np.linspace(-0.5, 0.5, 17), 1, 0), _cap(1), _cap(-1)])


def cone() -> Mesh:
    return _whole([_lathe(np.linspace(0.5, 0, 17), np.linspace(-0.5, 0.5, 17), 2, 1), _cap(-1)])


def disc() -> Mesh:
    rim = _lathe(np.array([0.5, 0]), np.zeros(2), 0, 1)
    return replace(rim, uvs=rim.positions[:, [0, 2]] * [1, -1] + 0.5)


def octagon() -> Mesh:
    """Makes the octagon round `disc`. Its faces are few and fat, since a CPU shades twice along their edges."""
    turn = (np.arange(8) + 0.5) * np.pi / 4
    x, y = 0.5 / np.cos(np.pi / 8) * np.array([np.cos(turn), np.sin(turn)])
    faces = np.array([[0, 2, 4], [4, 6, 0], [0, 1, 2], [2, 3, 4], [4, 5, 6], [6, 7, 0]])
    return Mesh(np.c_[x, np.zeros(8), -y], faces, np.tile([0.0, 1.0, 0.0], (8, 1)), np.c_[x, y] + 0.5)


def torus() -> Mesh:
    turn = np.linspace(-np.pi, np.pi, 29)
    return _lathe(0.35 + 0.15 * np.cos(turn), 0.15 * np.sin(turn), np.cos(turn), np.sin(turn))


def knot() -> Mesh:
    """Makes a trefoil that faces +z and stands on two of its lobes."""

    def path(turn: Floats) -> Floats:
        radius = 2 + 0.95 * np.cos(3 * turn)
        return np.stack([radius * np.sin(2 * turn), radius * np.cos(2 * turn), 1.15 * np.sin(3 * turn)], axis=-1)

    turn = np.linspace(0, 2 * np.pi, 193) % (2 * np.pi)
    center, ahead, behind = path(turn), path(turn + 1e-3), path(turn - 1e-3)
    tangent = unit(ahead - behind)
    side = unit(np.cross(tangent, [0, 0, 1]))
    around = (np.linspace(0, 2 * np.pi, 25) % (2 * np.pi))[None, :, None]
    normals = np.cos(around) * side[:, None] + np.sin(around) * np.cross(tangent, side)[:, None]
    tube = grid(center[:, None] + 0.66 * normals, normals)
    return replace(tube, positions=(tube.positions - tube.box.center) / tube.box.size)


PRIMITIVES: dict[str, Callable[[], Mesh]] = {
    shape.__name__: shape for shape in (box, sphere, cylinder, cone, torus, knot, plane)
}
PROPS = PRIMITIVES | {"disc": disc, "octagon": octagon}
"""An effect can place these shapes as props."""
