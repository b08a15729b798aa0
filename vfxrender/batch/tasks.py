"""These functions run in a batch's workers. All reading of scenes is here, since that can hang or crash too."""

from __future__ import annotations

import os
import time
from collections.abc import Container
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from vfxrender.analysis.mix import has_sound
from vfxrender.batch.fingerprints import (
    HashedFiles,
    digest,
    effect_states,
    file_digest,
    fingerprint,
    portable,
    shortcut,
)
from vfxrender.batch.folder import OutputFolder
from vfxrender.batch.jobs import Entry, Job, JobOutput, JobRow, Settings
from vfxrender.batch.messages import Made, Prepared
from vfxrender.batch.parcels import packed, unpacked
from vfxrender.batch.records import Record
from vfxrender.batch.sources import (
    batch_changes,
    document_of,
    doubtful_objects,
    has_automatic_length,
    overrides_of,
    sketch,
)
from vfxrender.document.clips import choices
from vfxrender.document.document import Document
from vfxrender.document.rows import Cell, Row
from vfxrender.encode.files import writing
from vfxrender.encode.held import require_not_held
from vfxrender.errors import InputError, Problem, VfxError, WorkError
from vfxrender.files import Files, relative_path
from vfxrender.job.cache.store import CacheMode
from vfxrender.job.engine import engine_name
from vfxrender.job.finishing import whole_sequences
from vfxrender.job.plan import is_long
from vfxrender.job.run import run
from vfxrender.job.targets import Target, targets_of
from vfxrender.scene.clips.scene import Scene
from vfxrender.version import __version__
from vfxrender.workers.pool import Progress


def outline(
    entry: Entry, settings: Settings, known: Container[tuple[str | None, str, str]], progress: Progress
) -> tuple[list[Job], tuple[Path, ...]]:
    """Gives an entry's jobs with the files that they will write, and those that were read. It seldom loads a model.

    A job whose variant, row and digest are `known` is unchanged, and comes without its files.
    """
    files = Files(settings.roots)
    try:
        document = document_of(entry, files)
        variants: tuple[str | None, ...] = tuple(document.variants()) or (None,)
        chosen = choices(document, batch_changes(entry, settings))
    except VfxError as error:
        return [Job(entry, error=error)], tuple(files.asked)
    jobs = []
    for row, variant in chosen:
        job = Job(entry, variant, variants, row=_job_row(row))
        try:
            is_known = job.row and (variant, job.row.name, job.row.digest) in known
            jobs.append(job if is_known else replace(job, files=_names(document, job, settings)))
        except VfxError as error:
            jobs.append(replace(job, error=_blamed(error, row)))
    return jobs, tuple(files.asked)


def _names(document: Document, job: Job, settings: Settings) -> tuple[str, ...]:
    overrides = overrides_of(document, job, settings)
    with suppress(InputError):  # the whole scene then gives every problem at once
        targets, names = _targets(sketch(document, overrides, job), job.entry, settings)
        # A sequence's names depend on the length, which `duration: auto` takes from what a sketch leaves out.
        is_sequence = any(target.is_sequence for target in targets)
        if not (is_sequence and has_automatic_length(document.resolved(overrides, job.variant, job.row_name))):
            return names
    return _targets(document.scene(overrides, job.variant, row=job.row_name), job.entry, settings)[1]


def _job_row(row: Row | None) -> JobRow | None:
    if row is None:
        return None
    cells = {name: cell.text if isinstance(cell, Cell) else None for name, cell in row.cells.items()}
    return JobRow(row.name, digest(cells, bool(row.problem)), row.where)


def _blamed(error: VfxError, row: Row | None) -> VfxError:
    return type(error)(map(row.blamed, error.located(row.where))) if row else error


def prepare(job: Job, settings: Settings, known: str | None, stage: Path, progress: Progress) -> Prepared:
    """Reads the job and, unless its fingerprint is `known`, renders it into `stage` or packs it for a cluster.

    A long job is not packed whole, but spread over the cluster from here.
    """
    files = HashedFiles(settings.roots)
    try:
        scene, targets, record = _read(job, settings, files)
        prepared = Prepared(tuple(files.asked), record, sequences=tuple(whole_sequences(scene, targets)))
        if settings.check_picture:
            from vfxrender.findings.search import findings_in

            findings = tuple(findings_in(scene, settings.device))
            prepared = prepared._replace(record=replace(record, checked=True), findings=findings)
        if record.fingerprint == known or settings.verify or prepared.findings:
            return prepared
        for path in (path for target in targets for path in target.files()):
            with writing(path):
                require_not_held(path)
        relative = [replace(target, path=Path(_name(target.path, settings))) for target in targets]
        if settings.scheduler and not any(is_long(target.frames) for target in targets):
            return prepared._replace(parcel=packed((scene, relative)))
        how: dict[str, Any] = {"device": settings.device, "cache": settings.cache, "scheduler": settings.scheduler}
        how |= {"takes_spare_cores": settings.has_spare_cores, "is_only_run": settings.has_spare_cores}
        return prepared._replace(made=_render(scene, relative, stage, progress, **how))
    except VfxError as error:
        return Prepared(tuple(files.asked), error=error)


