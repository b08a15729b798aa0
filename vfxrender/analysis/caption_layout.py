"""Sizes captions to a picture, and places those whose keys say where they stand. Pixels count from the top left."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.assets.text.plates import Plate
from vfxrender.scene.keys.captions import SMALLEST_SIZE, Caption
from vfxrender.values.instant import Instant
from vfxrender.values.ranges import value_range

Size = tuple[int, int]
_MARGIN = 0.05  # of the picture's shorter side
_LABEL_WIDTH = 0.3  # of the picture's width: a label wraps early, to leave room for what it points at
_LABEL_COLUMNS = 1.4  # picture heights of labels that can show together and still pass one another
_LEAST_LABEL = 0.021  # picture heights: such plates fit neighbouring slots of their ring, so shrinking gains no room
_BESIDE = "beside"  # the stack of the labels that place themselves
_SHRINK = 0.95


def margin_of(picture: Size) -> int:
    return round(_MARGIN * min(picture))


def optical_size(caption: Caption) -> float:
    return caption.size * 1080


def fitted_plates(captions: Sequence[Caption], picture: Size) -> list[Plate]:
    """Gives each caption's largest text, in type that is made smaller if it, or its stack, would be cropped."""
    plates = [_fitted(caption, picture) for caption in captions]
    stacks = defaultdict(list)
    for index, caption in enumerate(captions):
        if caption.at is None:
            stacks[_BESIDE if caption.points_at else caption.position].append(index)
    for position, members in stacks.items():
        for together in _showing_together(captions, members):
            stack = _fitted_stack([plates[index] for index in together], position, picture)
            for index, plate in zip(together, stack, strict=True):
                plates[index] = plate
    return plates


def corners(
    captions: Sequence[Caption], extents: Mapping[int, Size], frame: Instant, picture: Size
) -> dict[int, Floats]:
    """Gives the top left corner of each plate in `extents`, but for the labels that place themselves.

    Captions that share a position are stacked away from the picture's edge.
    """
    (width, height), margin = picture, margin_of(picture)
    found, stacked = {}, defaultdict[str, int](int)
    centred = sum(rows + margin // 4 for index, (_, rows) in extents.items() if _is_centred(captions[index]))
    for index, (columns, rows) in extents.items():
        caption, position = captions[index], captions[index].position
        if caption.at is not None:
            found[index] = _corner_at(caption, np.array([columns, rows]), frame, picture)
        elif not caption.points_at:
            x = {0: margin, 0.5: (width - columns) // 2, 1: width - margin - columns}[_alignment(caption)]
            if "bottom" in position:
                y = height - margin - rows - stacked[position]
            elif "top" in position:
                y = margin + stacked[position]
            else:  # the stack hangs from its first caption, and rises only as far as it must
                y = max(min((height - rows) // 2, height - centred), 0) + stacked[position]
            stacked[position] += rows + margin // 4
            found[index] = np.array([x, y], float)
    return found


def _corner_at(caption: Caption, extent: Floats, frame: Instant, picture: Size) -> Floats:
    """A plate is held inside the picture, unless its animation takes it out."""
    assert caption.at is not None
    corner = frame.value(caption.at) * picture - extent / 2
    path = value_range(caption.at, frame.timeline)
    if path.min() >= 0 and path.max() <= 1:
        corner = np.clip(corner, 0, np.maximum(picture - extent, 0))
    return corner if caption.at.curve else np.floor(corner + 0.5)


def _is_centred(caption: Caption) -> bool:
    return caption.position == "center" and not caption.at and not caption.points_at


def _alignment(caption: Caption) -> float:
    if caption.at or caption.points_at:
        return 0.5
    return 0 if "left" in caption.position else 1 if "right" in caption.position else 0.5


def _fitted(caption: Caption, picture: Size) -> Plate:
    (width, height), margin = picture, margin_of(picture)
    room, text = width - 2 * margin, caption.setting(None, optical_size(caption)).of(max(caption.samples, key=len))
    plate = Plate(text, caption.size * height, room, _alignment(caption))
    if caption.points_at or (caption.at and not caption.at.curve):
        # It wraps sooner, so that it can stay beside its subject or centred on its place.
        share = _LABEL_WIDTH if not caption.at or caption.at.curve else 1 - abs(1 - 2 * caption.at.constant[0])
        plate = plate._replace(widest=min(max(max(share, _LABEL_WIDTH) * width, plate.word_width()), room))
    columns, rows = plate.extent()
    if max(columns + margin - width, rows + margin * (not _is_centred(caption)) - height) <= 0:
        return plate

    def fits(plates: list[Plate]) -> bool:
        columns, rows = plates[0].extent()
        return max(columns, plates[0].word_width()) <= plate.widest + 1 and rows <= height - 2 * margin

    return _shrunk([plate], fits, picture)[0]


def _fitted_stack(plates: list[Plate], position: str, picture: Size) -> list[Plate]:
    height, margin = picture[1], margin_of(picture)

    def rows(plates: list[Plate]) -> int:
        return sum(plate.extent()[1] for plate in plates) + (len(plates) - 1) * (margin // 4)

    def fits(smaller: list[Plate]) -> bool:
        is_least = position == _BESIDE and max(plate.extent()[1] for plate in smaller) <= _LEAST_LABEL * height
        return is_least or rows(smaller) <= room - margin

    room = _LABEL_COLUMNS * height if position == _BESIDE else height - margin
    return plates if len(plates) == 1 or rows(plates) <= room else _shrunk(plates, fits, picture)


def _shrunk(plates: list[Plate], fits: Callable[[list[Plate]], bool], picture: Size) -> list[Plate]:
    """Makes the type smaller until it fits, or until it is far past reading."""
    while max(plate.size for plate in plates) > 0.001 * SMALLEST_SIZE * picture[1] and not fits(plates):
        plates = [plate._replace(size=plate.size * _SHRINK) for plate in plates]
    return plates


def _showing_together(captions: Sequence[Caption], members: list[int]) -> Iterator[list[int]]:
    """Gives the largest groups of `members` that show at one time: those that do just before one of them ends."""
    events = sorted(
        (time, starts, i) for i in members for starts, time in enumerate((captions[i].end, captions[i].start))
    )
    showing, has_grown = set[int](), False
    for _, starts, index in events:
        if has_grown and not starts:
            yield sorted(showing)
        (showing.add if starts else showing.discard)(index)
        has_grown = bool(starts)
