"""Finds the targets of each variant of a scene file. All are checked before any is rendered."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from vfxrender.document.document import Document
from vfxrender.document.overrides import Override
from vfxrender.encode.marks import is_marked
from vfxrender.errors import InputError, Problem, Where
from vfxrender.job.targets import Target, clashes, targets_of
from vfxrender.scene.clips.scene import Scene
from vfxrender.values import nodes
from vfxrender.values.reading import Loaded

SceneWithTargets = tuple[Scene, list[Target]]


def outputs_override(paths: Iterable[str], where: Where) -> Override:
    return Override("output", nodes.Sequence(tuple(nodes.Scalar(path, where) for path in paths), where))


def variants_with_targets(
    document: Document,
    overrides: Sequence[Override],
    variant: str | None = None,
    find_targets: Callable[[Scene], list[Target]] = targets_of,
) -> list[SceneWithTargets]:
    """Reads the named `variant`. With none named it reads them all, or the scene itself if it has none."""
    clips, problems = [], list[Problem]()
    loaded: dict[object, Loaded] = {}
    names: list[str | None] = [variant] if variant is not None else [*document.variants()]
    for name in names or [None]:
        try:
            scene = document.scene(overrides, name, find_targets, loaded)
            clips.append((scene, find_targets(scene)))
        except InputError as error:
            problems += error.problems
    every = [target for _, targets in clips for target in targets]
    # The variants that are left out are slow to read, so they are asked only about a file that cannot be made again.
    has_others = variant is not None and any(map(_is_someones, (path for one in every for path in one.files())))
    for other in document.variants().keys() - {variant} if has_others else ():
        with suppress(InputError):
            document.scene(overrides, other, None, loaded)
    if len(clips) > 1 or has_others:
        problems += clashes(every, document.files.asked)
    if problems:
        raise InputError(problems)
    return clips


def _is_someones(path: Path) -> bool:
    return os.path.isfile(path) and not is_marked(path)
