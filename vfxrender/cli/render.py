"""Defines `vfxrender render`, which renders one scene to its outputs."""

from __future__ import annotations

import json
import re
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vfxrender.cli.console import errors_as_json, say
from vfxrender.cli.options import (
    Device,
    Effects,
    Json,
    NoCache,
    Quality,
    Row,
    Scheduler,
    Sets,
    Variant,
    Vars,
    flag_value,
    overrides,
    warn_of_lost_shapes,
)
from vfxrender.cli.progress import shown_progress
from vfxrender.errors import InputError, Where, quoted
from vfxrender.files import Files
from vfxrender.preloading import preload

if TYPE_CHECKING:
    from vfxrender.job.report import Report
    from vfxrender.job.targets import Target
    from vfxrender.job.variants import Clips
    from vfxrender.scene.clips.scene import Scene
    from vfxrender.workers.pool import WorkerPool

_MOST_JOBS = 256


def render(
    scene: Annotated[
        Path,
        typer.Argument(
            help="A scene file. Or a model, an SVG, a picture, a video or a cast, to show on its own.", readable=False
        ),
    ],
    output: Annotated[
        list[str] | None,
        typer.Option("--output", "-o", metavar="FILE", help="In place of the scene's outputs. May be repeated."),
    ] = None,
    effects: Effects = None,
    size: Annotated[str | None, typer.Option("--size", metavar="S", help="Such as 1280x720 or 1080p.")] = None,
    fps: Annotated[str | None, typer.Option("--fps", metavar="N", help="Frames a second.")] = None,
    duration: Annotated[str | None, typer.Option("--duration", metavar="T", help="Seconds.")] = None,
    quality: Quality = None,
    sets: Sets = None,
    variables: Vars = None,
    at: Annotated[str | None, typer.Option("--at", metavar="T", help="The time of a .png: 1.5, or 50%.")] = None,
    frames: Annotated[
        str | None, typer.Option("--frames", metavar="FIRST:LAST", help="Only these frames, counted from 0.")
    ] = None,
    max_bytes: Annotated[
        str | None, typer.Option("--max-bytes", metavar="SIZE", help="The most that each file may take, such as 5MB.")
    ] = None,
    device: Device = "auto",
    variant: Variant = None,
    row: Row = None,
    jobs: Annotated[
        str | None, typer.Option("--jobs", metavar="N", help="Processes that draw. By default what suits the machine.")
    ] = None,
    scheduler: Scheduler = None,
    no_cache: NoCache = False,
    watch: Annotated[bool, typer.Option("--watch", help="Render again whenever an input changes.")] = False,
    as_json: Json = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print only warnings and errors.")] = False,
) -> None:
    """Render a scene, or a model on its own, to clips or stills."""
    from vfxrender.job.workers import drawing_pool, start_early, start_for_shots

    may_need_workers = not (scheduler or jobs == "1" or _are_stills(output))

    def read_now(files: Files, pool: WorkerPool) -> tuple[Clips, int | None]:
        from vfxrender.document.showcase import open_scene_or_mesh
        from vfxrender.job.targets import targets_of
        from vfxrender.job.variants import outputs_override, variants_with_targets
        from vfxrender.scene.keys.outputs import Bytes
        from vfxrender.values.kinds import Number, Time

        def find_targets(one: Scene) -> list[Target]:
            return targets_of(one, at=flag_value(Time(), "at", at, one.duration), frames=span, max_bytes=most)

        changes = overrides(sets, variables, size=size, fps=fps, duration=duration, quality=quality)
        changes += [outputs_override(output, Where("-o"))] if output else []
        span, most = _span(frames), flag_value(Bytes(), "max-bytes", max_bytes)
        processes = flag_value(Number(1, _MOST_JOBS, whole=True), "jobs", jobs)
        document = open_scene_or_mesh(scene, effects or (), files)
        if may_need_workers and not processes and document.root.get("shots"):
            start_for_shots(pool, device)
        clips = variants_with_targets(document, changes, variant, find_targets, row)
        warn_of_lost_shapes(document, variant, size)
        return clips, int(processes) if processes else None

    def once(files: Files) -> None:
        with errors_as_json(as_json), drawing_pool() as pool:
            if may_need_workers:
                start_early(pool)
            preload("vfxrender.job.variants", "vfxrender.job.run")
            clips, processes = read_now(files, pool)
            _warn(clips, at=at is not None, frames=frames is not None)
            if not quiet:
                _note_unplayed(clips)
            how: dict[str, Any] = {"device": device, "jobs": processes, "cache": "off" if no_cache else "on"}
            how |= {"scheduler": scheduler, "pool": pool, "is_only_run": not watch and len(clips) == 1}
            report = _rendered(clips, quiet, **how)
        if as_json:
            print(json.dumps(report.as_json()), flush=True)

    if watch:
        from vfxrender.cli import watch as watching

        watching.watch(once)
    once(Files())


def _are_stills(outputs: list[str] | None) -> bool:
    return bool(outputs) and all(path.lower().endswith(".png") and "{frame}" not in path for path in outputs or ())


def _span(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    found = re.fullmatch(r"\s*(\d{1,9})\s*:\s*(\d{1,9})\s*", text)
    if not found or int(found[1]) > int(found[2]):
        raise InputError(f"--frames takes FIRST:LAST, in order and counted from 0, such as 0:29, not {quoted(text)}")
    return int(found[1]), int(found[2])


def _warn(clips: Clips, *, at: bool, frames: bool) -> None:
    for warning in clips.warnings:
        say(warning._replace(message=f"warning: {warning.message}"))
    stills = [target.is_still for targets in clips.targets for target in targets]
    if at and not any(stills):
        say("warning: --at picks the time of a still, and no output is one; add -o still.png")
    if frames and all(stills):
        say("warning: --frames does not apply to a still; use --at, or put {frame} in the name")


def _note_unplayed(clips: Clips) -> None:
    from vfxrender.scene.clips.stage import Stage
    from vfxrender.scene.keys.posing import unplayed_notes

    stages = (part for clip in clips.good if clip.scene for part in clip.scene.walk() if isinstance(part, Stage))
    for note in unplayed_notes(item for stage in stages for item in stage.objects.values()):
        say(note)


def _rendered(clips: Clips, quiet: bool, **how: Any) -> Report:
    """`how` has the options of `run`."""
    from vfxrender.job.run import Report, run, try_destinations

    @cache
    def name_device(renderer: str) -> None:
        say(f"drawing on {renderer}")

    try_destinations(clips.later_targets)
    reports = []
    for scene, targets in clips:
        with nullcontext() if quiet else shown_progress(scene.title) as progress:
            on_device = None if quiet else name_device
            report = run(scene, targets, progress=progress, on_device=on_device, **how)
        reports.append(report)
        for note in report.notes:
            say(note)
        if not quiet:
            _list_outputs(targets, report)
    return Report.of_all(reports)


def _list_outputs(targets: list[Target], report: Report) -> None:
    outputs = iter(report.outputs)
    for target in targets:
        files = [next(outputs) for _ in target.names()]
        frames, length = sum(file.frames for file in files), sum(file.bytes for file in files)
        amount = f"{length / 1e6:,.2f} MB" if length >= 1e6 else f"{length / 1e3:.1f} kB"
        say(f"wrote {target.path}: {files[0].width}x{files[0].height}, {frames} frame{'s' * (frames > 1)}, {amount}")
