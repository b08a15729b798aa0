"""Deals a clip's segments out to a cluster's workers, one at a time as each becomes free.

Drivers differ a little in their pixels, which would show within a shot. So shots that transitions join form a
*chain*, and all of a chain is drawn by workers of one toolchain.
"""

from __future__ import annotations

from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

from vfxrender.encode.files import writing
from vfxrender.errors import InputError, VfxError, WorkError
from vfxrender.job.cache.segments import Order
from vfxrender.job.cluster.connection import Connection
from vfxrender.job.cluster.crew import Call, Crew, Member, Outcome
from vfxrender.job.cluster.drawing import request_for
from vfxrender.job.cluster.excerpts import Needs, excerpt, needs_of
from vfxrender.job.cluster.parcels import Load, Parcel, packed
from vfxrender.job.frame_sets import FrameSet
from vfxrender.job.plan import Machine, Segment, cut_for_cluster
from vfxrender.job.simulations import simulate_ahead
from vfxrender.job.sinks import outputs_of
from vfxrender.job.toolchain import Toolchain
from vfxrender.job.work import Done, Work
from vfxrender.workers.cores import cores

_TRIES = 3  # workers that may fail at one segment


def draw_on_cluster(work: Work, address: str) -> Done:
    with closing(Connection(address)) as connection:
        crew = Crew(connection, work.device, any(frame_set.streams for frame_set in work.frame_sets))
        notes = simulate_ahead(work.scene, "auto")
        crew.assemble()
        done = _Dispatcher(work, crew).run()
    return done._replace(notes=[*notes, *done.notes])


@dataclass(eq=False)
class _Item:
    """An item is a segment on its way through the cluster."""

    frame_set: FrameSet
    segment: Segment
    needs: Needs
    order: Order | None = None  # for its chain's toolchain, while it is unfinished
    is_out: bool = False  # a worker has it
    counted: int = 0  # frames that the tally has been told of
    failures: int = 0


@dataclass(eq=False)
class _Chain:
    shots: set[int]
    items: list[_Item] = field(default_factory=list)
    toolchain: Toolchain | None = None

    @property
    def frames_left(self) -> int:
        return sum(len(item.segment.frames) for item in self.items if item.order or not self.toolchain)


def _chains_of(items: list[_Item]) -> list[_Chain]:
    chains: list[_Chain] = []
    for item in items:
        joined = [chain for chain in chains if chain.shots & item.needs.drawn] or [_Chain(set())]
        chains = [chain for chain in chains if chain not in joined] + joined[:1]
        for other in (*joined[1:], _Chain(set(item.needs.drawn), [item])):
            joined[0].shots |= other.shots
            joined[0].items += other.items
    return chains


