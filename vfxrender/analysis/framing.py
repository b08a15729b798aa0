"""Works out where an automatic camera must stand, so that the whole clip is in frame."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vfxrender.analysis.bounds import ClipBounds, outline_of
from vfxrender.analysis.strays import suspects
from vfxrender.arrays import Floats
from vfxrender.geometry.mesh import Box
from vfxrender.values.instant import Instant
from vfxrender.world.camera import CameraRig, Framing
from vfxrender.world.viewpoint import STAND_IN_AXES

_ELEVATION = 18
_ELEVATION_OVER_FLAT = 36
_SCENERY = 3  # what is walked on is scenery if the scene is this many times as large with it as without
_REFITS = 4
_MARGINS = {"auto": 0.1, "front": 0.03}


class _Shown(NamedTuple):
    """This is what must be in frame at one instant."""

    instant: Instant
    target: Floats | None
    points: Floats


class Framer:
    """Sets up the scene's camera for a picture of one aspect ratio."""

    def __init__(self, bounds: ClipBounds, aspect: float) -> None:
        self._bounds, self._keys = bounds, bounds.scene.camera
        self._rig = CameraRig(self._keys, aspect, bounds.first_box.center)
        if self._keys.is_automatic:
            self._rig = replace(self._rig, elevation=self._elevation())
        frames_the_clip = self._keys.is_automatic and self._keys.frame == "clip"
        self.stand_in = self._rig.axes(bounds.start.clip_instant) if frames_the_clip else STAND_IN_AXES
        """These are the axes of the camera that props and copies face while the clip's bounds are measured."""

    def rig(self) -> CameraRig:
        """Frames the key times, and then any other time at which something would be cut off."""
        if not self._keys.is_automatic:
            return self._rig
        rig = self._fitted(shown := self._to_frame())
        # A new framing has other edges, past which other things may stray.
        for _ in range(_REFITS if self._keys.frame == "clip" and self._keys.height is None else 0):
            looks = (self._look(time, names) for time, names in suspects(self._bounds, rig, self.scenery))
            if not (lost := [one for one in looks if not _holds(rig, one, 1)]):
                break
            rig = self._fitted(shown := shown + lost)
        return rig

    @cached_property
    def scenery(self) -> set[str]:
        """Gives the objects that an automatic camera lets run out of frame, such as a wide field under a fox."""
        supports = self._bounds.supports
        if not (supports and self._keys.is_automatic):
            return set()
        sweep = self._bounds.sweep(self.stand_in)
        rest = np.concatenate(sweep.foreground)
        return supports if len(rest) and sweep.box.size > _SCENERY * Box.around(rest).size else set()

    def _elevation(self) -> float:
        if self._keys.view == "front":
            return 90 * self._stays_flat()
        extent = self._bounds.first_box.extent
        return _ELEVATION_OVER_FLAT if extent[1] < 0.15 * min(extent[0], extent[2]) else _ELEVATION

    def _stays_flat(self) -> bool:
        """Tells whether nothing would show from the side at any time."""
        bounds = self._bounds

        def is_flat(points: Floats) -> bool:
            return not len(points) or bool(np.ptp(points[:, 1]) <= 1e-6 * bounds.first_box.size)

        return is_flat(bounds.first_outline(STAND_IN_AXES)) and all(map(is_flat, bounds.sweep(STAND_IN_AXES).outlines))

    def _to_frame(self) -> list[_Shown]:
        """Gives the outline of all but the scenery at each of the key times."""
        bounds = self._bounds
        if self._keys.frame == "start":
            times, outlines = [0.0], [bounds.first_outline(self._rig.axes(bounds.start.clip_instant), self.scenery)]
        else:
            sweep = bounds.sweep(self.stand_in)
            times, outlines = bounds.times, sweep.foreground if self.scenery else sweep.action
        shown = [(time, points) for time, points in zip(times, outlines, strict=True) if len(points)]
        if not shown or not Box.around(np.concatenate([points for _, points in shown])).size:
            shown = [(0.0, bounds.first_box.corners)]
        return [
            _Shown((one := bounds.placer.at(time)).clip_instant, self._rig.target(one), some) for time, some in shown
        ]

    def _look(self, time: float, names: list[str]) -> _Shown:
        placement = self._bounds.placer.at(time)
        points = outline_of(figure for name in names for figure in placement.figures(name, self.stand_in))
        return _Shown(placement.clip_instant, self._rig.target(placement), points)

    def _fitted(self, shown: list[_Shown]) -> CameraRig:
        rig, keys, start = self._rig, self._keys, self._bounds.start.clip_instant
        points = np.concatenate([one.points for one in shown])
        share = 1 - 2 * (_MARGINS[keys.view] if keys.margin is None else keys.margin)
        box, fill = Box.around(points), share * np.array([[rig.aspect], [1]])
        center = box.center if keys.target is None else Box.around(np.array([one.target for one in shown])).center
        if keys.target is None and not (keys.orbit.curve or (keys.elevation and keys.elevation.curve)):
            # The camera has one pose, so it can slide sideways until the margins are even.
            axes = rig.axes(start)
            local = axes @ (points - center).T
            lean = local[2] * fill * rig.slope(start) * rig.perspective
            center = center + ((local[:2] + lean).max(axis=1) - (lean - local[:2]).max(axis=1)) / 2 @ axes[:2]

        distance = half_height = 0.0
        for instant, target, points in shown:
            local = rig.axes(instant) @ (points - (center if target is None else target)).T
            needed = (np.abs(local[:2]) / fill).max(axis=0)
            half_height = max(half_height, float(needed.max()))
            distance = max(distance, float((local[2] + np.maximum(needed / rig.slope(instant), 0.1 * box.size)).max()))
        framing = Framing(center, distance, half_height or box.size)
        # A camera that turns after a moving target sees things from other angles than were allowed for.
        for _ in range(16 * (keys.target is not None and keys.height is None)):
            if all(
                _holds(replace(rig, framing=framing), one, 0.96 if keys.margin is None else share + 1e-6)
                for one in shown
            ):
                break
            framing = Framing(center, 1.1 * framing.distance, 1.1 * framing.half_height)
        return replace(rig, framing=framing)


def _holds(rig: CameraRig, shown: _Shown, share: float) -> bool:
    """Tells whether the points lie within this share of the frame."""
    view = rig.framed(shown.instant, shown.target)[0]
    local = view.local(shown.points)
    half = np.array(view.half)[:, None] * (local[2] if view.perspective else 1)
    return bool((np.abs(local[:2]) <= share * half).all())
