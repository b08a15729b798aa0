"""Evaluates an object's own transform from its keys, for many instants at once."""

from __future__ import annotations

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.caching import Cache
from vfxrender.scene.keys.objects import Object
from vfxrender.transforms import rotation
from vfxrender.values.instant import Instant
from vfxrender.values.timeline import Timeline
from vfxrender.values.tracks import Track
from vfxrender.world.heading import Heading
from vfxrender.world.rolling import Rolling

_RUN = 16  # frames


class LocalTransform:
    """Gives an object's transform within its parent. It leaves out `rest_on`, which needs other objects' shapes."""

    def __init__(self, item: Object, timeline: Timeline) -> None:
        # A simulation knows no frames, so a body's or a solid's keys at 100% fall at the duration.
        timeline = timeline.continuous if item.physics else timeline
        self._item, self._timeline = item, timeline
        self._rolling = Rolling(item, timeline) if item.rolling else None
        self._heading = Heading(item.position, timeline) if item.heading == "path" else None
        self._moves = any(track and track.curve for track in (item.position, item.rotation, item.scale, item.fit))
        self._runs = Cache[tuple[Floats, Floats]]()

    def at_one(self, time: float, heard: float | None = None) -> tuple[Floats, Floats]:
        """Gives the two matrices of `at` for one time.

        A run of frames takes NumPy hardly longer than one, so a frame's neighbours are worked out with it, and kept.
        """
        timeline = self._timeline
        frame = None if timeline.is_continuous else round(time * timeline.rate)
        if not self._moves:
            matrices, row = self._runs.get(self._run, 0), 0
        elif frame is not None and timeline.time_of(frame) == time and not self._rolling and heard is None:
            matrices, row = self._runs.get(self._run, frame // _RUN), frame % _RUN
        else:
            matrices, row = self.at(np.array([time]), heard), 0
        return matrices[0][row].copy(), matrices[1][row]

    def _run(self, number: int) -> tuple[Floats, Floats]:
        return self.at((number * _RUN + np.arange(_RUN)) / self._timeline.rate if self._moves else np.zeros(1))

    def at(self, times: Floats, heard: float | None = None) -> tuple[Floats, Floats]:
        """Gives parent_from_local, which children inherit, and local_from_object, each as a matrix for each time."""
        item, moments = self._item, self._timeline.moments(times).heard_at(heard)

        def rows(track: Track) -> Floats:
            return track.sample(moments) if track.curve else track.constant[None]

        turn = rotation(rows(item.rotation))
        if self._heading:
            turn = rotation(self._heading.at(moments)[:, None] * [0, 1, 0]) @ turn
        if self._rolling:
            turn = np.array([self._rolling.at(Instant(self._timeline, time)) for time in times.tolist()]) @ turn
        parent_from_local, local_from_object = np.tile(np.eye(4), (2, len(times), 1, 1))
        parent_from_local[:, :3, :3] = turn * rows(item.scale)[:, None]
        parent_from_local[:, :3, 3] = rows(item.position)
        if item.fit:
            local_from_object[:, :3, :3] *= rows(item.fit)[:, None] / item.fitted
        return parent_from_local, local_from_object
