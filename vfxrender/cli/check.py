"""Defines `vfxrender check`, which reports the mistakes in scenes without drawing them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vfxrender import limits
from vfxrender.cli import options
from vfxrender.cli.console import errors_as_json, say
from vfxrender.errors import InputError, Problem, Where, quoted
from vfxrender.preloading import preload

if TYPE_CHECKING:
    from vfxrender.document.overrides import Override
    from vfxrender.values.reading import Loaded


def check(
    scenes: Annotated[list[Path], typer.Argument(metavar="SCENE...", help="The scene files.")],
    sets: options.Sets = None,
    as_json: options.Json = False,
) -> None:
    """Report every mistake in scenes, without OpenGL. Errors in GLSL wait for a render."""
    preload("vfxrender.job.targets", "vfxrender.document.document")
    with errors_as_json(as_json):
        changes, problems, warnings = options.overrides(sets), list[Problem](), list[Problem]()
        for path in scenes:
            wrong, doubtful = _findings(path, changes)
            for warning in doubtful:
                say(Problem(f"warning: {warning.message}", warning.where))
            if not wrong:
                say(f"{path}: ok")
            problems += wrong
            warnings += doubtful
        if problems:
            raise InputError(problems)
    if as_json:
        import json

        print(json.dumps({"errors": [], "warnings": [warning.as_json() for warning in warnings]}))


def _findings(path: Path, changes: list[Override]) -> tuple[list[Problem], list[Problem]]:
    """Gives the problems and the warnings of all the variants of one file."""
    from vfxrender.document.document import Document
    from vfxrender.job.targets import targets_of
    from vfxrender.scene.clips.scene import Scene

    problems: dict[Problem, list[str | None]] = {}
    warnings: list[Problem] = []

    def judge_outputs(scene: Scene) -> None:
        try:
            targets_of(scene)
        except InputError as error:
            # A scene that names no output may be meant for `render -o`, so the default's faults are not its own.
            if any(output.where != scene.where for output in scene.output):
                raise
            warnings.extend(error.problems)

    try:
        document = Document.open(path)
        variants: list[str | None] = list(document.variants()) or [None]
    except InputError as error:
        return error.located(Where(str(path))), []
    count = 0
    shared: dict[object, Loaded] = {}
    for variant in variants:
        try:
            warnings += document.scene(changes, variant, judge_outputs, shared).warnings
        except InputError as error:
            for problem in error.problems:
                problems.setdefault(problem, []).append(variant)
        count += 1
        if sum(map(len, problems.values())) >= limits.PROBLEMS:
            break
    return [_of_variants(*found, count) for found in problems.items()], list(dict.fromkeys(warnings))


def _of_variants(problem: Problem, variants: list[str | None], count: int) -> Problem:
    if len(variants) == count:
        return problem
    names = ", ".join(quoted(name or "") for name in variants)
    return Problem(f"{problem.message} (in the variant{'s' * (len(variants) > 1)} {names})", problem.where)
