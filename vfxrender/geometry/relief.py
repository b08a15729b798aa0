"""Extrudes flat patches into solids with bevelled edges, as for a title or a logo."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import mapbox_earcut
import numpy as np
from numpy.typing import NDArray

from vfxrender.arrays import Floats, Ints
from vfxrender.color import linear_from_srgb
from vfxrender.errors import InputError
from vfxrender.geometry.material import Image, Material, Texture
from vfxrender.geometry.mesh import Box, Mesh, merge, unit
from vfxrender.geometry.regions import Paint, Patch, edge_keys, islands, lies_within, parted

_CORNER = math.cos(math.radians(28))  # an outline that turns by more than this has a crisp edge there
_MANY_POINTS = 20_000
_LEAST_STEP = 0.001  # by which one level stands out from the next, so that the two do not z-fight
_FRONT = np.array([0.0, 0, 1])
_Seams = list[NDArray[np.bool_]]  # for each ring, which of its edges are seams


def relief(patches: Sequence[Patch], depth: float, bevel: float, height: float | None = None) -> Mesh:
    """Gives a centred solid that faces +z, with UVs flat across it. With `height` it is scaled to that."""
    areas = [(rings, patch) for patch in patches for island in islands(patch.region) for rings in _fillable(island)]
    if not areas:
        raise InputError("it has nothing to draw")
    box = Box.around(np.concatenate([rings[0] for rings, _ in areas]))
    scale = height / box.extent[1] if height else 1.0
    material = cache(lambda paint, is_sheet: _material(paint, box, is_sheet))
    is_large = sum(len(ring) for rings, _ in areas for ring in rings) > _MANY_POINTS
    shapes: dict[object, Mesh] = {}
    bevel, solids = min(bevel, depth / 3), []
    for rings, patch in areas:
        placed = [(ring - box.center) * scale for ring in rings]
        thickness = depth + 2 * patch.level * max(bevel, _LEAST_STEP)
        if patch.seams:
            seams = [np.array([key in patch.seams for key in edge_keys(ring)]) for ring in rings]
            solid = _solid(placed, thickness, bevel, seams)
        elif is_large:  # a long text has the same few letters again and again
            origin = placed[0][0]
            key = patch.level, *(np.rint((ring - origin) * 1e4).astype("i4").tobytes() for ring in placed)
            if key not in shapes:
                shapes[key] = _solid([ring - origin for ring in placed], thickness, bevel).compact()
            solid = replace(shapes[key], positions=shapes[key].positions + np.r_[origin, 0].astype("f4"))
        else:
            solid = _solid(placed, thickness, bevel)
        solids.append(replace(solid, materials=(material(patch.paint, not thickness),)))
    mesh = merge(solids, [patch.part for _, patch in areas])
    return replace(mesh, uvs=mesh.positions[:, :2] / (box.extent * scale).astype(mesh.positions.dtype) + 0.5)


def _fillable(rings: list[Floats]) -> list[list[Floats]]:
    """Parts rings that touch, where earcut would fill a hole or leave a gap."""
    points, faces = _cap(rings)
    filled = np.abs(np.linalg.det(points[faces[:, 1:]] - points[faces[:, :1]])).sum()
    bounded = sum(np.linalg.det(np.stack([r, np.roll(r, -1, axis=0)], axis=1) - points[0]).sum() for r in rings)
    is_right = len(faces) == len(points) + 2 * len(rings) - 4 and math.isclose(filled, bounded, rel_tol=1e-7)
    return [rings] if is_right else parted(rings)


def _material(paint: Paint | None, box: Box, is_sheet: bool) -> Material:
    """A translucent solid shows only its near side, which gives it just the opacity that its designer chose."""
    if paint is None:
        return Material()
    if not isinstance(paint, Texture):
        red, green, blue = map(float, linear_from_srgb(paint[:3]))
        return Material(color=(red, green, blue), opacity=paint[3], double_sided=is_sheet or paint[3] == 1)
    assert isinstance(paint.image, Image) and paint.transform is not None
    point_from_uv = np.r_[np.c_[np.diag(box.extent), box.low], [[0, 0, 1]]]
    texture = replace(paint, transform=paint.transform @ point_from_uv)
    plain = Material(double_sided=is_sheet or not paint.image.has_alpha)
    if paint.image.has_alpha:
        white = Image(paint.image.pixels | np.array([255, 255, 255, 0], np.uint8))
        plain = replace(plain, texture=replace(texture, image=white))
    return replace(plain, texture=texture, recolored=plain)


def _solid(rings: list[Floats], depth: float, bevel: float, seams: _Seams | None = None) -> Mesh:
    """The bevel is cut into the outline, so that the silhouette stays the designer's."""
    if seams and bevel:
        pairs = [_with_run_outs(ring, is_seam, bevel) for ring, is_seam in zip(rings, seams, strict=True)]
        rings, seams = [ring for ring, _ in pairs], [is_seam for _, is_seam in pairs]
    inner, bevel = _bevelled(rings, bevel, seams)
    cap, cap_faces = _cap([_without_repeats(ring) for ring in inner])
    front = np.c_[cap, np.full(len(cap), depth / 2)]
    positions, normals, faces = [front], [np.tile(_FRONT, (len(cap), 1))], [cap_faces]
    if depth:
        positions.append(front * [1, 1, -1])
        normals.append(-normals[0])
        faces.append(cap_faces[:, ::-1] + len(cap))
        count = 2 * len(cap)
        for ring, inset in zip(rings, inner, strict=True):
            wall = _wall(ring, inset, depth, bevel)
            positions.append(wall.positions)
            normals.append(wall.normals)
            faces.append(wall.faces + count)
            count += len(wall.positions)
    used, renumbered = np.unique(np.concatenate(faces), return_inverse=True)
    return Mesh(np.concatenate(positions)[used], renumbered.reshape(-1, 3), np.concatenate(normals)[used])


