"""Removes what earlier batches left in the output folder, once every job has finished."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from pathlib import Path

from vfxrender.batch.folder import OutputFolder
from vfxrender.batch.jobs import Job
from vfxrender.batch.origins import Origins
from vfxrender.batch.records import Record, record_name_of
from vfxrender.batch.sparing import Spared
from vfxrender.encode.old_frames import NumberedFiles
from vfxrender.files import relative_path
from vfxrender.frozen import frozen_with_eq


@frozen_with_eq
class Tidying:
    """This holds what decides whether a file is still wanted."""

    folder: OutputFolder
    records: Sequence[Record]  # as they were before the batch
    jobs: Sequence[Job]  # of every shard
    spared: Callable[[], Spared]  # it may have to read scenes, so it is asked only when a file could go

    def remove_old_frames(self, job: Job, sequences: Sequence[NumberedFiles]) -> list[str]:
        """Removes what a longer render left of a job's sequences. Gives warnings."""
        if not any(sequence.beyond_end() for sequence in sequences):
            return []
        spared, wanted = self.spared(), {name for one in self.jobs for name in one.files}
        wanted |= {name for record in self.records if record.scene != job.entry.name for name in record.paths}

        def may_go(path: Path) -> bool:
            is_wanted = relative_path(path, self.folder.path) in wanted or spared.reader_of(path)
            return not is_wanted and spared.is_ours(path)

        return [warning for sequence in sequences for warning in sequence.remove_beyond_end(may_go)]

    def prune(self, origins: Origins, failed: Callable[[], Container[str]], *, only_name: bool) -> Iterator[str]:
        """Removes the outputs whose scene is gone, or was read and no longer makes them. Yields a line for each.

        `failed` gives the names of the entries whose outputs must all stay, once every job has been read.
        """
        current = {record_name_of(job) for job in self.jobs}
        if all(record.name in current for record in self.records):
            return
        spared, unsure = self.spared(), failed()

        def may_go(record: Record) -> bool:
            if any(spared.reader_of(self.folder.path / name) for name in record.paths if "\0" not in name):
                return False
            return entry.name not in unsure if (entry := origins.entry_of(record)) else origins.is_gone(record)

        orphans = self.folder.orphans(self.jobs, may_go)
        if only_name:
            for path in (self.folder.path / name for names in orphans.values() for name in names):
                yield f"warning: no scene makes {path} any more; a batch with --prune removes it"
        else:
            yield from (f"removed {path}" for path in self.folder.prune(orphans))
