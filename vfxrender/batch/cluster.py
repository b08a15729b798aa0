"""Renders whole jobs on Dask. A scene goes out with all that it read, and its files come back."""

from __future__ import annotations

import threading
from pathlib import Path

from vfxrender.batch.jobs import Settings
from vfxrender.batch.messages import TASKS, Made
from vfxrender.encode.files import writing
from vfxrender.errors import VfxError, WorkError
from vfxrender.job.cluster import remote
from vfxrender.job.cluster.connection import EMPTY_SECONDS, Connection
from vfxrender.job.engine import engine_name


class Cluster:
    """This is a batch's connection to a Dask scheduler, which renders one job for each call of `render`."""

    def __init__(self, address: str, settings: Settings) -> None:
        self.settings, self._stopped = settings, False
        self._connection = Connection(address, min(EMPTY_SECONDS, settings.timeout))
        self.slots = sum(self._connection.workers().values())

    def render(self, parcel: bytes, files: tuple[str, ...], stage: Path) -> Made:
        """Leaves `files` in `stage`. Dask gives the job to another worker if its own dies."""
        with self._connection.failures():
            self._check_staff()
            words = engine_name(), f"{TASKS}:render_parcel", (parcel, self.settings.device, self.settings.cache)
            future = self._connection.client.submit(remote.call, *words, self.settings.timeout, pure=False)
            finished = threading.Event()
            future.add_done_callback(lambda _: finished.set())
            while not finished.wait(0.25):
                self._check_staff()
            outcome = future.result()
        if isinstance(outcome, VfxError):
            raise outcome
        made, contents = outcome
        for name, data in zip(files, contents, strict=True):
            with writing(self.settings.out_dir / name):
                (stage / name).parent.mkdir(parents=True, exist_ok=True)
                (stage / name).write_bytes(data)
        return made

    def _check_staff(self) -> None:
        if self._stopped:
            raise WorkError("the batch was stopped")
        self._connection.workers()

    def stop(self) -> None:
        self._stopped = True

    def close(self) -> None:
        self._connection.close()
