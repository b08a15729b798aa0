"""Cuts a soup in two along a plane, closes both halves, and finds the pieces that then hang together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import mapbox_earcut
import numpy as np
import pyclipper

from vfxrender.arrays import Floats, Ints
from vfxrender.geometry.components import components
from vfxrender.geometry.fracture.soup import BROKEN, MATERIAL, NORMAL, POINT, SOLID, TURNED, UV, Soup, Workpiece, joined
from vfxrender.geometry.regions import GRID, Region, islands
from vfxrender.geometry.seams import places
from vfxrender.transforms import facing

_COLLINEAR = 4  # steps of Clipper's grid
_MOST_SHELLS = 800  # that are compared with one another; a soup of more counts as one piece
_TOUCH = 1e-5
_AXES = np.array([way for way in product((-1, 0, 1), repeat=3) if way > (0, 0, 0)], float)


def halves(work: Workpiece, soup: Soup, point: Floats, normal: Floats) -> tuple[Soup, Soup]:
    """Gives what lies behind the plane and what lies in front of it. Either may have no triangles."""
    heights = soup.points @ normal - point @ normal
    is_above = heights > 0
    counts = is_above.sum(axis=1)
    rows = np.flatnonzero(counts % 3)
    # Each triangle that the plane crosses is turned so that its first corner is alone on its side.
    is_lone_above, labels = counts[rows] == 1, soup.labels[rows]
    order = ((is_above[rows] == is_lone_above[:, None]).argmax(axis=1) + np.arange(3)[:, None]) % 3
    (a, b, c), (ha, hb, hc) = soup.corners[rows, order], heights[rows, order][..., None]
    # This form gives the two triangles along an edge the very same point.
    ab, ac = (a * hb - b * ha) / (hb - ha), (a * hc - c * ha) / (hc - ha)
    tips = Soup(np.stack([a, ab, ac], axis=1), labels)
    bases = Soup(np.stack([ab, b, c], axis=1), labels), Soup(np.stack([ab, c, ac], axis=1), labels)

    starts, ends = np.where(is_lone_above[:, None], ab, ac), np.where(is_lone_above[:, None], ac, ab)
    caps = [
        cap
        for solid in np.unique(labels[:, SOLID])
        for own in [labels[:, SOLID] == solid]
        for cap in _caps(work, starts[own], ends[own], labels[own], point, normal)
    ]
    below = [soup.only(counts == 0), tips.only(~is_lone_above), *(one.only(is_lone_above) for one in bases), *caps]
    above = [soup.only(counts == 3), tips.only(is_lone_above), *(one.only(~is_lone_above) for one in bases)]
    for cap in caps:
        above.append(turned := Soup(cap.corners[:, ::-1].copy(), cap.labels))
        turned.corners[..., NORMAL] *= -1
    return joined(below), joined(above)


def _caps(work: Workpiece, starts: Floats, ends: Floats, labels: Ints, point: Floats, normal: Floats) -> Iterator[Soup]:
    """Fills the outline that segments make in a plane, with faces that look along its normal.

    Each area takes its material and its colour from the longest piece of the surface round it.
    """
    axes = facing(normal)[:2]
    first, last = ((corners[:, POINT] - point) @ axes.T for corners in (starts, ends))
    weights = np.linalg.norm(last - first, axis=1) * np.where(labels[:, BROKEN], 1e-3, 1)
    for rings in islands([ring for ring in pyclipper.CleanPolygons(_rings(first, last), _COLLINEAR) if ring]):
        flat = np.concatenate(rings, dtype=np.float64)
        faces = mapbox_earcut.triangulate_float64(flat, np.cumsum([len(ring) for ring in rings], dtype=np.uint32))
        if not len(corners := flat[faces.reshape(-1, 3)]):
            continue
        if np.linalg.det(corners[:, 1:] - corners[:, :1]).sum() < 0:
            corners = corners[:, ::-1]
        is_near = ((first >= flat.min(axis=0) - _TOUCH) & (first <= flat.max(axis=0) + _TOUCH)).all(axis=1)
        model = int((weights * is_near).argmax())
        cap = Soup(np.tile(starts[model], (len(corners), 3, 1)), np.tile(labels[model], (len(corners), 1)))
        cap.corners[..., POINT], cap.corners[..., NORMAL] = corners @ axes + point, work.mesh_normals(normal)
        if (projection := work.uv_projection(int(labels[model, MATERIAL]))) is not None:
            cap.corners[..., UV] = cap.points @ projection[:3] + projection[3]
        cap.labels[:, BROKEN], cap.labels[:, TURNED] = 1, 0
        yield cap


def _rings(first: Floats, last: Floats) -> Region:
    """Joins segments into rings on Clipper's grid. Where the mesh has a hole, a loose end goes to the nearest start."""
    starts, ends = (np.rint(points * GRID).astype(np.int64).tolist() for points in (first, last))
    waiting = defaultdict[tuple[int, ...], list[int]](list)
    for number, start in enumerate(starts):
        waiting[tuple(start)].append(number)
    following = [found.pop() if (found := waiting.get(tuple(end))) else -1 for end in ends]
    if loose := [number for number, other in enumerate(following) if other < 0]:
        free = [number for found in waiting.values() for number in found]
        heads, tails = np.ascontiguousarray(first[free]).view(complex)[:, 0], last[loose] @ [1, 1j]
        for index in np.argsort([np.abs(heads - tail).min() for tail in tails], kind="stable").tolist():
            nearest = int(np.abs(heads - tails[index]).argmin())
            following[loose[index]], heads[nearest] = free[nearest], np.inf
    rings = []
    for number in range(len(starts)):
        ring: list[list[int]] = []
        while (other := following[number]) >= 0:
            ring += starts[number], ends[number]
            following[number], number = -1, other
        rings += [ring] if ring else []
    return rings


def pieces_of(soup: Soup) -> list[Soup]:
    """Parts what does not hang together. Shells that touch or lie within one another, as eyes in a head, stay one."""
    if not len(soup.labels):
        return []
    points = soup.points.reshape(-1, 3)
    faces = places(points).reshape(-1, 3)
    roots = components(int(faces.max()) + 1, faces[:, :2].ravel(), faces[:, 1:].ravel())[faces[:, 0]]
    shells = np.unique(roots, return_inverse=True)[1]
    if not 1 < (count := int(shells.max()) + 1) <= _MOST_SHELLS:
        return [soup]
    # Two shells are apart if there is a gap between them along any of a few axes.
    order = np.argsort(shells, kind="stable")
    along, firsts = soup.points[order].reshape(-1, 3) @ _AXES.T, 3 * np.searchsorted(shells[order], np.arange(count))
    low, high = np.minimum.reduceat(along, firsts), np.maximum.reduceat(along, firsts)
    reaches = (low[:, None] <= high + _TOUCH).all(axis=2)
    pieces = components(count, *np.nonzero(reaches & reaches.T))[shells]
    return [soup.only(pieces == piece) for piece in np.unique(pieces)]
