"""Stores what the output folder remembers of each job. docs/records.md describes the format."""

from __future__ import annotations

import json
import re
from dataclasses import asdict
from typing import Any, TypeVar

from vfxrender.batch.fingerprints import digest
from vfxrender.batch.jobs import Entry, Job, JobOutput, JobRow
from vfxrender.frozen import frozen_with_eq

FORMAT = 1
T = TypeVar("T")


def record_name(scene: str, variant: str | None, files: tuple[str, ...], row: str | None) -> str:
    """Names a record. The files count, so a job whose outputs change leaves its old record for `--prune`."""
    return f"{digest(scene, variant, files, *filter(None, [row]))[:32]}.json"


def record_name_of(job: Job) -> str:
    return record_name(job.entry.name, job.variant, job.files, job.row_name)


@frozen_with_eq
class Record:
    """A record lists the inputs and the outputs that a job had when it was last rendered."""

    vfxrender: str
    scene: str
    variant: str | None
    variants: tuple[str | None, ...]
    fingerprint: str
    shortcut: str | None
    inputs: tuple[str, ...]  # relative to the scene's folder
    effects: tuple[str, ...]  # the built-in ones that it uses
    outputs: tuple[JobOutput, ...] = ()
    files: tuple[tuple[str, str], ...] = ()  # each with its SHA-256
    engine: str | None = None  # this and `states` only explain why a job is stale; records of 0.1.0 have neither
    states: tuple[str, ...] = ()  # of `inputs`, and then of `effects`
    has_sound: bool = False
    sources: tuple[str, ...] = ()  # its entry's, relative to the output folder; records before 0.3.0 have none
    row: str | None = None
    cells: str = ""  # the digest of that row. It stands for the table, so that editing another row changes nothing.
    table: str | None = None  # the file, named as `inputs` are
    checked: bool = False  # `--check-picture` has found nothing in it

    @property
    def source_names(self) -> tuple[str, ...]:
        """Gives the sources as `scene` names them, which is below whichever folders were searched."""
        found = re.fullmatch(r"(.*?\.(?:ya?ml|json)) with (.*)", self.scene, re.IGNORECASE | re.DOTALL)
        return found.groups() if found else (self.scene,)

    @property
    def paths(self) -> tuple[str, ...]:
        return tuple(path for path, _ in self.files)

    @property
    def name(self) -> str:
        return record_name(self.scene, self.variant, self.paths, self.row)

    def job(self, entry: Entry) -> Job:
        return Job(
            entry, self.variant, self.variants, self.paths, row=JobRow(self.row, self.cells) if self.row else None
        )

    def encoded(self) -> bytes:
        parts = {"outputs": [output._asdict() for output in self.outputs], "files": dict(self.files)}
        return (json.dumps({"format": FORMAT} | asdict(self) | parts, indent=1) + "\n").encode()

    @classmethod
    def decoded(cls, data: bytes) -> Record | None:
        """Reads a record, or gives None if it is damaged or of another format. Unknown keys are ignored."""
        try:
            stored = json.loads(data)
            if stored["format"] != FORMAT:
                return None
            return cls(
                _typed(stored["vfxrender"], str),
                _typed(stored["scene"], str),
                _text_or_none(stored["variant"]),
                tuple(map(_text_or_none, _typed(stored["variants"], list))),
                _typed(stored["fingerprint"], str),
                _text_or_none(stored["shortcut"]),
                tuple(_typed(name, str) for name in stored["inputs"]),
                tuple(_typed(name, str) for name in stored["effects"]),
                tuple(
                    JobOutput(_typed(output["path"], str), *(_typed(output[key], int) for key in JobOutput._fields[1:]))
                    for output in stored["outputs"]
                ),
                tuple((path, _typed(hashed, str)) for path, hashed in _typed(stored["files"], dict).items()),
                _text_or_none(stored.get("engine")),
                tuple(_typed(state, str) for state in stored.get("states", ())),
                _typed(stored.get("has_sound", False), bool),
                tuple(_typed(name, str) for name in stored.get("sources", ())),
                _text_or_none(stored.get("row")),
                _typed(stored.get("cells", ""), str),
                _text_or_none(stored.get("table")),
                _typed(stored.get("checked", False), bool),
            )
        except (ValueError, KeyError, TypeError, RecursionError):
            return None


def _typed(value: Any, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(kind)
    return value


def _text_or_none(value: Any) -> str | None:
    return None if value is None else _typed(value, str)
