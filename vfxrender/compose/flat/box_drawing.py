"""Gives the shapes of the characters that must meet their neighbours exactly. Unicode's names describe most of them.

Lengths are whole numbers, with `WIDTH` by `HEIGHT` to a cell, so that shapes can be joined without seams.
"""

from __future__ import annotations

import re
import unicodedata
from functools import cache
from typing import NamedTuple

import skia

WIDTH, HEIGHT = 40, 88
_X, _Y = WIDTH // 2, HEIGHT // 2
_LIGHT = 3  # half the thickness of a line
_HALVES = {"LIGHT": _LIGHT, "SINGLE": _LIGHT, "HEAVY": 7, "DOUBLE": 3 * _LIGHT}
_ARMS = {"LEFT": "L", "RIGHT": "R", "UP": "U", "DOWN": "D", "HORIZONTAL": "LR", "VERTICAL": "UD"}
_OPPOSITE = dict(zip("LRUD", "RLDU", strict=True))
_BEND = 17  # the radius of a round corner
_EIGHTHS = {"ONE EIGHTH": 1, "ONE QUARTER": 2, "THREE EIGHTHS": 3, "HALF": 4, "FIVE EIGHTHS": 5}
_EIGHTHS |= {"THREE QUARTERS": 6, "SEVEN EIGHTHS": 7}
_SHADES = {"LIGHT SHADE": 0.25, "MEDIUM SHADE": 0.5, "DARK SHADE": 0.75, "FULL BLOCK": 1.0}
_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))  # of Braille, by their bits

Rect = tuple[int, int, int, int]
CELL: Rect = (0, 0, WIDTH, HEIGHT)


def is_block(cell: str) -> bool:
    return len(cell) == 1 and "\u2580" <= cell <= "\u259f"


@cache
def block(cell: str) -> tuple[tuple[Rect, float], ...]:
    """Cuts the cell into rectangles, each with the share of it that has the text's colour."""
    name = unicodedata.name(cell)
    if name in _SHADES:
        return ((CELL, _SHADES[name]),)
    if name.startswith("QUADRANT"):
        rows, columns = (("UPPER", 0), ("LOWER", _Y)), (("LEFT", 0), ("RIGHT", _X))
        return tuple(((x, y, x + _X, y + _Y), float(f"{row} {side}" in name)) for row, y in rows for side, x in columns)
    side, _, amount = name.removesuffix(" BLOCK").partition(" ")
    is_first = side in ("LEFT", "UPPER")
    eighths = _EIGHTHS[amount] if is_first else 8 - _EIGHTHS[amount]
    x, y = WIDTH * eighths // 8, HEIGHT * eighths // 8
    is_upright = side in ("LEFT", "RIGHT")
    first, second = (
        ((0, 0, x, HEIGHT), (x, 0, WIDTH, HEIGHT)) if is_upright else ((0, 0, WIDTH, y), (0, y, WIDTH, HEIGHT))
    )
    return (first, float(is_first)), (second, float(not is_first))


class Figure(NamedTuple):
    """A figure is upright rectangles, and a path for the rest. Both are filled."""

    rects: tuple[Rect, ...] = ()
    path: skia.Path | None = None


@cache
def figure(cell: str) -> Figure:
    """Takes any of `DRAWN` but a block."""
    if cell >= "\ue0b0":
        return Figure(path=_separator(ord(cell) - 0xE0B0))
    if cell >= "\u2800":
        dots = skia.Path()
        for column, row in (place for bit, place in enumerate(_DOTS) if ord(cell) >> bit & 1):
            dots.addCircle((column + 0.5) * WIDTH / 2, (row + 0.5) * HEIGHT / 4, 6.5)
        return Figure(path=dots)
    name = unicodedata.name(cell).removeprefix("BOX DRAWINGS ")
    if "DIAGONAL" in name:
        lines = skia.Path()
        for x in {"\u2571": [WIDTH], "\u2572": [0]}.get(cell, [0, WIDTH]):
            lines.moveTo(x, 0).lineTo(WIDTH - x, HEIGHT)
        return Figure(path=_stroked(lines))
    if dashes := re.search(r"(\w+) DASH ", name):
        return _dashed(_arms(name.replace(dashes[0], "")), ("DOUBLE", "TRIPLE", "QUADRUPLE").index(dashes[1]) + 2)
    return _bent(_arms(name)) if "ARC" in name else _joint(_arms(name))


