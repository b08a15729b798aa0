"""Defines `vfxrender check`, which reports the mistakes in scenes without drawing them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vfxrender.cli import options
from vfxrender.cli.console import errors_as_json, say
from vfxrender.errors import InputError, Problem, Where
from vfxrender.preloading import preload

if TYPE_CHECKING:
    from vfxrender.document.overrides import Override


def check(
    scenes: Annotated[list[Path], typer.Argument(metavar="SCENE...", help="The scene files.")],
    sets: options.Sets = None,
    variables: options.Vars = None,
    row: options.Row = None,
    as_json: options.Json = False,
) -> None:
    """Report every mistake in scenes, without OpenGL. Errors in GLSL wait for a render."""
    preload("vfxrender.job.targets", "vfxrender.document.document")
    with errors_as_json(as_json):
        changes, problems, warnings = options.overrides(sets, variables), list[Problem](), list[Problem]()
        for path in scenes:
            wrong, doubtful = _findings(path, changes, row)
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


def _findings(path: Path, changes: list[Override], row: str | None) -> tuple[list[Problem], list[Problem]]:
    """Gives the problems and the warnings of all the rows and variants of one file."""
    from vfxrender.document.clips import Faults, ReadClip, choices, read_clips
    from vfxrender.document.document import Document
    from vfxrender.job.targets import Target, targets_of
    from vfxrender.job.variants import require_distinct_rows
    from vfxrender.scene.clips.scene import Scene

    faults, warnings, targets = Faults(), dict[Problem, None](), list[Target]()
    outputs: list[tuple[ReadClip, list[Target]]] = []

    def judge_outputs(scene: Scene) -> None:
        try:
            targets.extend(targets_of(scene))
        except InputError as error:
            # A scene that names no output may be meant for `render -o`, so the default's faults are not its own.
            if any(output.where != scene.where for output in scene.output):
                raise
            warnings.update(dict.fromkeys(error.problems))

    try:
        document = Document.open(path)
        for clip in read_clips(document, changes, choices(document, changes, row=row), judge_outputs):
            faults.add(clip)
            warnings |= dict.fromkeys(clip.scene.warnings if clip.scene else ())
            outputs.append((clip._replace(scene=None), targets.copy()))
            targets.clear()
            if faults.is_full:
                break
        require_distinct_rows(outputs)
    except InputError as error:
        return [*faults.problems(), *error.located(Where(str(path)))], list(warnings)
    return faults.problems(), list(warnings)
