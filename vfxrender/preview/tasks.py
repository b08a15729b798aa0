"""These functions run in the preview's workers. The one that draws keeps its scene and renderers between requests."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from PIL import Image

from vfxrender.errors import InputError, VfxError, quoted
from vfxrender.job.run import run, try_destinations
from vfxrender.job.soundtrack import write_wav
from vfxrender.job.variants import variants_with_targets
from vfxrender.preview import saving
from vfxrender.preview.description import description_of
from vfxrender.preview.edits import Edit
from vfxrender.preview.sections import sections_of
from vfxrender.preview.subject import Subject
from vfxrender.preview.trees import Words, path_of
from vfxrender.preview.workspace import Workspace
from vfxrender.signals import stoppable
from vfxrender.watching import Stamps
from vfxrender.workers.pool import Progress

_WORKSPACE = Workspace()


class Answer(NamedTuple):
    """An answer is a result or an error, with the stamps of the files that were read for it."""

    value: Any
    error: VfxError | None
    stamps: Stamps


def _answer(subject: Subject, work: Callable[[], object]) -> Answer:
    _WORKSPACE.turn_to(subject)
    try:
        return Answer(work(), None, _WORKSPACE.files.watcher.stamps)
    except VfxError as error:
        return Answer(None, error, _WORKSPACE.files.watcher.stamps)


def draw(subject: Subject, number: int, is_draft: bool, progress: Progress) -> Answer:
    """Gives a frame as a PNG, which loses nothing."""

    def drawn() -> bytes:
        source = _WORKSPACE.source(number, is_draft=is_draft)
        picture = Image.fromarray(source.frame(min(number, source.timeline.frames - 1)))
        picture.save(data := BytesIO(), "png", compress_level=0 if is_draft else 1)
        return data.getvalue()

    return _answer(subject, drawn)


def describe(subject: Subject, progress: Progress) -> Answer:
    return _answer(subject, lambda: description_of(_WORKSPACE))


def boxes(subject: Subject, number: int, progress: Progress) -> Answer:
    """Gives the layers of a frame."""

    def found() -> list[dict[str, Any]]:
        from vfxrender.preview.boxes import boxes_in

        source = _WORKSPACE.source(number, is_draft=False)
        return boxes_in(source, min(number, source.timeline.frames - 1))

    return _answer(subject, found)


def sound(subject: Subject, progress: Progress) -> Answer:
    """Gives the clip's sound as a WAV file."""

    def mixed() -> bytes:
        with TemporaryDirectory(prefix="vfxrender-") as folder:
            write_wav(_WORKSPACE.scene(), path := Path(folder, "sound.wav"))
            return path.read_bytes()

    return _answer(subject, mixed)


def findings(subject: Subject, progress: Progress) -> Answer:
    """Gives what `check --picture` finds. It runs in a worker of its own, which gives way to the one that draws."""
    from vfxrender.findings.search import findings_in

    if sys.platform != "win32":
        os.nice(10)

    def found() -> list[dict[str, Any]]:
        faults = findings_in(_WORKSPACE.scene(), subject.device)
        return [{"kind": one.kind, "message": one.message, "time": one.time, "end": one.end} for one in faults]

    return _answer(subject, found)


def save(subject: Subject, progress: Progress) -> Answer:
    """Writes the edits that fit into the scene's file, and gives their ids."""

    def saved() -> list[str]:
        if not subject.is_scene_file:
            raise InputError("there is no scene file to save to; save it as a new one")
        edits = _fitting_edits(subject)
        saving.save(subject.path, edits, _WORKSPACE.originals.row, _WORKSPACE.loaded)
        return [edit.id for edit in edits]

    return _answer(subject, saved)


def save_as(subject: Subject, path: Path, progress: Progress) -> Answer:
    """Writes the scene that stands in for a model, with the edits that fit, and gives their ids."""

    def saved() -> list[str]:
        edits, tree = _fitting_edits(subject), _WORKSPACE.tree.node
        saving.save_as(path, tree, [str(subject.path), *(name for name in subject.effects if "." in name)])
        return [edit.id for edit in edits]

    return _answer(subject, saved)


@stoppable()
def render(subject: Subject, progress: Progress) -> list[str]:
    """Writes the outputs of the clip that is shown. It runs in a worker of its own, which SIGTERM stops cleanly."""
    _fitting_edits(subject)
    originals, variant = _WORKSPACE.originals, _WORKSPACE.variant
    changes = _WORKSPACE.plan.overrides(variant)
    ((scene, targets),) = variants_with_targets(originals.document, changes, variant, row=originals.row)
    try_destinations(targets)
    report = run(scene, targets, device=subject.device, jobs=None, progress=progress)
    return [*(f"Wrote {target.path}" for target in targets), *report.notes]


def _fitting_edits(subject: Subject) -> list[Edit]:
    """Judges each edit in its own variant. Only what a control can change is written, which leaves out any path."""
    _WORKSPACE.turn_to(subject)
    fitting = set[str]()
    for variant in {edit.variant for edit in subject.edits} & {None, *_WORKSPACE.originals.variants}:
        _WORKSPACE.turn_to(subject._replace(variant=variant))
        sections = sections_of(_WORKSPACE.scene(), _WORKSPACE.tree)
        known: set[Words] = {control.words for section in sections for control in section.controls}
        for one in (one for one in _WORKSPACE.plan.placements if one.edit.variant == variant and not one.trouble):
            if one.state == "pending" and one.edit.action == "set" and one.words not in known:
                raise InputError(f"{quoted(path_of(one.words))} has no control now; drop that change")
            fitting.add(one.edit.id)
    _WORKSPACE.turn_to(subject)
    return [edit for edit in subject.edits if edit.id in fitting]
