"""Reads every clip that a document makes: one for each row of its table, in each variant."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from vfxrender import limits
from vfxrender.document.document import Document
from vfxrender.document.overrides import Override
from vfxrender.document.rows import Row
from vfxrender.errors import InputError, Problem, quoted
from vfxrender.scene.clips.scene import Scene
from vfxrender.values.reading import Loaded


class ReadClip(NamedTuple):
    """This is one row in one variant, with its scene or else its problems."""

    row: Row | None
    variant: str | None
    scene: Scene | None
    problems: tuple[Problem, ...] = ()


def choices(
    document: Document, overrides: Sequence[Override] = (), variant: str | None = None, row: str | None = None
) -> list[tuple[Row | None, str | None]]:
    """Gives every row with every variant, or only those that are named. Raises InputError for a wrong table."""
    variants: Iterable[str | None] = [variant] if variant is not None else list(document.variants()) or [None]
    table = document.table(overrides)
    rows: Iterable[Row | None] = table.rows.values() if table and row is None else [document.row(overrides, row)]
    return list(product(rows, variants))


def read_clips(
    document: Document,
    overrides: Sequence[Override] = (),
    chosen: Iterable[tuple[Row | None, str | None]] | None = None,
    also: Callable[[Scene], object] | None = None,
) -> Iterator[ReadClip]:
    """Reads the `chosen` clips, or all of them, one at a time. What only an earlier row loaded is let go."""
    loaded: dict[Any, Loaded] = {}
    files, last = document.files, None
    for row, variant in choices(document, overrides) if chosen is None else chosen:
        if row is not last:
            loaded, last = {key: one for key, one in loaded.items() if one.is_used}, row
            for one in loaded.values():
                one.is_used = False
        earlier = files.asked
        files.asked = {} if row else earlier  # or each row's inputs would be those of all the rows before it too
        try:
            clip = ReadClip(row, variant, document.scene(overrides, variant, also, loaded, row.name if row else None))
        except InputError as error:
            clip = ReadClip(row, variant, None, error.problems)
        finally:
            earlier |= files.asked
            files.asked = earlier
        yield clip


class Faults:
    """This gathers the problems of many clips. Each is told once, with its row and variants unless all have it."""

    def __init__(self) -> None:
        self._clips: dict[Problem, list[tuple[Row | None, str | None]]] = {}
        self._rows, self._variants = set[str | None](), set[str | None]()

    def add(self, clip: ReadClip) -> None:
        """Is given the good clips too."""
        self._rows.add(clip.row.name if clip.row else None)
        self._variants.add(clip.variant)
        for problem in clip.problems:
            self._clips.setdefault(problem, []).append((clip.row, clip.variant))

    @property
    def is_full(self) -> bool:
        return len(self._clips) >= limits.PROBLEMS

    def problems(self) -> list[Problem]:
        found = []
        for problem, clips in self._clips.items():
            rows = {row.name: row for row, _ in clips if row}
            variants = dict.fromkeys(variant for _, variant in clips)
            if len(variants) < len(self._variants):
                names = ", ".join(quoted(name or "") for name in variants)
                message = f"{problem.message} (in the variant{'s' * (len(variants) > 1)} {names})"
                problem = Problem(message, problem.where)
            found += [row.blamed(problem) for row in rows.values()] if 0 < len(rows) < len(self._rows) else [problem]
        return found
