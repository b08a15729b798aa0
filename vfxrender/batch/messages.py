"""What a worker sends back. It is apart from `tasks`, so that receiving it imports nothing heavy."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from vfxrender.batch.jobs import Output
from vfxrender.batch.records import Record
from vfxrender.errors import VfxError

TASKS = "vfxrender.batch.tasks"
"""The module whose functions a batch's workers run."""


class Made(NamedTuple):
    outputs: tuple[Output, ...]
    hashes: tuple[str, ...]  # of the job's files, in their order
    notes: tuple[str, ...]
    renderer: str
    seconds: float


class Prepared(NamedTuple):
    inputs: tuple[Path, ...]
    record: Record | None = None  # still without its outputs
    made: Made | None = None
    parcel: bytes | None = None  # the scene and its targets, for a cluster to render
    error: VfxError | None = None
