"""Keeps a batch's output folder: its records, its outputs, and the rule that nothing is written outside it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from vfxrender.batch.fingerprints import file_digest
from vfxrender.batch.jobs import Job
from vfxrender.batch.records import Record, record_name_of
from vfxrender.encode.files import Drafts, keep_permissions, put_in_place, writing
from vfxrender.errors import InputError, quoted
from vfxrender.files import Files

RECORDS = "_vfxrender"  # not hidden, because `cp *` and CI artifacts leave hidden files behind


class OutputFolder:
    """This is the folder that a batch writes to, with the records of what it holds."""

    def __init__(self, path: Path) -> None:
        self.path, self.real = path, Path(os.path.realpath(path))
        if os.path.lexists(self.real) and not self.real.is_dir():
            raise InputError(f"the output folder {quoted(str(path))} is not a folder")
        if os.path.islink(path / RECORDS):
            raise InputError(f"{quoted(str(path / RECORDS))} is a link; remove it, for the records belong there")

    def locate(self, name: str) -> Path:
        """Gives the real path of a file of that relative name. Raises InputError if no output may be there."""
        real = Path(os.path.realpath(self.real / name))
        if os.path.isabs(name) or name.startswith("../") or not real.is_relative_to(self.real):
            raise InputError(f"the output {quoted(name)} would be outside the output folder")
        if real.is_relative_to(self.real / RECORDS):
            raise InputError(f"the output {quoted(name)} would be among the batch's records")
        return real

    def records(self) -> list[Record]:
        files, found = Files([self.real]), []
        for path in sorted((self.real / RECORDS).glob("*.json")):
            try:
                record = Record.decoded(files.read(path))
            except InputError:
                continue
            if record and record.name == path.name:
                found.append(record)
        return found

    def beside(self, name: str) -> Path:
        """Gives the path that a name relative to this folder stands for, which may be outside it."""
        return Path(os.path.normpath(self.real / name))

    def sources_of(self, record: Record) -> tuple[Path, ...]:
        """Gives the files that a record's entry was made of, or none unless all are where it says."""
        sources = tuple(map(self.beside, record.sources))
        return sources if all(map(os.path.lexists, sources)) else ()

    def holds(self, name: str, hashed: str) -> bool:
        try:
            real = self.locate(name)
            return real.is_file() and file_digest(real) == hashed
        except (InputError, OSError, ValueError):
            return False

    def is_intact(self, record: Record) -> bool:
        return all(self.holds(name, hashed) for name, hashed in record.files)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """Gives a folder for unfinished work. It is on the outputs' disk, so a rename puts them in place."""
        with Drafts() as drafts:
            yield drafts.open(self.path / RECORDS / "work").parent

    def publish(self, record: Record, stage: Path) -> None:
        """Moves the record's files from `stage` into place."""
        files = [(stage / name, self.locate(name), self.path / name) for name in record.paths]
        for draft, real, path in files:
            with writing(path):
                real.parent.mkdir(parents=True, exist_ok=True)
                keep_permissions(real, draft)
        put_in_place(files)

    def keep(self, record: Record, scratch: Path) -> None:
        with writing(self.path / RECORDS / record.name):
            (scratch / record.name).write_bytes(record.encoded())
            os.replace(scratch / record.name, self.real / RECORDS / record.name)

    def orphans(self, jobs: Iterable[Job], may_go: Callable[[Record], bool]) -> dict[Record, list[str]]:
        """Gives the records that no job has and that `may_go`, each with those of its files that nothing else has."""
        jobs, records = list(jobs), self.records()
        current = {record_name_of(job) for job in jobs}
        going = {record: None for record in records if record.name not in current and may_go(record)}
        names = [name for job in jobs for name in job.files]
        names += [name for record in records if record not in going for name in record.paths]
        wanted = {os.path.realpath(self.real / name) for name in names if "\0" not in name}
        return {
            # With other contents a file is no longer the recorded output, but someone's own.
            record: [
                name
                for name, hashed in record.files
                if self.holds(name, hashed) and str(self.locate(name)) not in wanted
            ]
            for record in going
        }

    def prune(self, orphans: dict[Record, list[str]]) -> list[Path]:
        """Removes the orphans and their records. Gives the files."""
        removed = []
        for record, names in orphans.items():
            for name in names:
                with writing(self.path / name):
                    self.locate(name).unlink(missing_ok=True)
                removed.append(self.path / name)
            with writing(self.path / RECORDS / record.name):
                (self.real / RECORDS / record.name).unlink(missing_ok=True)
        return list(dict.fromkeys(removed))
