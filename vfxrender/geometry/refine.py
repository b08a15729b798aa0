"""Makes finer meshes of the same shape, without cracks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.geometry.bisection import NONE, Bisection
from vfxrender.geometry.mesh import Mesh, unit


def edge_lengths(positions: Floats, faces: Ints) -> Floats:
    """Gives a row for each face, in which column i is the length of the edge from corner i to the next."""
    edges = positions[np.roll(faces, -1, axis=1)] - positions[faces]
    return np.sqrt(np.einsum("fci,fci->fc", edges, edges))


class _Splitter:
    """Adds vertices on edges. Each new vertex is a blend of two earlier ones."""

    def __init__(self, mesh: Mesh) -> None:
        self.mesh = mesh
        self.faces = mesh.faces.astype(np.int64)
        self.origins = np.arange(len(self.faces))
        self.blends: list[tuple[Ints, Ints, Floats]] = []

    def extended(self, values: Floats, first: int = 0) -> Floats:
        blends, count = self.blends[first:], len(values)
        longer = np.empty((count + sum(len(starts) for starts, _, _ in blends), *values.shape[1:]))
        longer[:count] = values
        for starts, ends, shares in blends:
            longer[count : count + len(starts)] = longer[starts] * (1 - shares) + longer[ends] * shares
            count += len(starts)
        return longer

    def turned(self, rows: Ints, corners: Ints) -> Ints:
        """Gives the columns of these faces, each turned to start at its given corner."""
        return self.faces[rows[:, None], (corners[:, None] + np.arange(3)) % 3].T

    def swap(self, rows: Ints, *pieces: tuple[Ints, Ints, Ints]) -> None:
        self.faces[rows] = np.stack(pieces[0], axis=1)
        self.faces = np.concatenate([self.faces, *(np.stack(piece, axis=1) for piece in pieces[1:])])
        self.origins = np.concatenate([self.origins, *[self.origins[rows]] * (len(pieces) - 1)])

    def result(self) -> Mesh:
        return self.mesh.remade(self.faces, self.origins, self.extended) if self.blends else self.mesh


class _Halver(_Splitter):
    """Also notes the faces that it has split, for a `Bisection`."""

    def __init__(self, mesh: Mesh) -> None:
        super().__init__(mesh)
        self.made_by = np.full(len(self.faces), NONE)
        self.split_faces: list[tuple[Ints, Ints, Ints, Ints]] = []

    def halve(self, rows: Ints, a: Ints, b: Ints, c: Ints, middle: Ints) -> None:
        """Splits these faces at the `middle` of their edge from `a` to `b`."""
        self.split_faces.append((self.faces[rows], self.origins[rows], self.made_by[rows], middle))
        self.made_by[rows] = middle
        self.made_by = np.concatenate([self.made_by, middle])
        self.swap(rows, (a, middle, c), (middle, b, c))


def split_long_edges(mesh: Mesh, longest: float, most_faces: int, scale: Floats | float = 1.0) -> Mesh:
    """Halves every edge above `longest`, measured after `scale`; where that gives too many faces, longer ones stay.

    Whether an edge is halved depends on its length alone, so the faces on both sides agree, across seams too.
    """
    return _halved_within(mesh, longest, most_faces, scale).result()


def bisected(mesh: Mesh, longest: float, most_faces: int, scale: Floats) -> tuple[Mesh, Bisection | None]:
    """Does what `split_long_edges` does, and gives its steps too, if there were any."""
    splitter = _halved_within(mesh, longest, most_faces, scale)
    finer = splitter.result()
    if not splitter.blends:
        return finer, None
    last = splitter.faces, splitter.origins, splitter.made_by, np.full(len(splitter.faces), NONE)
    faces, origins, made_by, split_by = map(np.concatenate, zip(*splitter.split_faces, last, strict=True))
    order, firsts = np.argsort(origins, kind="stable"), [first for _, first, _ in mesh.batches]
    batches = np.searchsorted(firsts, origins[order], "right") - 1
    ends = np.concatenate([np.c_[starts, ends] for starts, ends, _ in splitter.blends])
    return finer, Bisection(faces[order], batches, made_by[order], split_by[order], ends, finer.positions)


def _halved_within(mesh: Mesh, longest: float, most_faces: int, scale: Floats | float) -> _Halver:
    while (splitter := _halved(mesh, mesh.positions * scale, longest, max(most_faces, len(mesh.faces)))) is None:
        longest *= 1.5
    return splitter


def graded(mesh: Mesh, positions: Floats, toward: Floats, longest: float, most_faces: int) -> Mesh:
    """Halves edges down to `longest` round the points `toward`, and leaves them longer the farther away they are.

    `positions` are its vertices in the space of those points. Past `most_faces` the mesh is given back as it is.
    """

    def is_near(middles: Floats, lengths: Floats) -> Floats:
        return np.min([np.linalg.norm(middles - point, axis=-1) for point in toward], axis=0) < 1.5 * lengths

    splitter = _halved(mesh, positions, longest, most_faces, is_near)
    return splitter.result() if splitter else mesh


def _halved(
    mesh: Mesh, points: Floats, longest: float, most_faces: int, only: Callable[[Floats, Floats], Floats] | None = None
) -> _Halver | None:
    """`only` tells from the middles and the lengths of edges which of them may be halved."""
    splitter = _Halver(mesh)
    halved, middles = np.empty(0, np.int64), np.empty(0, np.int64)  # edges by key, ascending, and their new vertices
    rows = np.arange(len(mesh.faces))
    while True:
        lengths = edge_lengths(points, splitter.faces[rows])
        if only:
            corners = points[splitter.faces[rows]]
            lengths *= only((corners + np.roll(corners, -1, axis=1)) / 2, lengths)
        long = lengths.max(axis=1) > longest * 1.0001
        rows, count = rows[long], len(splitter.faces)
        if not len(rows):
            return splitter
        if count + len(rows) > most_faces:
            return None
        a, b, c = splitter.turned(rows, lengths[long].argmax(axis=1))
        keys = np.minimum(a, b) << 32 | np.maximum(a, b)
        fresh = np.setdiff1d(keys, halved)
        order = np.argsort(halved := np.r_[halved, fresh])
        halved, middles = halved[order], np.r_[middles, len(points) + np.arange(len(fresh))][order]
        splitter.blends.append((fresh >> 32, fresh & 0xFFFFFFFF, np.array(0.5)))
        points = splitter.extended(points, -1)
        middle = middles[np.searchsorted(halved, keys)]
        splitter.halve(rows, a, b, c, middle)
        rows = np.r_[rows, count + np.arange(len(rows))]


def cut(mesh: Mesh, field: Floats, levels: Sequence[float], most_faces: int) -> Mesh:
    """Adds edges wherever `field`, which has a number for each vertex, crosses one of `levels`, which are in order.

    Each face is cut into strips at once. Cutting it level by level would also cut the diagonals of the earlier strips.
    A mesh that would get more than `most_faces` is given back as it is.
    """
    field, heights = field.astype(float), np.array(levels, float)
    bands = np.searchsorted(heights, field)  # a vertex's band is the number of levels under it
    first, second, third = bands[mesh.faces.T]
    rows = np.flatnonzero((first != second) | (second != third))
    order = np.argsort(field[mesh.faces[rows]], axis=1, kind="stable")
    low, middle, high = np.take_along_axis(mesh.faces[rows].astype(np.int64), order, axis=1).T
    if not len(rows) or len(mesh.faces) + 2 * int((bands[high] - bands[low]).sum()) > most_faces:
        return mesh

    keys, edges = np.unique(np.r_[low << 32 | high, low << 32 | middle, middle << 32 | high], return_inverse=True)
    starts, ends = keys >> 32, keys & 0xFFFFFFFF
    edge, level = _ranges(bands[starts], bands[ends])
    shares = (heights[level] - field[starts[edge]]) / (field[ends[edge]] - field[starts[edge]])
    counts = bands[ends] - bands[starts]
    long, lower, upper = (len(field) + np.cumsum(counts) - counts - bands[starts])[edges].reshape(3, -1)

    def crossings(face: Ints, level: Ints) -> tuple[Ints, Ints]:
        """Gives the vertices at which a level crosses a face's long edge and its other side, or the face's ends."""
        is_under, is_over = level < bands[low[face]], level >= bands[high[face]]
        sides = long[face], np.where(level < bands[middle[face]], lower[face], upper[face])
        one, other = (np.where(is_under, low[face], np.where(is_over, high[face], side + level)) for side in sides)
        return one, other

    face, band = _ranges(bands[low], bands[high] + 1)
    (a, b), (d, c) = crossings(face, band - 1), crossings(face, band)
    corner = np.where(band == bands[middle[face]], middle[face], b)
    strips, face = np.stack([a, b, c, a, c, d, b, corner, c], axis=1).reshape(-1, 3), np.repeat(face, 3)
    has_area = (strips != np.roll(strips, 1, axis=1)).all(axis=1)
    strips, face = strips[has_area], face[has_area]
    is_mirrored = (order[:, 1] - order[:, 0]) % 3 == 2
    strips = np.where(is_mirrored[face, None], strips[:, ::-1], strips)

    splitter, whole = _Splitter(mesh), np.delete(np.arange(len(mesh.faces)), rows)
    splitter.faces, splitter.origins = np.r_[splitter.faces[whole], strips], np.r_[whole, rows[face]]
    splitter.blends.append((starts[edge], ends[edge], shares[:, None]))
    return splitter.result()


def _ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Gives all the numbers in many ranges, second, and first the index of the range that each is in."""
    counts = stops - starts
    which = np.repeat(np.arange(len(counts)), counts)
    return which, np.arange(len(which)) + (starts + counts - np.cumsum(counts))[which]


