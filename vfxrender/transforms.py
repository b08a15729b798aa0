"""Builds matrices for column vectors. A matrix is named by the spaces that it joins, as in `clip_from_view`."""

from __future__ import annotations

import math

import numpy as np

from vfxrender.arrays import Floats


def rotation(degrees: Floats) -> Floats:
    """Gives the 3 by 3 matrix that turns about x, then y, then z. For n rows of angles it gives n matrices."""
    radians = np.radians(degrees).T
    (sx, sy, sz), (cx, cy, cz) = np.sin(radians).round(15), np.cos(radians).round(15)
    rows = np.array(
        [
            [cy * cz, sx * sy * cz - cx * sz, cx * sy * cz + sx * sz],
            [cy * sz, sx * sy * sz + cx * cz, cx * sy * sz - sx * cz],
            [-sy, sx * cy, cx * cy],
        ]
    )
    return rows if rows.ndim == 2 else rows.transpose(2, 0, 1)


def rotations_about(vectors: Floats) -> Floats:
    """Gives (..., 3, 3) matrices that turn about each vector, by its length in radians."""
    angles = np.linalg.norm(vectors, axis=-1)[..., None, None]
    cross = np.cross(np.eye(3), vectors[..., None, :])
    return np.eye(3) + np.sinc(angles / np.pi) * cross + np.sinc(angles / (2 * np.pi)) ** 2 / 2 * (cross @ cross)


def affine(linear: Floats, offset: Floats | float = 0.0) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = linear, offset
    return matrix


def moved(matrix: Floats, points: Floats) -> Floats:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def inverse(matrix: Floats) -> Floats:
    """Inverts an affine matrix. One that flattens space gets its pseudo-inverse."""
    linear = matrix[:3, :3]
    undone = np.linalg.inv(linear) if abs(np.linalg.det(linear)) > 1e-60 else np.linalg.pinv(linear)
    return affine(undone, -undone @ matrix[:3, 3])


def nearest_rotation(linear: Floats, *, proper: bool = False) -> Floats:
    """Gives a 3 by 3 matrix without its scale and shear, by polar decomposition. A `proper` one does not mirror."""
    left, _, right = np.linalg.svd(linear)
    if proper and np.linalg.det(left @ right) < 0:
        left[:, 2] *= -1
    return left @ right


def facing(back: Floats, turn: float = 0.0) -> Floats:
    """Gives the rows right, up and back of an upright view.

    For a view straight up or down, `turn` (in degrees about y) decides which way is right.
    """
    x, y, z = back / np.linalg.norm(back)
    level = math.hypot(x, z)
    dx, dz = (x / level, z / level) if level > 1e-9 else (math.sin(math.radians(turn)), math.cos(math.radians(turn)))
    return np.array([[dz, 0, -dx], [-y * dx, level, -y * dz], [x, y, z]])


def projection(half_width: float, half_height: float, near: float, far: float, perspective: bool) -> Floats:
    """Gives the matrix from view space to clip space. In perspective, the half sizes are those at a distance of 1."""
    matrix = np.diag([1 / half_width, 1 / half_height, 2 / (near - far), 1])
    matrix[2, 3] = (far + near) / (near - far)
    if perspective:
        matrix[2:, 2:] = [[(far + near) / (near - far), 2 * far * near / (near - far)], [-1, 0]]
    return matrix


def rotations_of(quaternions: Floats) -> Floats:
    """Gives (..., 3, 3) matrices from unit quaternions, written as x, y, z and w."""
    cross = np.cross(np.eye(3), quaternions[..., None, :3])
    return np.eye(3) + 2 * (quaternions[..., 3, None, None] * cross + cross @ cross)


def quaternions_of(rotations: Floats) -> Floats:
    """Undoes `rotations_of` for (n, 3, 3) matrices."""
    trace, products = np.trace(rotations, axis1=1, axis2=2), np.empty((len(rotations), 4, 4))
    # These are the products of the quaternion's components with one another, times four. The largest row is the surest.
    products[:, :3, :3] = rotations + rotations.swapaxes(1, 2) + (1 - trace)[:, None, None] * np.eye(3)
    products[:, 3, :3] = products[:, :3, 3] = (rotations - rotations.swapaxes(1, 2))[:, [2, 0, 1], [1, 2, 0]]
    products[:, 3, 3] = 1 + trace
    rows = products[np.arange(len(products)), products.diagonal(axis1=1, axis2=2).argmax(axis=1)]
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)
