"""Decides which of the files in the output folder a batch may replace or remove."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from vfxrender.batch.folder import OutputFolder
from vfxrender.batch.jobs import Job
from vfxrender.batch.records import Record
from vfxrender.encode.marks import is_marked
from vfxrender.errors import InputError, quoted
from vfxrender.files import identities, relative_path


class Spared:
    """These files are spared: the inputs of any job, and whatever vfxrender neither marked nor recorded."""

    def __init__(self, folder: OutputFolder, records: Iterable[Record]) -> None:
        self._folder = folder
        self._inputs: set[Path] = set()
        self._readers: dict[object, Job] = {}  # by each identity of an input
        self._recorded: dict[str, set[str]] = defaultdict(set)  # the hashes that each name has had
        for record in records:
            for name, hashed in record.files:
                self._recorded[name].add(hashed)

    def add_inputs(self, job: Job, paths: Iterable[Path]) -> None:
        for path in set(paths) - self._inputs:
            self._inputs.add(path)
            if "\0" not in str(path):
                self._readers |= dict.fromkeys(identities(path), job)

    def reader_of(self, path: Path) -> Job | None:
        return next((self._readers[identity] for identity in identities(path) if identity in self._readers), None)

    def is_ours(self, path: Path) -> bool:
        name = relative_path(path, self._folder.path)
        return is_marked(path) or any(self._folder.holds(name, hashed) for hashed in self._recorded.get(name, ()))

    def refusal(self, job: Job, plays: Callable[[Path], bool], *, force: bool) -> InputError | None:
        """Says why a job may not write its files, if it may not.

        A recorded output with other contents is damaged and may go, unless it `plays`: then it is someone's own.
        """
        for name in job.files:
            if not os.path.isfile(path := self._folder.path / name):
                continue
            if reader := self.reader_of(path):
                fault = f"is an input of {reader.title}; give this scene another output"
            elif force or self.is_ours(path) or (name in self._recorded and not plays(path)):
                continue
            else:
                fault = "has neither a record nor vfxrender's mark; give this scene another output, or use --force"
            return InputError(f"the output would replace {quoted(str(path))}, which {fault}")
        return None