def subdivide(mesh: Mesh, level: int, smooth: float = 0) -> Mesh:
    """Cuts each edge into `level` equal parts. `smooth` bulges the faces as the tessellation stage does."""
    if level <= 1:
        return mesh
    i, j = np.nonzero(np.add.outer(np.arange(level + 1), np.arange(level + 1)) <= level)
    weights = np.stack([level - i - j, i, j], axis=1) / level
    number = np.full((level + 2, level + 2), -1)
    number[i, j] = np.arange(len(i))
    here, right, up, across = number[i, j], number[i + 1, j], number[i, j + 1], number[i + 1, j + 1]
    pattern = np.r_[np.c_[here, right, up], np.c_[right, across, up]]
    pattern = pattern[(pattern >= 0).all(axis=1)]
    faces = (pattern + len(i) * np.arange(len(mesh.faces))[:, None, None]).reshape(-1, 3)
    origins = np.repeat(np.arange(len(mesh.faces)), len(pattern))
    finer = mesh.remade(faces, origins, lambda values: (weights @ values[mesh.faces]).reshape(-1, values.shape[1]))
    if not smooth or mesh.welds is None:
        return finer
    flat, normals = finer.positions.reshape(len(mesh.faces), -1, 3), unit(mesh.welds)[mesh.faces]
    heights = np.einsum("fpci,fci->fpc", flat[:, :, None] - mesh.positions[mesh.faces][:, None], normals)
    return replace(finer, positions=(flat - 0.75 * smooth * (heights * weights) @ normals).reshape(-1, 3))
