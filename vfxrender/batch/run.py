"""Runs one batch: finds the jobs that are unchanged or would collide, and renders the rest."""

from __future__ import annotations

import os
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from vfxrender.batch.fingerprints import HashedFiles, shortcut
from vfxrender.batch.folder import OutputFolder
from vfxrender.batch.jobs import Entry, Job, Result, Settings
from vfxrender.batch.messages import TASKS, Prepared
from vfxrender.batch.origins import Origins
from vfxrender.batch.records import Record, record_name_of
from vfxrender.batch.sparing import Spared
from vfxrender.batch.staleness import why_stale
from vfxrender.batch.tidying import Tidying
from vfxrender.document.rows import require_distinct_outputs
from vfxrender.encode.files import temporary_folder, writing
from vfxrender.errors import InputError, VfxError, WorkError, quoted, suggestion
from vfxrender.files import Files
from vfxrender.workers.cores import cores

if TYPE_CHECKING:
    from vfxrender.batch.cluster import Cluster
    from vfxrender.workers.pool import WorkerPool

T = TypeVar("T")
R = TypeVar("R")
_Choice = tuple[str | None, str, str]
"""This is a job's variant, and the name and the digest of its row."""


class Observer:
    """An observer is told how a batch goes. Any of the batch's threads may call it."""

    def planned(self, jobs: int) -> None: ...

    def advanced(self, job: Job, done: int, total: int) -> None:
        """Is told that a job has drawn `done` frames. `total` is 0 until it is known."""

    def finished(self, result: Result) -> None: ...

    def noted(self, line: str) -> None:
        """Is told what was removed or left, once every job has finished."""


class Outcome(NamedTuple):
    """The outcome holds the results of a batch, and the jobs of all its shards."""

    results: list[Result]  # of this shard's jobs
    others: list[Result]  # other shards' jobs that are up to date in this folder
    jobs: list[Job]  # of all shards


def run_batch(entries: Sequence[Entry], settings: Settings, observer: Observer | None = None) -> Outcome:
    with ExitStack() as stack:
        return _Batch(settings, observer or Observer(), stack).run(entries)


