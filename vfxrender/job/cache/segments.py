"""Takes a clip's segments from the store, and puts there those that had to be drawn."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from vfxrender.caching import may_reuse
from vfxrender.errors import WorkError
from vfxrender.files import LocalFile, local_files
from vfxrender.job.cache.claims import Claims
from vfxrender.job.cache.keys import PictureKeys
from vfxrender.job.cache.store import CacheMode, Entry, Store
from vfxrender.job.frame_sets import FrameSet
from vfxrender.job.plan import Segment, is_long
from vfxrender.job.sinks import outputs_of
from vfxrender.job.toolchain import Toolchain
from vfxrender.scene.clips.digests import digest
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.sequence import ShotSequence

_POLL = 0.05  # seconds


class Order(NamedTuple):
    """An order is a segment that a run needs, with an entry for each of its outputs if the cache has a use for it."""

    frame_set: FrameSet
    segment: Segment
    entries: list[Entry]

    @property
    def name(self) -> str:
        return digest([entry.key for entry in self.entries])


class Keeper(NamedTuple):
    """This is what any process needs to put a finished segment in the store."""

    store: Store
    entries: dict[Path, Entry]  # by their first file
    inputs: list[LocalFile]

    def keep(self, frame_set: FrameSet, segment: Segment) -> None:
        """What was drawn from a video that has changed since it was hashed is not kept."""
        with suppress(WorkError):
            for file in self.inputs:
                file.require_unchanged()
            for output in outputs_of(frame_set, segment):
                if entry := self.entries.get(output.paths[0]):
                    self.store.put(entry)


class SegmentCache:
    """This is the cache as one run sees it. Where it is off, or cannot be used, it finds and keeps nothing."""

    def __init__(self, scene: Scene, frame_sets: Sequence[FrameSet], mode: CacheMode) -> None:
        self._scene, self._reads, self._has_shots = scene, mode == "on", isinstance(scene, ShotSequence)
        is_wanted = mode != "off" and may_reuse() and any(map(self._keeps, frame_sets))
        store = Store.configured() if is_wanted else None
        self._store = store if store and store.limit and store.open() else None
        self._pictures: dict[object, PictureKeys] = {}
        self._keys: set[str] = set()

    @property
    def is_on(self) -> bool:
        return self._store is not None

    def __enter__(self) -> SegmentCache:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        """A clip without shots is kept only until it is finished."""
        if self._store:
            for key in () if failure or self._has_shots else self._keys:
                self._store.remove(key)
            self._store.trim()

    def order(self, frame_set: FrameSet, segment: Segment, toolchain: Toolchain | None) -> Order:
        if not (self._store and toolchain and self._keeps(frame_set)):
            return Order(frame_set, segment, [])
        shape = frame_set.size, frame_set.fps
        try:
            picture = self._pictures.setdefault(shape, PictureKeys(self._scene, *shape)).of(segment.frames)
        except (TypeError, RecursionError):  # what cannot be hashed is drawn
            return Order(frame_set, segment, [])
        entries = []
        for output in outputs_of(frame_set, segment):
            encoder = toolchain.encoder if output.is_video else ""
            entries.append(Entry(digest(picture, toolchain.driver, encoder, output.settings), output.paths))
        self._keys.update(entry.key for entry in entries)
        return Order(frame_set, segment, entries)

    def has(self, order: Order) -> bool:
        store = self._store
        return bool(store and self._reads and order.entries and all(store.has(entry.key) for entry in order.entries))

    def fetch(self, order: Order) -> bool:
        """Tells whether it has left the segment's files where drawing would."""
        return bool(self._store and self.has(order) and all(map(self._store.get, order.entries)))

    def keeper(self, orders: Sequence[Order]) -> Keeper | None:
        entries = {entry.paths[0]: entry for order in orders for entry in order.entries}
        return Keeper(self._store, entries, self._inputs) if self._store else None

    def fill(
        self,
        orders: list[Order],
        draw: Callable[[list[Order], Callable[[], None]], None],
        on_found: Callable[[Order], None],
    ) -> None:
        """Fetches or draws every order. What another process is drawing is left until last, and waited for.

        `draw` gets the orders, and a function to call at each frame.
        """

        def is_missing(order: Order) -> bool:
            if is_found := self.fetch(order):
                on_found(order)
            return not is_found

        missing, own, others, left = list(filter(is_missing, orders)), list[Order](), list[Order](), list[Order]()
        if not (self._store and self._reads and missing):
            draw(missing, lambda: None)
            return
        with Claims(self._store) as claims:
            for order in missing:
                (others if order.entries and not claims.take(order.name) else own).append(order)
            draw(list(filter(is_missing, own)), claims.renew)
        for order in others:
            while claims.is_held(order.name) and not self.has(order):
                time.sleep(_POLL)
            left += filter(is_missing, [order])
        draw(left, lambda: None)

    def _keeps(self, frame_set: FrameSet) -> bool:
        return self._has_shots or is_long(frame_set.frames)

    @cached_property
    def _inputs(self) -> list[LocalFile]:
        return local_files(self._scene)