def render_parcel(
    stage: Path, parcel: bytes, device: str, cache: CacheMode, progress: Progress
) -> tuple[Made, list[Path]]:
    """Renders on a cluster's worker. The parcel holds all that the scene reads, so no disk is shared."""
    with unpacked(parcel, stage) as (scene, targets):
        made = _render(scene, targets, stage, progress, device=device, cache=cache)
    return made, [stage / path for target in targets for path in target.files()]


def plays(path: Path, progress: Progress) -> bool:
    """Tells whether a file is a clip or a still that can be read to its end."""
    from vfxrender.encode.decode import decoded

    try:
        return sum(1 for _ in decoded(path)) > 0
    except InputError:
        return False


def _name(path: Path, settings: Settings) -> str:
    return relative_path(path, settings.out_dir)


def _targets(scene: Scene, entry: Entry, settings: Settings) -> tuple[list[Target], tuple[str, ...]]:
    folder, names = OutputFolder(settings.out_dir), []
    targets = targets_of(scene, settings.out_dir / entry.place, may_replace_any=True)
    for target in targets:
        try:
            for path in target.files():
                names.append(_name(path, settings))
                folder.locate(names[-1])
        except InputError as error:
            raise InputError(error.located(target.where)) from None
    return targets, tuple(names)


def _read(job: Job, settings: Settings, files: HashedFiles) -> tuple[Scene, list[Target], Record]:
    document, changes = document_of(job.entry, files), batch_changes(job.entry, settings)
    # The row's digest stands for the table, unless the scene reads that file for something else too.
    before = set(files.asked)
    row = document.row(changes, job.row_name)
    tables = [path for path in files.asked if path not in before]
    for path in tables:
        del files.asked[path]
    try:
        scene, targets, record = _read_row(document, job, _job_row(row), settings, files)
    except VfxError as error:
        raise _blamed(error, row) from None
    finally:
        files.asked |= dict.fromkeys(tables)
    return scene, targets, replace(record, table=next(iter(portable(tables, job.entry.path.parent) or ()), None))


def _read_row(
    document: Document, job: Job, row: JobRow | None, settings: Settings, files: HashedFiles
) -> tuple[Scene, list[Target], Record]:
    overrides = overrides_of(document, job, settings)
    resolved = document.resolved(overrides, job.variant, job.row_name)
    scene_files = len(files.asked)
    scene = document.scene(overrides, job.variant, row=job.row_name)
    targets, names = _targets(scene, job.entry, settings)
    if names != job.files or scene.row != job.row_name or (tuple(document.variants()) or (None,)) != job.variants:
        raise WorkError("its outputs changed while the batch ran; run it again")
    job = replace(job, row=row)  # its cells as they are now
    asked, folder = list(files.asked), job.entry.path.parent
    used = [use.effect for use in scene.uses()]
    effects = tuple(sorted({effect.name for effect in used if effect.is_builtin}))
    whole = fingerprint(job, resolved, asked[scene_files:], effects, files)
    inputs = portable(asked, folder)
    files.states |= {folder / name: files.state(path) for name, path in (inputs or {}).items()}
    quick = None if inputs is None else shortcut(job, inputs, effects, settings, files)
    record = Record(__version__, job.entry.name, job.variant, job.variants, whole, quick, tuple(inputs or ()), effects)
    states = *(files.state(path) for path in (inputs or {}).values()), *effect_states(effects, files)
    warnings = *doubtful_objects(document, overrides, job), *scene.warnings
    sources = tuple(relative_path(path, os.path.realpath(settings.out_dir)) for path in job.entry.sources)
    record = replace(record, engine=engine_name(), states=states, has_sound=has_sound(scene), sources=sources)
    record = replace(record, row=row.name, cells=row.digest) if row else record
    return replace(scene, warnings=warnings), targets, record


def _render(scene: Scene, targets: list[Target], stage: Path, progress: Progress, **how: Any) -> Made:
    """Renders into `stage`, which stands in for the output folder that the targets' paths are relative to."""

    def unstaged(text: str) -> str:
        return text.replace(f"{stage}{os.sep}", "")

    staged, began = [replace(target, path=stage / target.path) for target in targets], time.perf_counter()
    try:
        report = run(scene, staged, jobs=1, progress=progress, **how)
    except VfxError as error:
        raise type(error)(Problem(unstaged(problem.message), problem.where) for problem in error.problems) from None
    outputs = tuple(
        JobOutput(made.path.relative_to(stage).as_posix(), made.bytes, made.frames, made.width, made.height)
        for made in report.outputs
    )
    with writing(stage):
        hashes = tuple(file_digest(path) for target in staged for path in target.files())
    notes = tuple(dict.fromkeys((*map(str, scene.warnings), *map(unstaged, report.notes))))
    return Made(outputs, hashes, notes, report.renderer, time.perf_counter() - began, report.frames_drawn)
