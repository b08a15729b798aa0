"""Plans the outputs of each variant of a scene file. All are checked before any is rendered."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from vfxrender.document.document import Document
from vfxrender.document.overrides import Override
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
    if len(planned) > 1:
        problems += clashes([target for _, targets in planned for target in targets], document.files.asked)
    if problems:
        raise InputError(problems)
    return planned
