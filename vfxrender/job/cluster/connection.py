"""Connects to a Dask scheduler, and notices when it or its workers have gone."""

from __future__ import annotations

import logging
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from vfxrender.errors import InputError, VfxError, WorkError, quoted

EMPTY_SECONDS = 60  # how long a cluster may be without any worker
_CONNECT_SECONDS = 10


class Connection:
    """This is a client of one scheduler. Any thread may use it."""

    def __init__(self, address: str, patience: float = EMPTY_SECONDS) -> None:
        try:
            import distributed
        except ImportError:
            raise WorkError('--scheduler needs Dask; install vfxrender with its extra "cluster"') from None
        for name in ("distributed", "distributed.client"):  # each failure is reported once, by us
            logging.getLogger(name).setLevel(logging.CRITICAL)
        warnings.filterwarnings("ignore", "Sending large graph")  # scattered data would die with its worker
        self._lost, self._patience = f"lost the connection to the Dask scheduler at {quoted(address)}", patience
        dask: Any = distributed
        try:
            dask.comm.get_address_host_port(address)  # a Client that is given a bad one hangs as it is freed
        except (ValueError, NotImplementedError):
            raise InputError(f"--scheduler takes an address such as tcp://HOST:8786, not {quoted(address)}") from None
        try:
            self.client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
            self._workers: dict[str, int] = self.client.nthreads()
        except Exception as error:  # Dask's comms raise anything from OSError to AssertionError
            raise WorkError(f"cannot reach a Dask scheduler at {quoted(address)}: {error}") from None
        self._staffed = self._asked = time.monotonic()

    def workers(self, *, fresh: bool = False) -> dict[str, int]:
        """Gives the threads of each worker, as of the last second. Raises WorkError if none has been there for long."""
        if self.client.status != "running":
            raise WorkError(self._lost)
        if fresh or time.monotonic() - self._asked > 1:
            self._asked = time.monotonic()
            with self.failures():
                self._workers = self.client.nthreads()
            if self._workers:
                self._staffed = self._asked
        if self._asked - self._staffed > self._patience:
            raise WorkError(f'the cluster has had no workers for {self._patience:g} s; start one with "dask worker"')
        return self._workers

    @contextmanager
    def failures(self) -> Iterator[None]:
        """Turns whatever Dask raises in the block into a WorkError."""
        try:
            yield
        except VfxError:
            raise
        except (OSError, CancelledError):
            raise WorkError(self._lost) from None
        except Exception as error:  # such as a worker without vfxrender, or a job whose workers keep dying
            raise WorkError(f"the cluster could not run it: {type(error).__name__}: {error}") from None

    def close(self) -> None:
        """The scheduler then cancels our tasks, and frees what we sent."""
        self.client.close()
