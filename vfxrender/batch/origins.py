"""Finds out what has become of the files that a record was made from, which decides whether it may be pruned."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from vfxrender.batch.folder import OutputFolder
from vfxrender.batch.jobs import Entry
from vfxrender.batch.records import Record
from vfxrender.files import is_hidden


class Origins:
    """This compares records with the entries of a batch, and with the disk."""

    def __init__(self, folder: OutputFolder, entries: Sequence[Entry], roots: Sequence[Path]) -> None:
        self._folder, self._roots = folder, roots
        self._by_sources = {entry.sources: entry for entry in entries}
        self._by_name = {entry.name: entry for entry in entries}
        self._folders = {path.parent for sources in self._by_sources for path in sources}

    def entry_of(self, record: Record) -> Entry | None:
        """Gives the entry that reads a record's scene, if this batch has one."""
        sources = self._folder.sources_of(record)
        return self._by_sources.get(sources) if sources else self._by_name.get(record.scene)

    def is_gone(self, record: Record) -> bool:
        """Tells whether a record's scene, or its file of `--each`, no longer exists.

        Where the record does not say where that was, or the output folder may have moved, any file of its name counts.
        """
        if self._folder.sources_of(record):
            return False
        missing = [path for name in record.sources if not os.path.lexists(path := self._folder.beside(name))]
        if any(path.parent in self._folders for path in missing):
            return True
        outputs = set(map(self._folder.beside, record.paths))  # one may have the name of its file of `--each`
        return not all(self._called(name) - outputs for name in record.source_names)

    def _called(self, name: str) -> set[Path]:
        return {path for path in self._other_files.get(Path(name).name, ()) if path.as_posix().endswith(f"/{name}")}

    @cached_property
    def _other_files(self) -> dict[str, list[Path]]:
        """Gives the files round about that no entry is named after, by their names."""
        found, taken = defaultdict(list), {sources[-1] for sources in self._by_sources}
        tops = {*self._folders, *(Path(os.path.realpath(root)) for root in self._roots)}
        for top in (top for top in tops if tops.isdisjoint(top.parents)):
            for folder, folders, names in os.walk(top):
                folders[:] = [name for name in folders if not is_hidden(name) or Path(folder, name) in tops]
                for path in {Path(folder, name) for name in names} - taken:
                    found[path.name].append(path)
        return found