class _Batch:
    def __init__(self, settings: Settings, observer: Observer, stack: ExitStack) -> None:
        self.settings, self.observer, self.stack = settings, observer, stack
        self.folder = OutputFolder(settings.out_dir)
        # A software renderer does its geometry on one thread, so a worker for each core pays, until memory counts.
        self.size = settings.workers or min(cores(), 8)
        self.records = {record.name: record for record in self.folder.records()}
        self.inputs: dict[str, tuple[Path, ...]] = {}  # by entry, for the jobs that cannot start
        self.cluster: Cluster | None = None
        self.spared = Spared(self.folder, self.records.values())
        self.read: dict[int, Prepared] = {}  # by the job's id: what is known of it, without its files or its parcel

    @cached_property
    def scratch(self) -> Path:
        """Gives the folder for unfinished work. An unchanged batch never asks for it, and so writes nothing."""
        if self.settings.verify:
            return Path(self.stack.enter_context(tempfile.TemporaryDirectory(prefix="vfxrender-")))
        return self.stack.enter_context(self.folder.scratch())

    @cached_property
    def pool(self) -> WorkerPool:
        """Gives the pool of workers. The main thread must be the first to ask for it."""
        from vfxrender.workers.pool import WorkerPool

        return self.stack.enter_context(WorkerPool([TASKS], self.size, self.scratch))

    def run(self, entries: Sequence[Entry]) -> Outcome:
        unchanged = self._unchanged(entries)
        jobs = _without_collisions(self._jobs(entries, unchanged), self.folder)
        mine = [index for index, job in enumerate(jobs) if self.settings.selects(job)]
        if (row := self.settings.row) is not None and not any(
            job.row_name == row or (job.error and not job.row) for job in jobs
        ):
            raise InputError(
                f"no scene has a row {quoted(row)}{suggestion(row, {job.row.name: None for job in jobs if job.row})}"
            )
        self.observer.planned(len(mine))
        results: dict[int, Result] = {}
        for index, job in enumerate(jobs):
            if record := unchanged[id(job.entry)].get(_choice(job)):
                self.read[id(job)] = Prepared(_inputs_of(record, job.entry))
            if job.error:
                results[index] = Result(job, "failed", error=job.error, inputs=self.inputs.get(job.entry.name, ()))
            elif record and record.paths == job.files and self._may_stand(record) and self.folder.is_intact(record):
                inputs = self.read[id(job)].inputs
                results[index] = Result(job, "cached", record.outputs, inputs=inputs, has_sound=record.has_sound)
        for index in mine:
            if index in results:
                self.observer.finished(results[index])

        waiting = [index for index in mine if index not in results]
        if not self.settings.verify and self._may_replace_an_input([jobs[index] for index in waiting]):
            # A job never replaces an input of its own, so one that is alone need not be read twice.
            self._learn_inputs([job for index, job in enumerate(jobs) if [index] != waiting])
        self.settings = replace(self.settings, has_spare_cores=len(waiting) == 1 and not self.settings.workers)
        threads = self._connect() if waiting and self.settings.scheduler and not self.settings.verify else self.size
        for index, result in self._spread(lambda index: self._make(jobs[index]), waiting, threads):
            results[index] = result
            self.observer.finished(result)
        self._tidy(entries, jobs, results)
        own = [results.pop(index) for index in mine]
        return Outcome(own, [result for result in results.values() if result.status == "cached"], jobs)

    def _may_stand(self, record: Record) -> bool:
        """Tells whether a job that is unchanged needs no more work."""
        return not self.settings.force and (record.checked or not self.settings.check_picture)

    def _unchanged(self, entries: Sequence[Entry]) -> dict[int, dict[_Choice, Record]]:
        """Gives the records whose shortcut still holds, by entry. That of a row holds only while its cells do."""
        files, by_scene = HashedFiles(self.settings.roots), defaultdict(list)
        for record in self.records.values():
            by_scene[record.scene].append(record)
        return {
            id(entry): {
                _choice(job): record
                for record in by_scene[entry.name]
                if record.shortcut
                == shortcut(job := record.job(entry), record.inputs, record.effects, self.settings, files)
            }
            for entry in entries
        }

    def _jobs(self, entries: Sequence[Entry], unchanged: dict[int, dict[_Choice, Record]]) -> list[Job]:
        """Gives the jobs of every shard, since a collision or a prune concerns them all. A table is always read."""
        jobs: dict[int, list[Job]] = {}
        for entry in entries:
            records = unchanged[id(entry)]
            choices = next(([(variant, "", "") for variant in record.variants] for record in records.values()), [])
            if choices and all(choice in records for choice in choices):
                jobs[id(entry)] = [records[choice].job(entry) for choice in choices]
        unknown = [entry for entry in entries if id(entry) not in jobs]
        for entry, outlined in self._spread(lambda one: self._outline(one, unchanged[id(one)]), unknown, self.size):
            jobs[id(entry)] = outlined
        return [job for entry in entries for job in jobs[id(entry)]]

    def _outline(self, entry: Entry, records: dict[_Choice, Record]) -> list[Job]:
        try:
            with self.pool.worker() as worker:
                arguments = entry, self.settings, set(records)
                found, inputs = worker.call(f"{TASKS}:outline", *arguments, timeout=self.settings.timeout)
            self.inputs[entry.name] = inputs
            jobs = [
                replace(job, entry=entry, files=job.files if job.files or job.error else records[_choice(job)].paths)
                for job in found
            ]
            require_distinct_outputs(
                (job.row.name, job.row.where, name) for job in jobs if job.row for name in job.files
            )
        except VfxError as error:
            return [Job(entry, error=error)]
        return jobs

    def _may_replace_an_input(self, jobs: Sequence[Job]) -> bool:
        files, paths = Files(self.settings.roots), (self.folder.real / name for job in jobs for name in job.files)
        return any(os.path.exists(path) and files.may_read(path) for path in paths)

    def _learn_inputs(self, jobs: Sequence[Job]) -> Spared:
        """Spares what these jobs read. Only reading a whole scene tells, since a model names files of its own."""
        unread = [job for job in jobs if id(job) not in self.read and not isinstance(job.error, WorkError)]
        for job, prepared in self._spread(self._only_read, unread, self.size):
            self.read[id(job)] = prepared
        unsure = {}
        for job in jobs:
            prepared = self.read.get(id(job), Prepared(()))
            self.spared.add_inputs(job, prepared.inputs)
            if job.error or prepared.error:
                unsure[job.entry.name] = job
        for record in self.records.values():  # once its mistake is mended, a scene will want what it read before
            if failed := unsure.get(record.scene):
                self.spared.add_inputs(failed, _inputs_of(record, failed.entry))
        return self.spared

    def _only_read(self, job: Job) -> Prepared:
        try:
            with self.pool.worker() as worker:
                arguments = job, replace(self.settings, verify=True, check_picture=False), None, self.scratch
                return worker.call(f"{TASKS}:prepare", *arguments, timeout=self.settings.timeout)
        except VfxError as error:
            return Prepared((), error=error)

    def _plays(self, path: Path) -> bool:
        with self.pool.worker() as worker:
            return worker.call(f"{TASKS}:plays", path, timeout=self.settings.timeout)

    def _tidy(self, entries: Sequence[Entry], jobs: Sequence[Job], results: dict[int, Result]) -> None:
        """Removes old frames and orphans. Warnings are added to the `results` that they concern."""

        def failed() -> set[str]:
            names = {result.job.entry.name for result in results.values() if result.error}
            return names | {job.entry.name for job in jobs if job.error or self.read[id(job)].error}

        tidying = Tidying(self.folder, list(self.records.values()), jobs, partial(self._learn_inputs, jobs))
        lines = []
        for index, result in results.items():
            if result.status == "rendered":
                warnings = tidying.remove_old_frames(result.job, self.read[id(result.job)].sequences)
                results[index] = replace(result, notes=(*result.notes, *warnings))
                lines += warnings
        if self.settings.prune or (self.settings.verify and any(entry.sources for entry in entries)):
            origins = Origins(self.folder, entries, self.settings.roots)
            lines += tidying.prune(origins, failed, only_name=self.settings.verify)
        for line in lines:
            self.observer.noted(line)

    def _connect(self) -> int:
        """Gives how many jobs to have under way: enough to keep the cluster busy, not every model in memory."""
        from vfxrender.batch.cluster import Cluster

        assert self.settings.scheduler
        self.cluster = Cluster(self.settings.scheduler, self.settings)
        self.stack.callback(self.cluster.close)
        return max(16, 2 * self.cluster.slots)

    def _spread(self, work: Callable[[T], R], items: Sequence[T], threads: int) -> Iterator[tuple[T, R]]:
        if not items:
            return
        from concurrent.futures import ThreadPoolExecutor, as_completed

        pool, executor = self.pool, ThreadPoolExecutor(threads)
        # On an interrupt these run last to first: threads end only once what they wait for has been stopped.
        self.stack.callback(executor.shutdown, cancel_futures=True)
        self.stack.callback(pool.stop)
        if self.cluster:
            self.stack.callback(self.cluster.stop)
        futures = {executor.submit(work, item): item for item in items}
        for future in as_completed(futures):
            yield futures[future], future.result()

    def _make(self, job: Job) -> Result:
        settings, scratch, began, inputs = self.settings, self.scratch, time.perf_counter(), tuple[Path, ...]()
        last = self.records.get(record_name_of(job))
        old = last if last and not settings.force and self.folder.is_intact(last) else None
        known, prepared = old and old.fingerprint, self.read.get(id(job), Prepared(()))
        try:
            refusal = None if settings.verify else self.spared.refusal(job, self._plays, force=settings.force)
            with writing(self.folder.path), temporary_folder(scratch) as stage:
                is_known = prepared.record and prepared.record.fingerprint == known and not settings.check_picture
                if not (prepared.error or is_known):
                    with self.pool.worker() as worker:
                        began, progress = time.perf_counter(), partial(self.observer.advanced, job)
                        progress(0, 0)
                        # A job that is refused is still read, since it may have nothing to write.
                        arguments = job, replace(settings, verify=True) if refusal else settings, known, stage
                        prepared = worker.call(
                            f"{TASKS}:prepare", *arguments, timeout=settings.timeout, progress=progress
                        )
                inputs, self.read[id(job)] = prepared.inputs, prepared._replace(made=None, parcel=None)
                result = self._finish(job, prepared, old, stage)
            if refusal and result.status == "stale":
                raise refusal
            assert prepared.record
            result = replace(result, has_sound=prepared.record.has_sound)
            if result.status == "stale":
                result = replace(result, why_stale=why_stale(last, prepared.record, self.folder))
        except VfxError as error:
            result = Result(job, "failed", error=error)
            self.read.setdefault(id(job), Prepared((), error=error))
        return replace(result, inputs=inputs, seconds=result.seconds or time.perf_counter() - began)

    def _finish(self, job: Job, prepared: Prepared, old: Record | None, stage: Path) -> Result:
        if prepared.error:
            raise prepared.error
        assert prepared.record
        if findings := prepared.findings:
            return Result(job, "failed", error=VfxError(one.problem for one in findings), findings=findings)
        made = prepared.made
        if self.cluster and prepared.parcel:
            made = self.cluster.render(prepared.parcel, job.files, stage)
        if made:
            files = tuple(zip(job.files, made.hashes, strict=True))
            record = replace(prepared.record, outputs=made.outputs, files=files)
            self.folder.publish(record, stage)
            self.folder.keep(record, self.scratch)
            result = Result(job, "rendered", made.outputs, notes=made.notes, renderer=made.renderer)
            return replace(result, seconds=made.seconds, frames_drawn=made.frames_drawn)
        if not old or old.fingerprint != prepared.record.fingerprint:
            return Result(job, "stale")
        record = replace(prepared.record, outputs=old.outputs, files=old.files)
        if record != old and not self.settings.verify:  # so that the shortcut holds next time
            self.folder.keep(record, self.scratch)
        return Result(job, "cached", old.outputs)


def _choice(job: Job) -> _Choice:
    return (job.variant, job.row.name, job.row.digest) if job.row else (job.variant, "", "")


def _inputs_of(record: Record, entry: Entry) -> tuple[Path, ...]:
    folder = entry.path.parent
    return tuple(folder / name for name in (*record.inputs, *filter(None, [record.table])))


def _without_collisions(jobs: list[Job], folder: OutputFolder) -> list[Job]:
    """Gives the jobs, with an error on each that would write a file that another writes too."""
    jobs, writers = list(jobs), dict[str, tuple[int, str]]()
    for index, job in enumerate(jobs):
        for name in job.files:
            real = os.path.realpath(folder.real / name)
            first, first_name = writers.setdefault(real if sys.platform == "linux" else real.casefold(), (index, name))
            if first == index:
                continue
            for one, other, file in ((index, first, name), (first, index, first_name)):
                message = f"{quoted(file)} would also be written by {jobs[other].title}; give one another output"
                jobs[one] = replace(jobs[one], error=jobs[one].error or InputError(message))
    return jobs
