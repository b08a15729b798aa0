"""Defines `vfxrender batch`, which renders many scenes and reports on them."""

from __future__ import annotations

import sys
import threading
import time
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from vfxrender.batch.jobs import TIMEOUT, Job, Result, Settings, Shard
from vfxrender.batch.reports import as_json, as_junit, log_line, require_junit_or_nothing, tally
from vfxrender.batch.run import Observer, run_batch
from vfxrender.cli.console import errors_as_json
from vfxrender.cli.options import Device, Json, NoCache, Quality, Row, Scheduler, Sets, Vars
from vfxrender.errors import InputError, quoted

_HEARTBEAT = 30  # seconds; CI services end a job whose log stays silent


def batch(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Scene files, and folders to search.")],
    out_dir: Annotated[Path, typer.Option(metavar="DIR", help="For the outputs and their records.")],
    each: Annotated[list[str] | None, typer.Option(metavar="PATH=GLOB", help="Render once for each file.")] = None,
    sets: Sets = None,
    variables: Vars = None,
    row: Row = None,
    quality: Quality = None,
    device: Device = "auto",
    jobs: Annotated[int | None, typer.Option(metavar="N", help="Worker processes. One a core, up to 8.")] = None,
    shard: Annotated[str, typer.Option(metavar="K/N", help="Only the Kth of N shares of the jobs.")] = "1/1",
    scheduler: Scheduler = None,
    timeout: Annotated[float, typer.Option(metavar="S", help="The seconds that one job may take.")] = TIMEOUT,
    verify: Annotated[bool, typer.Option("--verify", help="Render nothing, and fail if anything is stale.")] = False,
    check_picture: Annotated[
        bool, typer.Option("--check-picture", help="Fail the jobs in which `check --picture` finds anything.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Render everything.")] = False,
    no_cache: NoCache = False,
    prune: Annotated[bool, typer.Option("--prune", help="Remove outputs that no scene makes any more.")] = False,
    root: Annotated[
        Path | None, typer.Option(metavar="DIR", help="What scenes may read. The git top level, else this folder.")
    ] = None,
    json: Json = False,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a JUnit XML report.")] = None,
    gallery: Annotated[bool, typer.Option("--gallery", help="Write index.html, a page of the clips.")] = False,
    embed: Annotated[
        str | None, typer.Option(metavar="URL", help="Write HTML for each scene, for a site that serves DIR at URL.")
    ] = None,
) -> None:
    """Render many scenes, and only those that changed."""
    from vfxrender.batch.discovery import discover
    from vfxrender.batch.folder import OutputFolder
    from vfxrender.encode.files import write_whole

    with errors_as_json(json):
        if verify and (force or prune):
            raise InputError(f"--verify changes nothing, so it cannot go with {'--force' if force else '--prune'}")
        if each and len(each) > 1:
            raise InputError("--each can be given once")
        _check_values(sets or [], variables or [], device, jobs, timeout)
        share, folder = Shard.parse(shard), OutputFolder(out_dir)
        entries, roots = discover(paths, out_dir, root, each[0] if each else None, (sets or []) + (variables or []))
        if junit:
            require_junit_or_nothing(junit)
        if gallery:
            from vfxrender.batch.gallery import gallery_path, write_gallery

            gallery_path(folder)
        settings = Settings(
            out_dir, roots, tuple(sets or ()), quality, device, jobs, timeout, share, scheduler, verify, force, prune
        )
        settings = replace(
            settings,
            cache="off" if no_cache else "write" if force else "on",
            variables=tuple(variables or ()),
            row=row,
            check_picture=check_picture,
        )
        with _Display() as display:
            outcome = run_batch(entries, settings, display)
        if embed:
            from vfxrender.batch.embeds import write_embeds

            for path in write_embeds([*outcome.results, *outcome.others], folder, embed):
                display.say(f"embed: {path}")
        if junit:
            require_junit_or_nothing(junit)  # a job may have written it
            write_whole(junit, as_junit(outcome.results))
        if gallery:
            display.say(f"gallery: {write_gallery([*outcome.results, *outcome.others], folder)}")
    display.say(f"{tally(outcome.results)} in {time.monotonic() - display.began:.1f} s")
    if json:
        print(as_json(outcome.results, out_dir))
    raise typer.Exit(max((result.exit_status for result in outcome.results), default=0))


def _check_values(sets: list[str], variables: list[str], device: str, jobs: int | None, timeout: float) -> None:
    """Refuses bad options at once. Otherwise every job would report them, or no job if all are cached."""
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs must be at least 1, not {jobs}")
    if not timeout > 0:
        raise InputError(f"--timeout must be more than 0 seconds, not {timeout:g}")
    if (word := device.strip().lower()) not in ("auto", "gpu", "cpu") and not word.isdecimal():
        raise InputError(f"the device is auto, gpu, cpu or an index, not {quoted(device)}")
    for text in variables:
        if "=" not in text:
            raise InputError(f"--var takes NAME=VALUE, such as city=Oslo, not {quoted(text)}")
    for text in sets:
        if "=" not in text:
            raise InputError(f"--set takes PATH=VALUE, such as objects.hero.scale=2, not {quoted(text)}")


class _Display(Observer):
    """Prints a line for each job that is not cached. A terminal also gets bars, and a quiet log a sign of life."""

    def __init__(self) -> None:
        self.began = self._spoke = time.monotonic()
        self._total = self._done = 0
        self._running: dict[str, str] = {}  # how far each job is, by title
        self._renderers: set[str] = set()
        self._bars: Any = None
        self._bar_of: dict[str, Any] = {}
        self._lock, self._over = threading.RLock(), threading.Event()

    def __enter__(self) -> _Display:
        threading.Thread(target=self._beat, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        if self._bars:
            self._bars.stop()
            self._bars = None

    def say(self, text: str) -> None:
        with self._lock:
            self._spoke = time.monotonic()
            if self._bars:
                self._bars.console.out(log_line(text), highlight=False)
            else:
                print(log_line(text), file=sys.stderr)

    def noted(self, line: str) -> None:
        self.say(line)

    def planned(self, jobs: int) -> None:
        self._total = jobs

    def advanced(self, job: Job, done: int, total: int) -> None:
        with self._lock:
            self._running[job.title] = f"{job.title}, frame {done} of {total}" if total else job.title
            if sys.stderr.isatty():
                self._bars = self._bars or _bars()
                if job.title not in self._bar_of:
                    self._bar_of[job.title] = self._bars.add_task(log_line(job.title), total=None)
                self._bars.update(self._bar_of[job.title], completed=done, total=total or None)

    def finished(self, result: Result) -> None:
        with self._lock:
            title = result.job.title
            self._done += 1
            self._running.pop(title, None)
            if title in self._bar_of:
                self._bars.remove_task(self._bar_of.pop(title))
            if result.renderer and result.renderer not in self._renderers:
                self._renderers.add(result.renderer)
                self.say(f"rendering on {result.renderer}")
            if result.status != "cached":
                detail = {"rendered": f" in {result.seconds:.1f} s", "stale": f": {result.why_stale}"}.get(
                    result.status, ""
                )
                self.say(f"[{self._done:{len(str(self._total))}}/{self._total}] {result.status} {title}{detail}")
            for line in (*result.problems, *result.notes):
                self.say(str(line))

    def _beat(self) -> None:
        while not self._over.wait(1):
            with self._lock:
                if not self._bars and time.monotonic() - self._spoke > _HEARTBEAT:
                    self.say(f"still working: {'; '.join(list(self._running.values())[:4]) or 'reading scenes'}")


def _bars() -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    bars = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bars.start()
    return bars