def _arms(name: str) -> dict[str, int]:
    """Gives half the thickness of each arm. A weight that is named once holds for all that follows."""
    arms, half = dict[str, int](), _LIGHT
    for words in map(str.split, name.split(" AND ")):
        half = next((_HALVES[word] for word in words if word in _HALVES), half)
        arms |= {arm: half for word in words for arm in _ARMS.get(word, "")}
    return arms


def _arm(arm: str, half: int, past: int) -> Rect:
    """An arm runs from the cell's edge to `past` its middle."""
    return {
        "L": (0, _Y - half, _X + past, _Y + half),
        "R": (_X - past, _Y - half, WIDTH, _Y + half),
        "U": (_X - half, 0, _X + half, _Y + past),
        "D": (_X - half, _Y - past, _X + half, HEIGHT),
    }[arm]


def _joint(arms: dict[str, int]) -> Figure:
    """A double line is a wide one with a gap cut out of it."""
    region, gaps, double = skia.Region(), [], _HALVES["DOUBLE"]
    for arm, half in arms.items():
        across = [size for other, size in arms.items() if other not in (arm, _OPPOSITE[arm])]
        region.op(skia.IRect(*_arm(arm, half, max(across, default=0))), skia.Region.kUnion_Op)
        if half == double:
            is_open = double in across or (_OPPOSITE[arm] in arms and len(across) < 2)
            gaps.append(_arm(arm, _LIGHT, _LIGHT if is_open else -_LIGHT))
    for gap in gaps:
        region.op(skia.IRect(*gap), skia.Region.kDifference_Op)
    return Figure(tuple((one.left(), one.top(), one.right(), one.bottom()) for one in region))


def _bent(arms: dict[str, int]) -> Figure:
    x, y = _X + (_BEND if "R" in arms else -_BEND), _Y + (_BEND if "D" in arms else -_BEND)
    bend = skia.Path().moveTo(x, _Y).conicTo(_X, _Y, _X, y, 0.5**0.5)
    return Figure(tuple(_arm(arm, _LIGHT, 2 - _BEND) for arm in arms), _stroked(bend))


def _dashed(arms: dict[str, int], count: int) -> Figure:
    half, length = max(arms.values()), WIDTH if "L" in arms else HEIGHT
    spans = [(round((index + 0.2) * length / count), round((index + 0.8) * length / count)) for index in range(count)]
    return Figure(
        tuple((a, _Y - half, b, _Y + half) if "L" in arms else (_X - half, a, _X + half, b) for a, b in spans)
    )


def _separator(number: int) -> skia.Path:
    """Powerline's are pointed or round, face right or left, and are solid or a line."""
    base, tip = (WIDTH, 0) if number & 2 else (0, WIDTH)
    path = skia.Path().moveTo(base, 0)
    if number & 4:
        path.conicTo(tip, 0, tip, _Y, 0.5**0.5).conicTo(tip, HEIGHT, base, HEIGHT, 0.5**0.5)
    else:
        path.lineTo(tip, _Y).lineTo(base, HEIGHT)
    behind = base + (2 if base else -2)  # it overlaps the field that it ends, or a seam would show
    return _stroked(path) if number & 1 else path.lineTo(behind, HEIGHT).lineTo(behind, 0)


def _stroked(path: skia.Path) -> skia.Path:
    skia.Paint(Style=skia.Paint.kStroke_Style, StrokeWidth=2 * _LIGHT).getFillPath(
        path, outline := skia.Path(), None, 8
    )
    return outline
