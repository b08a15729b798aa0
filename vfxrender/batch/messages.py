"""Defines what a batch's worker sends back. It is apart from `tasks`, so that a reply imports nothing heavy."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from vfxrender.batch.jobs import JobOutput
from vfxrender.batch.records import Record
from vfxrender.encode.old_frames import NumberedFiles
from vfxrender.errors import VfxError
from vfxrender.findings.finding import Finding

TASKS = "vfxrender.batch.tasks"
"""A batch's workers run the functions of this module."""


class Made(NamedTuple):
    """This describes the files that a worker rendered for one job."""

    outputs: tuple[JobOutput, ...]
    hashes: tuple[str, ...]  # of the job's files, in their order
    notes: tuple[str, ...]
    renderer: str
    seconds: float
    frames_drawn: int


class Prepared(NamedTuple):
    """This is a worker's answer for one job: what it read, and then its files, a parcel, an error or nothing."""

    inputs: tuple[Path, ...]
    record: Record | None = None  # still without its outputs
    made: Made | None = None
    parcel: bytes | None = None  # the scene and its targets, for a cluster to render
    error: VfxError | None = None
    sequences: tuple[NumberedFiles, ...] = ()  # among its outputs
    findings: tuple[Finding, ...] = ()  # with any, nothing has been rendered
