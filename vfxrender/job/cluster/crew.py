"""Keeps track of a cluster's workers for one run, and has them call functions while this thread goes on."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from vfxrender.errors import VfxError, WorkError
from vfxrender.job.cluster import drawing, remote
from vfxrender.job.cluster.connection import Connection
from vfxrender.job.cluster.parcels import Load, contents_of
from vfxrender.job.engine import engine_name
from vfxrender.job.toolchain import Toolchain

Outcome = tuple[Any, list[bytes]] | VfxError
_LATECOMERS = 3  # seconds that a run waits for the other workers, once one has said what it draws with
_GLANCE = 0.25


@dataclass(eq=False)
class Member:
    """A member is one Dask worker."""

    address: str
    threads: int
    toolchain: Toolchain | None = None  # once it has answered
    fault: VfxError | None = None  # for which it gets no more work
    calls: dict[str, Call] = field(default_factory=dict)  # that are under way, by their ticket
    loads: dict[str, Any] = field(default_factory=dict)  # Dask's futures of what it has been sent
    sending: threading.Lock = field(default_factory=threading.Lock)


@dataclass(eq=False)
class Call:
    """These functions hear how one call on a worker goes, on the thread that asks the crew to `listen`."""

    on_end: Callable[[Outcome], None]
    on_progress: Callable[[int], None] = lambda _: None


class _Shipment:
    """This arrives at a worker as a `Copy`."""

    def __init__(self, load: Load) -> None:
        self._data = contents_of(load)

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return remote.Copy, (self._data,)


class Crew:
    """A crew is the workers of a cluster as they come and go. A call ends with an error if its worker dies."""

    def __init__(self, connection: Connection, device: str, has_video: bool) -> None:
        self._connection, self._question = connection, (device, has_video)
        self._members: dict[str, Member] = {}
        self._events: SimpleQueue[Callable[[], None]] = SimpleQueue()
        with connection.failures():
            connection.client.subscribe_topic(remote.TOPIC, lambda event: self._post(self._advanced, *event[1]))

    @property
    def members(self) -> list[Member]:
        return list(self._members.values())

    @property
    def ready(self) -> list[Member]:
        return [member for member in self._members.values() if member.toolchain and not member.fault]

    def assemble(self) -> None:
        """Waits until one worker is ready, and a little longer for the others."""
        while not self.ready:
            self.listen()
        deadline = time.monotonic() + _LATECOMERS
        while not self.ready or (time.monotonic() < deadline and any(member.calls for member in self.members)):
            self.listen()

    def listen(self) -> None:
        """Handles what has happened, or waits a moment for it. Raises the error of a crew in which all have one."""
        self._take_roll()
        with suppress(Empty):
            self._events.get(timeout=_GLANCE)()
        if self._all_have_failed():
            self._take_roll(fresh=True)  # one that has died may yet be replaced
            if fault := self._all_have_failed():
                raise fault

    def start(
        self, member: Member, call: Call, function: str, arguments: Sequence[object], loads: dict[str, Load]
    ) -> None:
        """Calls a function of `drawing`. It gets a file for each of `loads` after its arguments."""
        client, ticket = self._connection.client, os.urandom(8).hex()

        def sent() -> Iterator[object]:
            with member.sending:
                for name, load in loads.items():
                    if name not in member.loads:
                        member.loads[name] = client.scatter(_Shipment(load), workers=[member.address], hash=False)
                    yield member.loads[name]

        def wait() -> None:
            outcome: Outcome
            try:
                with self._connection.failures():
                    words = engine_name(), f"{drawing.__name__}:{function}", (*arguments, *sent())
                    task = client.submit(remote.call, *words, ticket=ticket, workers=[member.address], pure=False)
                    outcome = task.result()
            except VfxError as error:
                outcome = error
            self._post(self._ended, member, ticket, outcome)

        member.calls[ticket] = call
        threading.Thread(target=wait, daemon=True).start()

    def _post(self, handler: Callable[..., None], *arguments: object) -> None:
        self._events.put(partial(handler, *arguments))

    def _advanced(self, ticket: str, done: int) -> None:
        for member in self._members.values():
            if call := member.calls.get(ticket):
                call.on_progress(done)

    def _ended(self, member: Member, ticket: str, outcome: Outcome) -> None:
        if call := member.calls.pop(ticket, None):
            call.on_end(outcome)

    def _all_have_failed(self) -> VfxError | None:
        faults = [member.fault for member in self._members.values()]
        return faults[0] if faults and all(faults) else None

    def _take_roll(self, *, fresh: bool = False) -> None:
        present = self._connection.workers(fresh=fresh)
        for address in self._members.keys() - present:
            member = self._members.pop(address)
            for ticket in list(member.calls):
                self._ended(member, ticket, WorkError("a cluster worker died; it may have run out of memory"))
        for address in present.keys() - self._members:
            member = self._members[address] = Member(address, present[address])
            self.start(member, Call(partial(_identified, member)), "identify", self._question, {})


def _identified(member: Member, outcome: Outcome) -> None:
    if isinstance(outcome, VfxError):
        member.fault = outcome
    else:
        member.toolchain = outcome[0]
