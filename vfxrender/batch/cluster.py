"""Renders jobs on Dask. A scene goes out with all that it read, and its files come back, so no disk is shared."""

from __future__ import annotations

import atexit
import logging
import tempfile
import threading
import time
import warnings
from concurrent.futures import CancelledError
from functools import cache
from pathlib import Path
from typing import Any

from vfxrender.batch.jobs import Settings
from vfxrender.batch.messages import TASKS, Made
from vfxrender.encode.files import writing
from vfxrender.errors import InputError, VfxError, WorkError, quoted
from vfxrender.job.engine import engine_name
from vfxrender.workers.pool import WorkerPool

_CONNECT_SECONDS = 10
_EMPTY_SECONDS = 60  # how long a cluster may be without any worker
_OPENING_POOL = threading.Lock()


class Cluster:
    """This is a batch's connection to a Dask scheduler, which renders one job for each call of `render`."""

    def __init__(self, address: str, settings: Settings) -> None:
        try:
            import distributed
        except ImportError:
            raise WorkError('--scheduler needs Dask; install vfxrender with its extra "cluster"') from None
        for name in ("distributed", "distributed.client"):  # each failure is reported once, with its job
            logging.getLogger(name).setLevel(logging.CRITICAL)
        warnings.filterwarnings("ignore", "Sending large graph")  # scattered data would die with its worker
        self.settings, self._stopped = settings, False
        self._lost = f"lost the connection to the Dask scheduler at {quoted(address)}"
        self._dask: Any = distributed
        try:
            self._dask.comm.get_address_host_port(address)  # a Client that is given a bad one hangs as it is freed
        except (ValueError, NotImplementedError):
            raise InputError(f"--scheduler takes an address such as tcp://HOST:8786, not {quoted(address)}") from None
        try:
            self._client = self._dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
            self.slots: int = sum(self._client.nthreads().values())
        except Exception as error:  # Dask's comms raise anything from OSError to AssertionError
            raise WorkError(f"cannot reach a Dask scheduler at {quoted(address)}: {error}") from None
        self._staffed = self._asked = time.monotonic()

    def render(self, parcel: bytes, files: tuple[str, ...], stage: Path) -> Made:
        """Leaves `files` in `stage`. Dask gives the job to another worker if its own dies."""
        try:
            self._check_staff()
            arguments = engine_name(), parcel, files, self.settings
            future = self._client.submit(render_remotely, *arguments, pure=False)
            finished = threading.Event()
            future.add_done_callback(lambda _: finished.set())
            while not finished.wait(0.25):
                self._check_staff()
            outcome = future.result()
        except VfxError:
            raise
        except (OSError, CancelledError):
            raise WorkError(self._lost) from None
        except Exception as error:  # such as a worker without vfxrender, or a job whose workers keep dying
            raise WorkError(f"the cluster could not run it: {type(error).__name__}: {error}") from None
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
        if self._client.status != "running":
            raise WorkError(self._lost)
        if time.monotonic() - self._asked > 1:
            self._asked = time.monotonic()
            if self._client.nthreads():
                self._staffed = self._asked
        if self._asked - self._staffed > (patience := min(_EMPTY_SECONDS, self.settings.timeout)):
            raise WorkError(f'the cluster has had no workers for {patience:g} s; start one with "dask worker"')

    def stop(self) -> None:
        self._stopped = True

    def close(self) -> None:
        self._client.close()


@cache
def _pool() -> tuple[WorkerPool, Path]:
    """Gives this Dask worker's pool and its scratch folder. They outlive a batch, OpenGL contexts and all."""
    scratch = Path(tempfile.mkdtemp(prefix="vfxrender-"))
    pool = WorkerPool([TASKS], scratch=scratch)
    atexit.register(pool.close)
    return pool, scratch


def render_remotely(
    version: str, parcel: bytes, files: tuple[str, ...], settings: Settings
) -> tuple[Made, list[bytes]] | VfxError:
    """Runs on a Dask worker, but renders in another process, as a driver holds the GIL and can crash or hang."""
    if version != engine_name():
        return WorkError(f"a cluster worker has vfxrender {engine_name()}, not {version}; install the same everywhere")
    with _OPENING_POOL:
        pool, scratch = _pool()
    try:
        with (
            tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as stage,
            pool.worker() as worker,
        ):
            made = worker.call(f"{TASKS}:render_parcel", parcel, Path(stage), settings, timeout=settings.timeout)
            return made, [Path(stage, name).read_bytes() for name in files]
    except VfxError as error:
        return error
    except OSError as error:
        return WorkError(f"the disk of a cluster worker failed: {error.strerror}")
