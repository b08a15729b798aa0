"""Decides which pictures a sheet holds. It needs no OpenGL."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from vfxrender import limits
from vfxrender.document.clips import Faults, ReadClip, choices
from vfxrender.document.document import Document
from vfxrender.document.overrides import Override, parse_override
from vfxrender.errors import InputError, Problem, Where
from vfxrender.scene.clips.scene import Scene
from vfxrender.values.kinds import Time
from vfxrender.values.nodes import Scalar, Sequence
from vfxrender.values.reading import Loaded, Reading
from vfxrender.values.writing import inline

_OVER_TIME = 12
_OVER_TIME_A_VARIANT = 6
_LONGEST_ROW = 8


class Cell(NamedTuple):
    """A cell is one picture of a sheet: a frame of a scene, with its label."""

    scene: Scene
    frame: int
    label: str


class Grid(NamedTuple):
    """A grid is all the cells of a sheet, and the number of columns that they stand in."""

    cells: list[Cell]  # row by row
    columns: int
    problems: list[Problem]  # of the table's rows that are left out


def grid_of(
    document: Document,
    changes: list[Override],
    variant: str | None,
    vary: list[str],
    at: list[str],
    row: str | None = None,
) -> Grid:
    """Lays out a sheet, in which rows change slowest, then variants, then each of `vary`, then the time.

    Raises InputError with the problems of every cell at once, unless some row has none.
    """
    chosen, axes = choices(document, changes, variant, row), [_axis(text) for text in vary]
    variants = len({name for _, name in chosen})
    has_rows = len(chosen) > variants
    moments = len(at) or (1 if axes or has_rows else _OVER_TIME if variants == 1 else _OVER_TIME_A_VARIANT)
    lengths = [len(chosen) // variants, variants, *map(len, axes), moments]
    if (count := math.prod(lengths)) > limits.SHEET_PICTURES:
        cure = "; choose a --row, or use batch --gallery" * has_rows
        raise InputError(f"this sheet would have {count:,} pictures; the limit is {limits.SHEET_PICTURES}{cure}")
    names, shared = _short_names([axis[0].path for axis in axes]), dict[object, Loaded]()
    cells, faults, bad_rows = list[Cell](), Faults(), set[str | None]()
    for (one, name), values in product(chosen, product(*axes)):
        row = one.name if one else None
        words = [word for word in (row, name) if word]
        words += [f"{short} = {_shown(change)}" for short, change in zip(names, values, strict=True)]
        try:
            scene = document.scene([*changes, *values], name, loaded=shared, row=row)
            of_shots = {} if at or has_rows else _frames_of_shots(scene, moments)
            is_timed = bool(moments > 1 or of_shots or not (axes or has_rows))
            for frame in sorted(of_shots) or _frames(scene, at, moments):
                when = [*of_shots.get(frame, ()), f"{scene.timeline().time_of(frame):.2f} s"]
                cells.append(Cell(scene, frame, ",  ".join(words + when * is_timed)))
            faults.add(ReadClip(one, name, scene))
        except InputError as error:
            faults.add(ReadClip(one, name, None, error.problems))
            bad_rows.add(row)
    if not (cells := [cell for cell in cells if cell.scene.row not in bad_rows]):
        raise InputError(faults.problems())
    lengths[0] -= len(bad_rows)
    if len(cells) > max(limits.SHEET_PICTURES, limits.SHOTS):
        excess = f"showing every shot takes {len(cells):,} pictures; the limit is {limits.SHOTS}"
        raise InputError(f"{excess}, so choose a --variant, or times with --at")
    lengths[-1] = max(len(cells) // math.prod(lengths[:-1]), 1)
    return Grid(cells, _columns([length for length in lengths if length > 1], len(cells)), faults.problems())


def _axis(text: str) -> list[Override]:
    path, values = parse_override(text, "--vary")
    if not isinstance(values, Sequence) or not values.items:
        raise InputError("give a list of values in brackets, such as [0, 0.5, 1]", values.where)
    return [Override(path, value) for value in values.items]


def _shown(change: Override) -> str:
    return change.value.text if isinstance(change.value, Scalar) else inline(change.value)


def _short_names(paths: list[str]) -> list[str]:
    """Shortens paths to as few of their last parts as tell them apart. An index keeps the name before it."""
    parts = [path.split(".") for path in paths]
    for count in range(1, max(map(len, parts), default=0)):
        names = [".".join(words[-count - words[-1].isdecimal() :]) for words in parts]
        if len(set(names)) == len(names):
            return names
    return paths


def _frames(scene: Scene, at: list[str], count: int) -> list[int]:
    timeline = scene.timeline()
    if at:
        reading = Reading.new(duration=scene.duration)
        return [timeline.frame_at(Time().read(Scalar(text, Where("--at")), "the time", reading)) for text in at]
    if count == 1:
        return [timeline.frame_at(scene.poster_time)]
    # The end of a loop is its start again, so it is left out.
    steps = count - (scene.loop == "false")
    return sorted({timeline.frame_at(timeline.end * step / steps) for step in range(count)})


def _frames_of_shots(scene: Scene, count: int) -> dict[int, list[str]]:
    """Gives about `count` frames with their labels, as many of each shot as of the others. Without shots, none."""
    stretches = list(_stretches(scene, ""))
    each = max(count // max(len(stretches), 1), 1)
    return {
        frames[(2 * step + 1) * len(frames) // (2 * each)]: [f"shot {name}"]
        for name, frames in stretches
        for step in range(each)
    }


def _stretches(scene: Scene, prefix: str) -> Iterator[tuple[str, list[int]]]:
    """Gives each innermost shot's number, such as 2 or 2.0, and the frames that show it alone."""
    length, found = scene.timeline().frames, []
    for index, one in enumerate(scene.nested()):
        is_shot = one.path.startswith("shots")
        inner = _stretches(one.scene, f"{prefix}{index}." if is_shot else prefix)
        shifted = [(name, [one.shown.start + frame for frame in frames]) for name, frames in inner]
        found += shifted or [(f"{prefix}{index}", list(one.alone))] * is_shot
    for name, frames in found:
        shown = [frame for frame in frames if frame < length]
        if scene.loop == "pingpong":  # it runs at double speed
            shown = [frame // 2 for frame in shown if frame % 2 == 0]
        if shown:
            yield name, shown


def _columns(lengths: list[int], count: int) -> int:
    """Gives the number of columns. The axis that changes fastest makes a row, and a lone one wraps into a block."""
    if len(lengths) > 1 and lengths[-1] <= 2 * _LONGEST_ROW:
        return lengths[-1]
    return count if count <= 3 else min(math.ceil(math.sqrt(count)), _LONGEST_ROW)
