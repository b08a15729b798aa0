"""Decides where a mesh cracks. As in a brittle solid, each crack runs until it meets an earlier one."""

from __future__ import annotations

import heapq
from collections.abc import Callable
from dataclasses import replace
from itertools import count as counter
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.geometry.fracture.cutting import halves, pieces_of
from vfxrender.geometry.fracture.solids import is_watertight, solid_soup
from vfxrender.geometry.fracture.soup import Soup, Workpiece
from vfxrender.geometry.material import Material
from vfxrender.geometry.mesh import Mesh, unit
from vfxrender.geometry.sampling import Samples

Draw = Callable[[int], Floats]
"""Gives so many new random numbers from -1 to 1."""

_SAMPLES = 48
_TRIES = 4
_AFAR = np.full(3, 100.0)
_CORE = 0.03  # the distance from the blow within which shards get no smaller; the mesh is 1 long
_SMALLEST = 2e-3  # what is smaller than this is not cut again, and a crumb that comes off is dropped
_UNBROKEN = 3  # a part that has no crack yet, such as a far letter of a title, counts as this much larger
_FLAT = 0.4  # a piece that is this much thinner than it is wide cracks right through
_RADIAL = 0.7  # lengths away from the blow count for this much, which makes shards long in that direction


class Shards(NamedTuple):
    """These are the shards of a mesh, still in their places."""

    mesh: Mesh
    numbers: Ints  # each vertex's shard


class _Piece:
    """A piece is a part of the mesh, with a few points that stand for its surface."""

    def __init__(self, soup: Soup) -> None:
        self.soup, vertices = soup, soup.points.reshape(-1, 3)
        faces = np.arange(len(vertices)).reshape(-1, 3)
        self.points = Samples.over(vertices, faces, _SAMPLES).of(vertices, faces)
        self.center = self.points.mean(axis=0)
        self.axes = _principal_axes(self.points - self.center)
        self.extent = np.ptp(vertices @ self.axes.T, axis=0)


def fractured(
    mesh: Mesh, stretch: Floats, count: int, origin: Floats | None, draw: Draw, inside: Material | None = None
) -> Shards:
    """Gives `count` shards that fill the mesh, or more if it has more separate pieces.

    They are smallest near `origin`, or about even without it. That is in the mesh's space, and
    `stretch` takes that to the proportions that it has in the world.
    """
    work = Workpiece(mesh, stretch)
    blow = _AFAR if origin is None else work.from_mesh(origin).clip(work.points.min(axis=0), work.points.max(axis=0))
    waiting, done, order = list[tuple[float, int, _Piece]](), list[_Piece](), counter()

    def add(pieces: list[_Piece], weight: float = 1) -> None:
        for piece in pieces:
            size = np.sqrt(piece.extent[0] * max(piece.extent[1], 0.3 * piece.extent[0]))
            away = (np.linalg.norm(piece.points - blow, axis=1).min() + np.linalg.norm(piece.center - blow)) / 2
            urge = weight * size / (_CORE + away) ** 0.68 * np.exp(0.3 * draw(1)[0])
            heapq.heappush(waiting, (-urge, next(order), piece))

    solid = solid_soup(work)
    whole = [piece for piece in map(_Piece, pieces_of(solid)) if piece.extent[0] > 0]
    add(whole, _UNBROKEN)
    while waiting and (wanted := count - len(waiting) - len(done) + 1) > 1:
        piece = heapq.heappop(waiting)[2]
        if parts := _cracked(work, piece, blow, draw, wanted):
            add(parts)
        else:
            done.append(piece)
    made, numbers = work.assembled([piece.soup for piece in (*done, *(entry[2] for entry in waiting))], inside)
    return Shards(replace(made, is_watertight=is_watertight(solid)), numbers)


def _cracked(work: Workpiece, piece: _Piece, blow: Floats, draw: Draw, most: int) -> list[_Piece]:
    """Gives the pieces that one crack leaves, `most` at most if it can. There are none if the piece will not part."""
    found: list[_Piece] = []
    for _ in range(_TRIES if piece.extent[0] > 2 * _SMALLEST else 0):
        soups = (soup for half in halves(work, piece.soup, *_crack(piece, blow, draw)) for soup in pieces_of(half))
        parts = [part for part in map(_Piece, soups) if part.extent[0] > _SMALLEST]
        found = parts if len(parts) > 1 else found
        if 1 < len(found) <= most:
            break
    return found


def _crack(piece: _Piece, blow: Floats, draw: Draw) -> tuple[Floats, Floats]:
    """Gives a point and the normal of a plane across the piece. Cracks run out from the blow, or else round it."""
    thin = piece.axes[2] * (piece.extent[2] < _FLAT * piece.extent[1])

    def along_face(vector: Floats) -> Floats:
        return unit(vector - thin * (thin @ vector))

    offsets, outward = piece.points - piece.center, along_face(piece.center - blow)
    squeezed = offsets - (1 - _RADIAL) * np.outer(offsets @ outward, outward)
    normal = along_face(_principal_axes(squeezed)[0] + 0.55 * draw(3))
    point = piece.center + normal * 0.6 * (offsets @ normal).std() * draw(1)
    outward = along_face(point - blow)
    if abs(normal @ outward) < 0.7 or np.linalg.norm(point - blow) < 0.25 * piece.extent[0]:
        normal = unit(normal - outward * (outward @ normal) + 0.1 * draw(3))
    else:  # the near side of a crack round the blow is the smaller one
        point = point + (piece.points[(offsets @ outward).argmin()] - point) * (0.3 + 0.3 * draw(1))
    return point, unit(normal + 0.3 * thin * draw(1))  # a slanted face catches the light


def _principal_axes(offsets: Floats) -> Floats:
    """Gives the rows along which points spread most, less and least. Their signs do not depend on the machine."""
    axes = np.linalg.eigh(offsets.T @ offsets)[1].T[::-1]
    return axes * np.where(axes @ [0.8, 0.5, 0.33] < 0, -1, 1)[:, None]
