"""Chooses one palette for a whole clip, so that what stands still keeps its colours."""

from __future__ import annotations

import heapq
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vfxrender.arrays import Floats, Ints, Pixels
from vfxrender.encode.changes import Area, changed_area, with_previous, words
from vfxrender.encode.footage import Footage
from vfxrender.workers.threads import side_by_side

Words = NDArray[np.uint32]
_FIRST_SAMPLES = 50_000  # pixels of the first frame
_LATER_SAMPLES = 200_000  # pixels of all the others, from where they change
_FRAMES = 400
_BLOCK = 1024  # points whose distances to every colour fit in the processor's cache
_FLAT_SHARE = 0.004  # of one frame's sample
_GENTLE_WEIGHT = 8  # an error in a gentle gradient shows as a band, and counts this much more
OPAQUE = 0xFF000000  # the least word of an opaque pixel
REACH = 8  # pixels to each side, over which a gradient's slope is taken
_GENTLE = 4  # codes
_SCATTER = np.array([[2447445414], [3242174889]], np.uint32)  # the steps of the R2 sequence in y and x, of 2**32
_AROUND = REACH * np.array([[0, 0, 0, -1, 1], [0, -1, 1, 0, 0]])[..., None]  # in y and x


class Sample(NamedTuple):
    """A sample is a histogram of the colours of some pixels from all over a clip."""

    colors: Words
    counts: Ints
    gentle: Floats  # the share of each colour's pixels that lie in a gentle gradient
    flat: list[int]  # the colours that fill areas, the commonest first
    shaded: float  # the largest share of a picture that is not flat


class _Pixels(NamedTuple):
    """These are the pixels that were taken from one frame, and their four neighbours."""

    colors: Words  # (5, count): the pixels, then those to their left, to their right, above and below
    share: float  # of the picture, that they stand for


def sample_of(clip: Footage) -> Sample:
    stride = -(-clip.count // _FRAMES)

    def pixels_of(numbered: tuple[int, tuple[Pixels | None, Pixels]]) -> _Pixels | None:
        index, (before, frame) = numbered
        count = _LATER_SAMPLES * stride // clip.count if index else _FIRST_SAMPLES
        return None if (area := changed_area(before, frame)).empty else _scattered(frame, area, count, index)

    taken, in_gradients, flat, shaded = [], [], dict[int, float](), 0.0
    frames = with_previous(islice(clip.frames(), 0, None, stride))
    for (colors, left, right, above, below), share in filter(None, side_by_side(pixels_of, enumerate(frames))):
        count = len(colors)
        slope = sum(np.abs(_green(one) - _green(other)) for one, other in ((left, right), (above, below)))
        visible = colors >= OPAQUE
        even = visible & (left == colors) & (right == colors) & (above == colors) & (below == colors)
        taken.append(colors[visible])
        in_gradients.append(colors[visible & (slope <= _GENTLE)])
        values, counts = np.unique_counts(colors[even])
        common = counts >= max(3, _FLAT_SHARE * count)
        shaded = max(shaded, float(np.mean(visible & ~np.isin(colors, values[common]))) * share)
        for color, part in zip(values[common].tolist(), (counts[common] / count).tolist(), strict=True):
            flat[color] = flat.get(color, 0) + part
    colors, counts = np.unique_counts(np.concatenate(taken))
    gentle = np.bincount(np.searchsorted(colors, np.sort(np.concatenate(in_gradients))), minlength=len(colors))
    return Sample(colors, counts, gentle / counts, sorted(flat, key=lambda color: -flat[color]), shaded)


def _scattered(frame: Pixels, area: Area, count: int, index: int) -> _Pixels:
    """Takes pixels that are spread evenly over an area, and other ones for each `index`."""
    (width, height), pixels = area.size, words(frame)
    count = min(width * height, count)
    steps = np.arange(index * count, (index + 1) * count, dtype=np.uint32)
    places = (steps * _SCATTER).astype(np.int64) * np.array([[height], [width]], np.int64) >> 32
    last = np.reshape(pixels.shape, (2, 1, 1)) - 1
    y, x = np.clip(places[:, None] + (_AROUND + [[[area.top]], [[area.left]]]), 0, last)
    return _Pixels(pixels[y, x], width * height / pixels.size)


def _green(colors: Words) -> Ints:
    return (colors >> 8 & 255).astype(np.int16)


def flat_colors(clip: Footage, most: int) -> list[int]:
    return sample_of(clip).flat[:most]


def channels(colors: Words) -> Floats:
    return colors[:, None].view(np.uint8)[:, :3].astype(np.float32)


def chosen_colors(sample: Sample, most: int, error: float) -> Floats:
    """Chooses up to `most` colours. It stops once they are within `error` codes RMS, as fewer compress better."""
    exact = channels(np.array(sample.flat[: most // 3], np.uint32))
    free_colors = ~np.isin(sample.colors, sample.flat[: most // 3])
    if not free_colors.any():
        return exact if len(exact) else np.zeros((1, 3), np.float32)
    points = channels(sample.colors[free_colors])
    # Less than proportional, or a backdrop would leave a small object no colours.
    weights = sample.counts[free_colors] ** 0.75
    allowed = 3 * error**2 * float(weights.sum())
    weights *= 1 + (_GENTLE_WEIGHT - 1) * sample.gentle[free_colors] ** 2
    free = _split(points, weights, most - len(exact), allowed)
    for _ in range(3):
        owner = Nearest(np.vstack([free, exact]))(points)
        mass, *sums = (np.bincount(owner, weights * value, len(free))[: len(free)] for value in (1, *points.T))
        free = (np.stack(sums, axis=1)[mass > 0] / mass[mass > 0, None]).astype(np.float32)
    return np.vstack([exact, np.round(free)])


class Nearest:
    """Finds the index of the nearest colour to each point. It is exact for whole codes, as terms stay below 2**24."""

    def __init__(self, colors: Floats, metric: Floats | None = None) -> None:
        """Distances are measured after the symmetric matrix `metric`."""
        weighed = colors if metric is None else colors @ metric @ metric
        self._rule = np.vstack([-2 * weighed.T, (colors * weighed).sum(axis=1)])

    def __call__(self, points: Floats) -> Ints:
        lifted, found = np.ones((len(points), 4), np.float32), np.empty(len(points), np.intp)
        lifted[:, :3] = points
        for at in range(0, len(points), _BLOCK):
            (lifted[at : at + _BLOCK] @ self._rule).argmin(axis=1, out=found[at : at + _BLOCK])
        return found


def _split(points: Floats, weights: Floats, most: int, allowed: float) -> Floats:
    """Halves the group with the most error, across its longest axis, until there are enough groups."""
    groups: list[tuple[float, int, Floats, Floats, Floats, Floats]] = []

    def add(points: Floats, weights: Floats, serial: int) -> float:
        mean = weights @ points / weights.sum()
        spread = ((points - mean).T * weights) @ (points - mean)
        cost = float(spread.trace()) if len(points) > 1 else 0
        heapq.heappush(groups, (-cost, serial, mean, spread, points, weights))
        return cost

    total = add(points, weights, 0)
    while len(groups) < most and total > allowed and groups[0][0] < 0:
        serial = 2 * len(groups)
        cost, _, mean, spread, points, weights = heapq.heappop(groups)
        side = (points - mean) @ np.linalg.eigh(spread)[1][:, -1] > 0
        total += cost + add(points[side], weights[side], serial) + add(points[~side], weights[~side], serial + 1)
    return np.array([group[2] for group in groups])
