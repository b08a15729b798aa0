"""Chooses the palette of a clip that has only flat colours and their smoothed edges, such as a terminal.

Every pixel is looked at, so the colour of one small word is exact too. Only edges are rounded, where it hardly shows.
"""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats, Pixels
from vfxrender.encode.changes import Area, changed_area, with_previous, words
from vfxrender.encode.footage import Footage
from vfxrender.encode.palette import OPAQUE, Words, channels
from vfxrender.workers.threads import side_by_side

_MOST_SOLID, _MOST_COLORS, _MOST_EDGES = 160, 20_000, 0.3  # the last is a share of the picture
_SMOOTH = 10  # codes; a pixel that is this near to all its neighbours is on no edge
_FEW = 32  # so many colours are all kept
_FINE, _COARSE = 6, 42  # codes between the shades of an edge
_BYTES_PER_EDGE = 0.58  # of text, with fine shades
_THRIFT = 0.22  # the bytes fall as this power of the step between shades
_BYTES, _SECONDS = 900_000, 60  # edges get fewer shades in a clip that would take more than this, or this a minute
KEEPS_HUE = 9 * np.eye(3, dtype=np.float32) - 2
"""By this metric a change of hue counts three times as much as one of grey, so that edges get no coloured fringe."""
_METRIC = KEEPS_HUE / 27**0.5  # by which a step of grey counts as its codes


class _Census(NamedTuple):
    """This is what the frames hold."""

    solid: set[int]  # the colours that fill something, or are on no edge
    edges: Counter[int]  # how many changed pixels of each colour differ from the one before or above


def flat_palette(clip: Footage, most: int, loss: float) -> Floats | None:
    """Gives None for a clip with shading, gradients or fades. That is usually clear from the first frame."""
    if not (census := _census(clip)) or not census.edges:
        return None
    exact = census.solid if len(census.edges) > _FEW else census.solid | census.edges.keys()
    solid = channels(np.array(sorted(exact), np.uint32))
    edges = channels(np.array([color for color, _ in census.edges.most_common()], np.uint32))
    excess = _BYTES_PER_EDGE * census.edges.total() / (_BYTES * max(clip.count / clip.fps / _SECONDS, 1))
    step = min(max(_FINE * excess ** (1 / _THRIFT), _FINE), _COARSE)
    step = step + 80 * loss if loss > 0 else max(step * (1 + loss), 0.5)
    while len(chosen := _covering(solid, edges, step, most)) > most:
        step *= 1.3
    return chosen


def _census(clip: Footage) -> _Census | None:
    census = _Census(set(), Counter())
    changes = (pair for pair in with_previous(clip.frames()) if pair[0] is not pair[1])
    for found in side_by_side(lambda pair: _colors(pair[1], changed_area(*pair)), changes):
        if not found:
            return None
        solid, edges = (colors[colors >= OPAQUE] for colors in found)
        census.solid.update(np.unique_values(solid).tolist())
        values, counts = np.unique_counts(edges)
        if len(census.solid) > _MOST_SOLID or max(len(values), len(census.edges)) > _MOST_COLORS:
            return None
        census.edges.update(dict(zip(values.tolist(), counts.tolist(), strict=True)))
    return census


def _colors(frame: Pixels, area: Area) -> tuple[Words, Words] | None:
    """Gives the solid colours of an area, and those of all its pixels at which a colour begins."""
    if area.empty:
        return np.zeros(0, np.uint32), np.zeros(0, np.uint32)
    pixels = np.pad(words(frame)[area.slices], 1, "edge")
    inner, width = pixels[1:-1, 1:-1], pixels.shape[1]
    begins = np.zeros(pixels.shape, bool)
    begins[1:-1, 1:-1] = (inner != pixels[1:-1, :-2]) | (inner != pixels[:-2, 1:-1])
    begins[1, 1] = True
    if len(at := np.flatnonzero(begins)) > max(_MOST_EDGES * frame.shape[0] * frame.shape[1], _FEW):
        return None
    own, *around, corner = (pixels.take(at + offset) for offset in (0, 1, width, -1, -width, width + 1))
    # At the area's last row and column, a pixel would pass for its own neighbour.
    is_inside = (at % width < width - 2) & (at < pixels.size - 2 * width)
    fills = (own == around[0]) & (own == around[1]) & (own == corner)
    smooth = np.flatnonzero(is_inside)
    for other in around:
        one, two = own[smooth].view(np.uint8), other[smooth].view(np.uint8)
        smooth = smooth[(np.maximum(one, two) - np.minimum(one, two) > _SMOOTH).view(np.uint32) == 0]
    return np.concatenate([own[fills & is_inside], own[smooth]]), own


def _covering(solid: Floats, edges: Floats, step: float, most: int) -> Floats:
    """Adds colours, the commonest first, until each is within `step` of one. It gives up after more than `most`."""
    chosen, places = list(solid), edges @ _METRIC
    for number in range(most + 1):
        if number == len(chosen):
            if not len(edges):
                break
            chosen.append(edges[0])
        is_far = ((places - chosen[number] @ _METRIC) ** 2).sum(axis=1) > step**2
        edges, places = edges[is_far], places[is_far]
    return np.array(chosen, np.float32)
