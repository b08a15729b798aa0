"""Plans the outputs of each variant of a scene file. All are checked before any is rendered."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from vfxrender.document.document import Document
from vfxrender.document.overrides import Override
from vfxrender.encode.marks import is_marked
from vfxrender.errors import InputError, Problem, Where
from vfxrender.job.targets import Target, clashes, plan
from vfxrender.scene.clips.scene import Scene
from vfxrender.values import nodes
from vfxrender.values.reading import Loaded

Planned = tuple[Scene, list[Target]]


def outputs_override(paths: Iterable[str], where: Where) -> Override:
    return Override("output", nodes.Sequence(tuple(nodes.Scalar(path, where) for path in paths), where))


def planned_variants(
    document: Document,
    overrides: Sequence[Override],
    variant: str | None = None,
    planner: Callable[[Scene], list[Target]] = plan,
) -> list[Planned]:
    """Plans the named `variant`. With none named it plans them all, or the scene itself if it has none."""
    planned, problems = [], list[Problem]()
    loaded: dict[object, Loaded] = {}
    names: list[str | None] = [variant] if variant is not None else [*document.variants()]
    for name in names or [None]:
        try:
            scene = document.scene(overrides, name, planner, loaded)
            planned.append((scene, planner(scene)))
        except InputError as error:
            problems += error.problems
    every = [target for _, targets in planned for target in targets]
    # The variants that are left out are slow to read, so they are asked only about a file that cannot be made again.
    has_others = variant is not None and any(map(_is_someones, (path for one in every for path in one.files())))
    for other in document.variants().keys() - {variant} if has_others else ():
        with suppress(InputError):
            document.scene(overrides, other, None, loaded)
    if len(planned) > 1 or has_others:
        problems += clashes(every, document.files.asked)
    if problems:
        raise InputError(problems)
    return planned


def _is_someones(path: Path) -> bool:
    return os.path.isfile(path) and not is_marked(path)