class _Dispatcher:
    def __init__(self, work: Work, crew: Crew) -> None:
        self._work, self._crew = work, crew
        self._encoder = Counter(one.toolchain.encoder for one in crew.ready if one.toolchain).most_common(1)[0][0]
        slots, machine = sum(self._slots().values()), Machine(cores(), draws_on_cpu=True)
        self._segments = [cut_for_cluster(work.scene, one, machine, slots) for one in work.frame_sets]
        self._chains = _chains_of(
            [
                _Item(frame_set, segment, needs_of(work.scene, frame_set.fps, segment.frames))
                for frame_set, segments in zip(work.frame_sets, self._segments, strict=True)
                for segment in segments
            ]
        )
        self._loads: dict[str, Load] = {}
        self._parcels: dict[Needs, Parcel] = {}
        self._latest: dict[Member, Needs] = {}
        self._triangles: dict[int, int] = {}  # by a segment's first frame

    def run(self) -> Done:
        while unfinished := [chain for chain in self._chains if chain.frames_left]:
            slots = self._slots()
            for chain in sorted(unfinished, key=lambda chain: -chain.frames_left):
                if slots and chain.toolchain not in slots:
                    self._assign(chain, slots)
            for member in self._crew.ready:
                while len(member.calls) < member.threads and (item := self._next_for(member)):
                    self._send(item, member)
            if any(chain.frames_left for chain in unfinished):
                self._crew.listen()
        renderers = dict.fromkeys(chain.toolchain.renderer for chain in self._chains if chain.toolchain)
        notes = [f"left out the worker {one.address}: {one.fault}" for one in self._crew.members if one.fault]
        return Done(
            self._segments, ", ".join(renderers), self._triangles.get(min(self._triangles, default=0), 0), notes
        )

    def _slots(self) -> Counter[Toolchain]:
        """Gives the threads of each toolchain. The videos of different encoders could not be joined."""
        slots = Counter[Toolchain]()
        for member in self._crew.ready:
            if member.toolchain and member.toolchain.encoder == self._encoder:
                slots[member.toolchain] += member.threads
            else:
                member.fault = WorkError("its ffmpeg differs from that of the other workers")
        return slots

    def _assign(self, chain: _Chain, slots: Counter[Toolchain]) -> None:
        """Gives a chain to the toolchain that would finish it first. What another has drawn of it is drawn again."""
        cache = self._work.cache
        orders = {one: [cache.order(item.frame_set, item.segment, one) for item in chain.items] for one in slots}

        def ending(toolchain: Toolchain) -> float:
            own = sum(len(order.segment.frames) for order in orders[toolchain] if not cache.has(order))
            ahead = sum(other.frames_left for other in self._chains if other.toolchain == toolchain)
            return own and (ahead + own) / slots[toolchain]

        chain.toolchain = min(slots, key=ending)
        self._work.on_device(chain.toolchain.renderer)
        for item, order in zip(chain.items, orders[chain.toolchain], strict=True):
            item.order, item.is_out = None if cache.fetch(order) else order, False
            self._count(item, 0 if item.order else len(item.segment.frames))

    def _next_for(self, member: Member) -> _Item | None:
        """A worker goes on with the shot that it has open. Otherwise it takes the one with the most frames waiting."""
        chains = [chain for chain in self._chains if chain.toolchain == member.toolchain]
        waiting = [item for chain in chains for item in chain.items if item.order and not item.is_out]
        frames, latest = Counter[Needs](), self._latest.get(member)
        for item in waiting:
            frames[item.needs] += len(item.segment.frames)
        return max(waiting, key=lambda item: (item.needs == latest, frames[item.needs]), default=None)

    def _send(self, item: _Item, member: Member) -> None:
        if item.needs not in self._parcels:
            self._parcels[item.needs] = packed(excerpt(self._work.scene, item.needs), self._loads)
        parcel, order = self._parcels[item.needs], item.order
        assert order
        item.is_out, self._latest[member] = True, item.needs

        def advanced(done: int) -> None:
            if item.order is order:
                self._count(item, done)

        request = request_for(parcel, item.frame_set, item.segment, self._work.device)
        call = Call(partial(self._received, item, order, member), advanced)
        self._crew.start(member, call, "draw", [request], {name: self._loads[name] for name in parcel.names})

    def _received(self, item: _Item, order: Order, member: Member, outcome: Outcome) -> None:
        if item.order is not order:  # its chain has gone to another toolchain
            return
        item.is_out = False
        if isinstance(outcome, VfxError):
            member.fault, item.failures = outcome, item.failures + 1
            if isinstance(outcome, InputError) or item.failures == _TRIES:
                raise outcome
            self._count(item, 0)
            return
        self._triangles[item.segment.frames.start], contents = outcome
        paths = [path for output in outputs_of(item.frame_set, item.segment) for path in output.paths]
        with writing(item.frame_set.drafts[0].target.path):
            for path, data in zip(paths, contents, strict=True):
                path.write_bytes(data)
        if keeper := self._work.cache.keeper([order]):
            keeper.keep(item.frame_set, item.segment)
        item.order = None
        self._work.tally.note_drawn(item.frame_set, item.segment)
        self._count(item, len(item.segment.frames))

    def _count(self, item: _Item, frames: int) -> None:
        more, item.counted = frames - item.counted, frames
        self._work.tally.add(more)
