"""These functions run in a batch's workers. All reading of scenes is here, since that can hang or crash too."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from vfxrender.analysis.mix import has_sound
from vfxrender.batch.fingerprints import HashedFiles, effect_states, file_digest, fingerprint, portable, shortcut
from vfxrender.batch.folder import OutputFolder
from vfxrender.batch.jobs import Entry, Job, JobOutput, Settings
from vfxrender.batch.messages import Made, Prepared
from vfxrender.batch.parcels import packed, unpacked
from vfxrender.batch.records import Record
from vfxrender.batch.sources import document_of, doubtful_objects, overrides_of, sketch
from vfxrender.encode.files import writing
from vfxrender.errors import InputError, Problem, VfxError, WorkError
from vfxrender.files import Files, relative_path
from vfxrender.job.engine import engine_name
from vfxrender.job.finishing import whole_sequences
from vfxrender.job.run import run
from vfxrender.job.targets import Target, targets_of
from vfxrender.scene.clips.scene import Scene
from vfxrender.version import __version__
from vfxrender.workers.pool import Progress


def outline(entry: Entry, settings: Settings, progress: Progress) -> tuple[list[Job], tuple[Path, ...]]:
    """Gives an entry's jobs with the files that they will write, and those that were read. It seldom loads a model."""
    files = Files(settings.roots)
    try:
        document = document_of(entry, files)
        variants: tuple[str | None, ...] = tuple(document.variants()) or (None,)
    except VfxError as error:
        return [Job(entry, error=error)], tuple(files.asked)
    jobs = []
    for variant in variants:
        try:
            overrides = overrides_of(document, entry, variant, settings)
            targets = list[Target]()
            with suppress(InputError):  # the whole scene then gives every problem at once
                targets, names = _targets(sketch(document, overrides, variant), entry, settings)
            # A sequence's names depend on the length, which `duration: auto` takes from what a sketch leaves out.
            if not targets or any(target.is_sequence for target in targets):
                _, names = _targets(document.scene(overrides, variant), entry, settings)
            jobs.append(Job(entry, variant, variants, names))
        except VfxError as error:
            jobs.append(Job(entry, variant, variants, error=error))
    return jobs, tuple(files.asked)


def prepare(job: Job, settings: Settings, known: str | None, stage: Path, progress: Progress) -> Prepared:
    """Reads the job and, unless its fingerprint is `known`, renders it into `stage` or packs it for a cluster."""
    files = HashedFiles(settings.roots)
    try:
        scene, targets, record = _read(job, settings, files)
        prepared = Prepared(tuple(files.asked), record, sequences=tuple(whole_sequences(scene, targets)))
        if record.fingerprint == known or settings.verify:
            return prepared
        relative = [replace(target, path=Path(_name(target.path, settings))) for target in targets]
        if settings.scheduler:
            return prepared._replace(parcel=packed((scene, relative)))
        return prepared._replace(made=_render(scene, relative, stage, settings, progress))
    except VfxError as error:
        return Prepared(tuple(files.asked), error=error)


def render_parcel(parcel: bytes, stage: Path, settings: Settings, progress: Progress) -> Made:
    """Renders on a cluster's worker. The parcel holds all that the scene reads, so no disk is shared."""
    with unpacked(parcel, stage) as (scene, targets):
        return _render(scene, targets, stage, settings, progress)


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
    document = document_of(job.entry, files)
    overrides = overrides_of(document, job.entry, job.variant, settings)
    resolved = document.resolved(overrides, job.variant)
    scene_files = len(files.asked)
    scene = document.scene(overrides, job.variant)
    targets, names = _targets(scene, job.entry, settings)
    if names != job.files or (tuple(document.variants()) or (None,)) != job.variants:
        raise WorkError("its outputs changed while the batch ran; run it again")
    asked, folder = list(files.asked), job.entry.path.parent
    used = [use.effect for use in scene.uses()]
    effects = tuple(sorted({effect.name for effect in used if effect.is_builtin}))
    whole = fingerprint(job, resolved, asked[scene_files:], effects, files)
    inputs = portable(asked, folder)
    files.states |= {folder / name: files.state(path) for name, path in (inputs or {}).items()}
    quick = None if inputs is None else shortcut(job, inputs, effects, settings, files)
    record = Record(__version__, job.entry.name, job.variant, job.variants, whole, quick, tuple(inputs or ()), effects)
    states = *(files.state(path) for path in (inputs or {}).values()), *effect_states(effects, files)
    warnings = *doubtful_objects(document, overrides, job.variant), *scene.warnings
    sources = tuple(relative_path(path, os.path.realpath(settings.out_dir)) for path in job.entry.sources)
    record = replace(record, engine=engine_name(), states=states, has_sound=has_sound(scene), sources=sources)
    return replace(scene, warnings=warnings), targets, record


def _render(scene: Scene, targets: list[Target], stage: Path, settings: Settings, progress: Progress) -> Made:
    """Renders into `stage`, which stands in for the output folder that the targets' paths are relative to."""

    def unstaged(text: str) -> str:
        return text.replace(f"{stage}{os.sep}", "")

    staged, began = [replace(target, path=stage / target.path) for target in targets], time.perf_counter()
    try:
        report = run(scene, staged, device=settings.device, jobs=1, cache=settings.cache, progress=progress)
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