def _bevelled(rings: list[Floats], bevel: float, seams: _Seams | None) -> tuple[list[Floats], float]:
    """Where the shape is too thin for its bevel it gets a narrower one, or none. A seam gets none."""
    slack = 1e-4 if seams else 1e-9  # along a seam the two outlines differ only by rounding
    seams = seams or [np.zeros(len(ring), bool) for ring in rings]
    for width in (bevel, bevel / 2, bevel / 5) if bevel else ():
        insets = (_inset(ring, np.where(is_seam, 0, width)) for ring, is_seam in zip(rings, seams, strict=True))
        inner = [inset for inset in insets if inset is not None]
        if len(inner) == len(rings) and lies_within(inner, rings, slack):
            return inner, width
    return rings, 0.0


def _runs_out(ring: Floats, is_seam: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Tells at which points a bevel ends at a seam without a convex corner in which to meet it."""
    x, y = _outward(ring)[0].T
    return (is_seam != np.roll(is_seam, 1)) & (np.roll(x, 1) * y - np.roll(y, 1) * x < 0.3)


def _with_run_outs(ring: Floats, is_seam: NDArray[np.bool_], bevel: float) -> tuple[Floats, NDArray[np.bool_]]:
    """Adds a point shortly before each such end, so that the bevel keeps its width up to there."""
    ends, edges = _runs_out(ring, is_seam), np.roll(ring, -1, axis=0) - ring
    has_room, step = ~is_seam & (np.hypot(*edges.T) > 3 * bevel), unit(edges) * bevel
    wanted = np.c_[np.ones(len(ring), bool), has_room & ends, has_room & np.roll(ends, -1)]
    return np.stack([ring, ring + step, ring + edges - step], axis=1)[wanted], np.repeat(is_seam, wanted.sum(axis=1))


def _outward(ring: Floats) -> tuple[Floats, Floats]:
    """Gives each edge's normal and length. Edge i runs from point i to the next."""
    edges = np.roll(ring, -1, axis=0) - ring
    return unit(edges[:, ::-1] * [1, -1]), np.hypot(*edges.T)


def _inset(ring: Floats, widths: Floats) -> Floats | None:
    """Gives where each point goes when the edges move inward. An edge that vanishes leaves both its
    ends at one place.
    """
    outward, ends, alive = _outward(ring)[0], np.roll(ring, -1, axis=0), np.arange(len(ring))
    is_pinned = _runs_out(ring, widths == 0)
    for _ in range(32):
        if len(alive) < 3:
            break
        before = np.roll(alive, 1)
        middle, a, b = (ends[before] + ring[alive]) / 2, outward[before], outward[alive]
        along_a = _dot(a, ends[before] - middle) - widths[before]
        along_b = _dot(b, ring[alive] - middle) - widths[alive]
        # The floors keep a needle's tip from running far off, and two parallel edges from meeting nowhere.
        corners = middle + (a + b) * ((along_a + along_b) / np.maximum(2 + 2 * _dot(a, b), 0.15))[:, None]
        corners += (a - b) * ((along_a - along_b) / np.maximum(2 - 2 * _dot(a, b), 0.01))[:, None]
        corners[is_pinned[alive]] = ring[alive][is_pinned[alive]]
        forward = _dot(np.roll(corners, -1, axis=0) - corners, ends[alive] - ring[alive]) > 0
        if forward.all():
            moved = corners[np.searchsorted(alive, np.arange(len(ring))) % len(alive)]
            return moved if np.hypot(*(moved - ring).T).max() <= 12 * widths.max() else None
        alive = alive[forward]
    return None


def _dot(one: Floats, other: Floats) -> Floats:
    return np.einsum("ij,ij->i", one, other)


def _without_repeats(ring: Floats) -> Floats:
    return ring[(ring != np.roll(ring, 1, axis=0)).any(axis=1)]


def _cap(rings: list[Floats]) -> tuple[Floats, Ints]:
    points, ends = np.concatenate(rings).astype(np.float64), np.cumsum([len(ring) for ring in rings], dtype=np.uint32)
    faces = mapbox_earcut.triangulate_float64(points, ends)
    if len(faces) // 3 != len(points) + 2 * len(rings) - 4:
        # Earcut skips points that are in line, which would leave a crack once an effect bends the face.
        nudges = np.random.default_rng(0).uniform(-1e-9, 1e-9, points.shape)
        faces = mapbox_earcut.triangulate_float64(points + nudges, ends)
    return points, faces.reshape(-1, 3).astype(np.int64)


def _wall(ring: Floats, inset: Floats, depth: float, bevel: float) -> Mesh:
    """Makes the side of a ring. A bevel is flat, as a round one's highlight is thinner than a pixel and crawls."""
    outward, lengths = _outward(ring)
    previous = np.roll(outward, 1, axis=0)
    crisp = _dot(previous, outward) < _CORNER
    # Weighted by length, a straight stem stays flat up to the curve that it runs into.
    blended = unit(previous * np.roll(lengths, 1)[:, None] + outward * lengths[:, None])
    points, leaving = np.repeat(np.arange(len(ring)), 1 + crisp), np.cumsum(1 + crisp) - 1
    sideways = np.c_[blended[points], np.zeros(len(points))]
    sideways[leaving[crisp], :2], sideways[leaving[crisp] - 1, :2] = outward[crisp], previous[crisp]
    rows = [(ring, bevel - depth / 2, sideways), (ring, depth / 2 - bevel, sideways)]
    if bevel:
        back, front = unit(sideways - _FRONT), unit(sideways + _FRONT)
        rows += [(inset, -depth / 2, back), (ring, bevel - depth / 2, back)]
        rows += [(ring, depth / 2 - bevel, front), (inset, depth / 2, front)]
    positions = np.concatenate([np.c_[outline[points], np.full(len(points), z)] for outline, z, _ in rows])
    firsts = len(points) * np.arange(0, len(rows), 2)[:, None]
    a, b = firsts + leaving, firsts + (leaving + 1) % len(points)
    faces = np.stack([a, b, b + len(points), a, b + len(points), a + len(points)], axis=-1).reshape(-1, 3)
    corners = positions[faces]
    has_area = (corners != np.roll(corners, 1, axis=1)).any(axis=2).all(axis=1)
    return Mesh(positions, faces[has_area], np.concatenate([normals for _, _, normals in rows]))
