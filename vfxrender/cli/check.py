"""Defines `vfxrender check`, which reports the mistakes in scenes, and on request the faults in their pictures."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vfxrender.cli import options
from vfxrender.cli.console import errors_as_json, say
from vfxrender.errors import InputError, Problem, VfxError, Where
from vfxrender.preloading import preload

if TYPE_CHECKING:
    from vfxrender.document.overrides import Override
    from vfxrender.findings.finding import Finding


def check(
    scenes: Annotated[list[Path], typer.Argument(metavar="SCENE...", help="The scene files.")],
    sets: options.Sets = None,
    variables: options.Vars = None,
    row: options.Row = None,
    picture: Annotated[
        bool, typer.Option("--picture", help="Also draw each clip small, and find what a person would see at once.")
    ] = False,
    device: options.Device = "auto",
    as_json: options.Json = False,
) -> None:
    """Report every mistake in scenes. Only --picture needs OpenGL, and finds errors in GLSL."""
    preload("vfxrender.job.targets", "vfxrender.document.document")
    findings: list[Finding] = []
    with errors_as_json(as_json):
        changes, problems, warnings = options.overrides(sets, variables), list[Problem](), list[Problem]()
        for path in scenes:
            wrong, doubtful, found = _mistakes(path, changes, row, device if picture else None)
            for warning in doubtful:
                say(Problem(f"warning: {warning.message}", warning.where))
            for finding in found:
                say(finding.problem)
            if not (wrong or found):
                say(f"{path}: ok")
            problems += wrong
            warnings += doubtful
            findings += found
    if as_json:
        import json

        lists: dict[str, Any] = {"errors": dict.fromkeys(problems)} | ({} if problems else {"warnings": warnings})
        lists |= {"findings": findings} if picture else {}
        print(json.dumps({name: [one.as_json() for one in found] for name, found in lists.items()}))
    if problems:
        raise InputError(problems)
    if findings:
        count = f"{len(findings):,} finding{'s' * (len(findings) > 1)}"
        raise VfxError(
            f"{count}; where one is meant, write allow: [{findings[0].kind}] on its layer, caption or object"
        )


def _mistakes(
    path: Path, changes: list[Override], row: str | None, device: str | None
) -> tuple[list[Problem], list[Problem], list[Finding]]:
    """Gives the problems, warnings and findings of all the rows and variants of a file. Findings need a `device`."""
    from vfxrender.document.clips import Faults, ReadClip, choices, read_clips
    from vfxrender.document.document import Document
    from vfxrender.job.targets import Target, targets_of
    from vfxrender.job.variants import require_distinct_rows
    from vfxrender.scene.clips.scene import Scene

    faults, warnings, targets = Faults(), dict[Problem, None](), list[Target]()
    outputs: list[tuple[ReadClip, list[Target]]] = []
    findings: list[Finding] = []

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
            if clip.scene and device:
                from vfxrender.findings.search import findings_in

                try:
                    findings += findings_in(clip.scene, device)
                except InputError as error:
                    faults.add(clip._replace(problems=error.problems))
            warnings |= dict.fromkeys(clip.scene.warnings if clip.scene else ())
            outputs.append((clip._replace(scene=None), targets.copy()))
            targets.clear()
            if faults.is_full:
                break
        require_distinct_rows(outputs)
    except InputError as error:
        return [*faults.problems(), *error.located(Where(str(path)))], list(warnings), findings
    return faults.problems(), list(warnings), findings
