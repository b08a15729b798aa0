"""These records describe a batch's scenes, its jobs and their results."""

from __future__ import annotations

import hashlib
import json
import os
from dataclasses import field
from pathlib import Path
from typing import Literal, NamedTuple

from vfxrender.errors import NOWHERE, InputError, Problem, VfxError, Where
from vfxrender.findings.finding import Finding
from vfxrender.frozen import frozen_with_eq
from vfxrender.job.cache.store import CacheMode
from vfxrender.values.nodes import Mapping

TIMEOUT = 600.0  # seconds


def in_real_folder(path: Path) -> Path:
    """Gives the one spelling of a file's path. Two links to one scene stay two scenes."""
    return Path(os.path.realpath(path.parent), path.name)


class Each(NamedTuple):
    """This is one file that `--each` matched, with the path in the scene that it goes to."""

    key: str
    file: Path


@frozen_with_eq
class Entry:
    """An entry is one scene to read. It becomes a job for each of its rows and variants."""

    name: str  # the same in every checkout, so records and shards go by it
    path: Path  # of the scene file, or of the page that holds the scene
    place: Path  # the folder of its outputs, relative to the output folder
    stem: str  # what `{name}` stands for
    each: Each | None = None
    layers: tuple[Mapping, ...] = ()  # in place of a file: scenes, each merged over those before. `name` covers them.
    extension: str | None = None  # in place of the scene's outputs: one clip of this format, and its poster

    @property
    def sources(self) -> tuple[Path, ...]:
        """Gives the scene's file, and then that of `--each`. A scene on a page has neither."""
        files = () if self.layers else (self.path, self.each.file) if self.each else (self.path,)
        return tuple(map(in_real_folder, files))


class JobRow(NamedTuple):
    """This is what a batch knows of a table's row."""

    name: str
    digest: str  # of its cells
    where: Where = NOWHERE


@frozen_with_eq
class Job:
    """A job is one row and variant of one entry. It is the unit that a batch renders, caches and reports."""

    entry: Entry
    variant: str | None = None
    variants: tuple[str | None, ...] = ()  # of its entry; empty if that could not be read
    files: tuple[str, ...] = ()  # that it writes, relative to the output folder
    error: VfxError | None = None  # why it cannot start
    row: JobRow | None = None

    @property
    def row_name(self) -> str | None:
        return self.row.name if self.row else None

    @property
    def choice(self) -> str:
        """Names its row and its variant, if it has either."""
        return ", ".join(filter(None, (self.row_name, self.variant)))

    @property
    def title(self) -> str:
        each = f" with {self.entry.each.file}" if self.entry.each else ""
        return f"{self.entry.path}{each}" + f" ({self.choice})" * bool(self.choice)

    @property
    def where(self) -> Where:
        return Where(str(self.entry.path))


class Shard(NamedTuple):
    """A shard is the Kth of N parts of a batch. A hash of each job's name decides which part it is in."""

    number: int = 1
    total: int = 1

    @classmethod
    def parse(cls, text: str) -> Shard:
        number, _, total = (part.strip() for part in text.partition("/"))
        if not (number.isdecimal() and total.isdecimal() and len(text) < 20 and 1 <= int(number) <= int(total)):
            raise InputError(f'--shard takes K/N with K from 1 to N, such as 2/4, not "{text}"')
        return cls(int(number), int(total))

    def holds(self, job: Job) -> bool:
        name = [job.entry.name, job.variant, *filter(None, [job.row_name])]
        digest = hashlib.sha256(json.dumps(name).encode()).hexdigest()
        return int(digest, 16) % self.total == self.number - 1


@frozen_with_eq
class Settings:
    """These are the options that apply to every job of a batch."""

    out_dir: Path
    roots: tuple[Path, ...]
    sets: tuple[str, ...] = ()  # as typed, because reading them takes NumPy
    quality: str | None = None
    device: str = "auto"
    workers: int | None = None
    timeout: float = TIMEOUT
    shard: Shard = field(default_factory=Shard)
    scheduler: str | None = None
    verify: bool = False
    force: bool = False
    prune: bool = False
    cache: CacheMode = "on"
    variables: tuple[str, ...] = ()  # as typed
    row: str | None = None
    check_picture: bool = False
    has_spare_cores: bool = False  # only one job has work to do, and no number of workers was asked for

    def selects(self, job: Job) -> bool:
        """Tells whether a job is to be run here. A scene that cannot be read may have the `row`."""
        is_chosen = self.row in (None, job.row_name) or bool(job.error and not job.row)
        return is_chosen and self.shard.holds(job)


class JobOutput(NamedTuple):
    """An output is one file that a job wrote."""

    path: str  # relative to the output folder
    bytes: int
    frames: int
    width: int
    height: int


Status = Literal["rendered", "cached", "stale", "failed"]
STATUSES: tuple[Status, ...] = ("rendered", "cached", "stale", "failed")


@frozen_with_eq
class Result:
    """A result says how one job ended, and what it read and wrote."""

    job: Job
    status: Status
    outputs: tuple[JobOutput, ...] = ()
    error: VfxError | None = None
    notes: tuple[str, ...] = ()  # warnings, and what `max_bytes` gave up
    inputs: tuple[Path, ...] = ()  # every file that was read or looked for
    renderer: str | None = None
    seconds: float = 0.0
    has_sound: bool = False
    why_stale: str = ""
    frames_drawn: int = 0
    findings: tuple[Finding, ...] = ()  # they are among its problems too

    @property
    def problems(self) -> list[Problem]:
        return self.error.located(self.job.where) if self.error else []

    @property
    def exit_status(self) -> int:
        return self.error.status if self.error else int(self.status == "stale")
