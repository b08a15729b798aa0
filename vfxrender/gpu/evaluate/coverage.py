"""Finds the tiles of the picture that draw items may touch."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.caching import may_reuse
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.records.draw_item import DrawItem
from vfxrender.gpu.records.frame_state import FrameState
from vfxrender.gpu.records.view import View
from vfxrender.world.shapes import PointCloud

_PIXELS_TO_A_FACE = 12  # with more faces than that allows, going through them costs more than it saves
_FEW_FACES = 64  # so few faces are large, and the rectangles round them reach far past the outline


def tiles_of(items: Sequence[DrawItem], view: View, size: Size, margin: int, *, by_face: bool) -> Tiles:
    """Gives the tiles within `margin` pixels of the items.

    With `by_face` they follow the items' outlines. Otherwise they fill a rectangle, as suits a GPU.
    """
    # Items that are exactly their vertices, as most are, need only one projection between them.
    exact = [item.cloud for item in items if not item.margin]
    rects = [view.rect_around(item.cloud.points, item.margin, size) for item in items if item.margin]
    tiles = Tiles.of(size)
    if exact:
        points = exact[0].points if len(exact) == 1 else np.concatenate([cloud.points for cloud in exact])
        counts = [len(cloud.faces) for cloud in exact]
        by_face = by_face and all(counts) and sum(counts) * _PIXELS_TO_A_FACE < size[0] * size[1]
        if by_face and (local := view.local(points))[2].min() > 0:
            tiles = _of_faces(exact, local[:2] / local[2] if view.perspective else local[:2], view, size, margin)
        else:
            rects.append(view.rect_around(points, 0, size))
    return tiles | Tiles.of(size, (rect.padded(margin, size) for rect in rects))


def tiles_of_hull(points: Floats, view: View, size: Size, margin: int) -> Tiles:
    """Gives the tiles within `margin` pixels of the convex hull of points in the world."""
    if not np.isfinite(points).all():
        return Tiles.whole(size)
    local = view.local(points)
    if view.perspective and local[2].min() <= 0:
        return Tiles.of(size, [view.rect_around(points, 0, size).padded(margin, size)])
    return Tiles.of_hull(size, _in_pixels(local[:2] / local[2] if view.perspective else local[:2], view, size), margin)


def tiles_behind(state: FrameState, size: Size, margin: int) -> Tiles:
    """Gives the tiles that an opaque plane or card covers wholly, with `margin` pixels to spare.

    Fog can make even those translucent, and so can glass on a transparent background, which replaces what it refracts.
    """
    tiles, view = Tiles.of(size), state.view
    replaces = state.backdrop is None and any(one.material.transmits for item in state.visible for one in item.batches)
    if state.lighting.fog or replaces or not may_reuse():
        return tiles
    planes = [one for one in state.visible if len(one.cloud.faces) == 2 and one.safe_box.low[1] > state.clip_below]
    for item in planes if view.perspective else ():
        is_opaque = not any(one.material.may_be_translucent or one.material.culls_back_faces for one in item.batches)
        effects, cloud = item.renderable.effects, item.cloud
        is_whole = not (effects.moves or effects.projects or effects.traits.clips or item.inputs.pieces or item.margin)
        if item.is_body and is_opaque and is_whole and (corners := _parallelogram(cloud)) is not None:
            origin, *ends = view.local(corners).T
            # Its inverse takes a pixel's ray to the plane's own u, v and 1, each over the distance along the view.
            frame = np.c_[ends[0] - origin, ends[1] - origin, origin]
            if abs(np.linalg.det(frame)) > 1e-9 * np.abs(frame).max(axis=0).prod():
                across, up = view.half
                rays = np.array([[2 * across / size[0], 0, -across], [0, 2 * up / size[1], -up], [0, 0, 1]])
                u, v, one = np.linalg.inv(frame) @ rays
                tiles |= Tiles.inside(size, np.array([u, v, one - u, one - v, [0, 0, 1 / view.near] - one]), margin)
    return tiles


def _parallelogram(cloud: PointCloud) -> Floats | None:
    """Gives a corner and its two neighbours, if the cloud is two faces that make a parallelogram."""
    if len(cloud.faces) != 2 or len(shared := set(cloud.faces[0]) & set(cloud.faces[1])) != 2:
        return None
    corner, opposite = (cloud.points[sum(face) - sum(shared)] for face in cloud.faces)
    corners = np.array([corner, *cloud.points[list(shared)]])
    return corners if np.abs(corners[1] + corners[2] - corner - opposite).max() <= 1e-9 * cloud.box.size else None


def _in_pixels(flat: Floats, view: View, size: Size) -> Floats:
    middle = np.array(size)[:, None] / 2
    return flat * (middle / np.array(view.half)[:, None]) + middle


def _of_faces(clouds: list[PointCloud], flat: np.ndarray, view: View, size: Size, margin: int) -> Tiles:
    """`flat` has the points' x and y in the units of `view.half`."""
    pixels = _in_pixels(flat, view, size).astype("f4")
    faces = clouds[0].faces
    if len(clouds) > 1:
        firsts = np.cumsum([0, *(len(cloud.points) for cloud in clouds[:-1])])
        faces = np.concatenate([cloud.faces + first for cloud, first in zip(clouds, firsts, strict=True)])
    corners = pixels.take(faces.T, axis=1)
    tiles = Tiles.of_boxes(size, corners.min(axis=1) - margin, corners.max(axis=1) + margin)
    return tiles & Tiles.of_hull(size, pixels, margin) if len(faces) <= _FEW_FACES else tiles
