"""Decides what is inside a mesh. A surface that nearly closes bounds a solid, and any other is a thin pane."""

from __future__ import annotations

import numpy as np

from vfxrender.arrays import Floats, Ints, Mask
from vfxrender.geometry.fracture.soup import (
    BROKEN,
    MATERIAL,
    NORMAL,
    PART,
    POINT,
    SOLID,
    TURNED,
    Soup,
    Workpiece,
    joined,
)
from vfxrender.geometry.mesh import sums, unit
from vfxrender.geometry.normals import distinct
from vfxrender.geometry.sampling import Samples
from vfxrender.geometry.seams import places
from vfxrender.geometry.winding import is_closed, shells_of, winding_number

PANE_THICKNESS = 0.012  # as a share of the mesh's longest side
_PROBES = 64
_ENCLOSED = 0.94  # the winding number from which a point is inside; it is 0.5 behind a sheet, and 0.8 in a bowl
_MOSTLY = 0.7  # of a solid's surface has its inside behind it
_SHARED, _PANES = -1, -2  # values of `SOLID`


def solid_soup(work: Workpiece) -> Soup:
    """Gives the mesh's triangles, with those that it takes to give its open surfaces a thickness."""
    soup, corners = work.soup(), places(work.points)[work.mesh.faces].ravel()
    # Solids of different parts or colours may share walls, as a drawing's do, and are still shells of their own.
    faces = distinct(corners, *np.repeat(soup.labels[:, [MATERIAL, PART]], 3, axis=0).T)[1].reshape(-1, 3)
    shells, turned, is_open = shells_of(faces)
    volumes = _volumes(soup, shells, turned)
    # Faces that disagree with their neighbours, such as the back of a thick card, are turned outward for the cuts.
    is_mixed = np.bincount(shells, turned) > 0
    turned = turned ^ (is_mixed & (volumes < 0))[shells]
    soup.corners[turned], soup.labels[turned, TURNED] = soup.corners[turned, ::-1], 1
    faces = np.where(turned[:, None], faces[:, ::-1], faces)

    is_flat = np.abs(volumes) < 1e-6 * np.bincount(shells, np.linalg.norm(soup.face_normals, axis=1)) ** 1.5
    is_pane = is_open | is_flat
    is_pane = (is_pane & ~_have_insides(soup, shells) if is_pane.any() else is_pane)[shells]
    # The cuts through each material's closed shells are filled apart, so that a drawing's colours go right through.
    has_cavities = (~is_open & ~is_mixed & ~is_flat & (volumes < 0)).any()
    soup.labels[:, SOLID] = np.where(is_open[shells] | has_cavities, _SHARED, soup.labels[:, MATERIAL])
    if not is_pane.any():
        return soup
    return joined([soup.only(~is_pane), _thickened(work, soup.only(is_pane), faces[is_pane])])


def _volumes(soup: Soup, shells: Ints, turned: Mask) -> Floats:
    """Gives six times each shell's volume, as seen from its own middle."""
    anchors, counts = soup.points[:, 0], np.bincount(shells)
    anchors = anchors - (sums(shells, anchors, len(counts)) / counts[:, None])[shells]
    return np.bincount(shells, np.einsum("ij,ij->i", anchors, soup.face_normals) * np.where(turned, -1, 1)).astype(
        float
    )


def _have_insides(soup: Soup, shells: Ints) -> Mask:
    """Tells for each shell whether the whole mesh wraps round the points just behind it.

    Jacobson et al. 2013, "Robust Inside-Outside Segmentation using Generalized Winding Numbers". Holes, seams and
    shells that only close one another make no difference to that. A shell too small for a probe goes with the rest.
    """
    points = soup.points.astype("f4")
    vertices, faces = points.reshape(-1, 3), np.arange(3 * len(points)).reshape(-1, 3)
    samples = Samples.over(vertices, faces, _PROBES)
    probes = (samples.of(vertices, faces) - 1e-4 * unit(soup.face_normals[samples.faces])).astype("f4")
    is_inside = np.array([winding_number(points - probe) > _ENCLOSED for probe in probes])
    inside, probed = (np.bincount(shells[samples.faces], weights, shells.max() + 1) for weights in (is_inside, None))
    return np.where(probed > 0, inside >= _MOSTLY * probed, is_inside.mean() >= _MOSTLY)


def _thickened(work: Workpiece, front: Soup, faces: Ints) -> Soup:
    """Adds a back, and walls along the open edges. `faces` has the numbers of the corners' places."""
    normals, count = front.face_normals, int(faces.max()) + 1
    shared = sums(faces.ravel(), np.repeat(normals, 3, axis=0), count)
    is_cancelled = np.linalg.norm(shared, axis=1) <= 1e-3 * np.bincount(
        faces.ravel(), np.repeat(np.linalg.norm(normals, axis=1), 3), count
    )
    outward = np.where(is_cancelled[faces, None], unit(normals)[:, None], unit(shared)[faces])
    # Where a sheet has a face for each side, each of the two grows outward.
    is_double = is_cancelled[faces].all(axis=1)[:, None, None]
    front.labels[:, SOLID] = _PANES
    behind = front.corners.copy()
    behind[..., POINT] -= PANE_THICKNESS * outward * ~is_double
    front.corners[..., POINT] += PANE_THICKNESS / 2 * outward * is_double

    # The back of a card stays the back of a face, so that it looks as it did.
    is_card = np.array([one.lighting == "card" for one in work.mesh.materials])[front.labels[:, MATERIAL]]
    back = Soup(behind[:, ::-1].copy(), front.labels.copy())
    back.labels[is_card, TURNED] ^= 1
    back.corners[~is_card, :, NORMAL] *= -1

    starts, ends = faces.astype(np.int64), np.roll(faces, -1, axis=1).astype(np.int64)
    rows, first = np.nonzero(~np.isin(starts << 32 | ends, ends << 32 | starts) | is_double[:, 0])
    second = (first + 1) % 3
    a, b, c, d = front.corners[rows, second], front.corners[rows, first], behind[rows, first], behind[rows, second]
    walls = Soup(np.concatenate([np.stack([a, b, c], 1), np.stack([a, c, d], 1)]), np.tile(front.labels[rows], (2, 1)))
    walls.corners[..., NORMAL] = work.mesh_normals(walls.face_normals)[:, None]
    walls.labels[:, BROKEN], walls.labels[:, TURNED] = 1, 0
    return joined([front, back, walls])


def is_watertight(soup: Soup) -> bool:
    """Tells whether the triangles close their solids, and are all drawn facing out of them."""
    faces = places(soup.points.reshape(-1, 3)).reshape(-1, 3)
    return is_closed(faces) and not soup.labels[:, TURNED].any() and bool(np.linalg.det(soup.points).sum() > 0)
