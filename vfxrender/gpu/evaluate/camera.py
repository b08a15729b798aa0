"""Evaluates the camera at one instant: where the scene puts it, or where the whole clip is in frame."""

from __future__ import annotations

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.errors import InputError
from vfxrender.geometry.mesh import Box
from vfxrender.gpu.evaluate.clip_bounds import ClipBounds
from vfxrender.gpu.evaluate.placement import Placement
from vfxrender.gpu.records.view import PINHOLE, STAND_IN_CAMERA, Camera, Lens, View, distant_camera
from vfxrender.transforms import facing, rotation
from vfxrender.values.instant import Instant
from vfxrender.values.nodes import Scalar
from vfxrender.values.tracks import Track

_AZIMUTH = 26
_ELEVATION = 18
_ELEVATION_OVER_FLAT = 36
_SCENERY = 3  # what is walked on is scenery if the scene is this many times as large with it as without
_FILL = {"auto": 0.8, "front": 0.94}
# Toward the camera the blur grows without bound. Its radius stops at this many times that at infinity, or at this share
# of the picture's height if that is more.
_NEAR_BLUR = 3
_LEAST_NEAR_BLUR = 0.02


class Framing(NamedTuple):
    """This says where an automatic camera stands, so that everything is in frame."""

    center: Floats
    distance: float
    half_height: float  # of an orthographic view


class CameraRig:
    """Evaluates the scene's `camera` for a picture of one aspect ratio.

    With `camera.aspect` the view is framed at that ratio, and then widened or heightened to the picture's.
    """

    def __init__(self, bounds: ClipBounds, aspect: float) -> None:
        self.bounds, self.camera = bounds, bounds.scene.camera
        self.aspect = self.camera.aspect or aspect
        self._widening = max(aspect / self.aspect, 1), max(self.aspect / aspect, 1)
        self.perspective = self.camera.projection == "perspective"
        self.automatic = self.camera.is_automatic

    @cached_property
    def focus(self) -> float:
        """Gives the distance to the target at time 0."""
        start = self.bounds.start
        eye, target = self._eye_and_target(start.frame, self._target(start), self._framing)
        return float(np.linalg.norm(eye - target)) or 1.0

    @cached_property
    def first_view(self) -> View:
        return self.aim(self.bounds.start)[0]

    @cached_property
    def span(self) -> float:
        """Gives half of what it sees across at its target, at time 0."""
        return max(self.first_view.half) * (self.focus if self.perspective else 1)

    @cached_property
    def stand_in(self) -> Camera:
        """Gives the camera that props and copies face while the clip's bounds are measured."""
        frames_the_clip = self.automatic and self.camera.frame == "clip"
        return distant_camera(self._axes(self.bounds.start.frame)) if frames_the_clip else STAND_IN_CAMERA

    @cached_property
    def walker_size(self) -> float:
        """Gives the size of the largest thing that walks on scenery, or 0 if there is none."""
        walkers = self.bounds.placer.links.walkers if self._scenery else ()
        return max((self.bounds.start.body(name).cloud.box.size for name in walkers), default=0.0)

    def aim(self, placement: Placement) -> tuple[View, Floats]:
        """Gives the view, without its depth range, and the point that it looks at."""
        view, target = self._view(placement.frame, self._target(placement), self._framing)
        zoom = placement.frame.number(self.camera.zoom)
        half = view.half[0] * self._widening[0] / zoom, view.half[1] * self._widening[1] / zoom
        return View(view.eye, view.axes, half, self.perspective), target

    def lens(self, placement: Placement, view: View, target: Floats, rows: int) -> Lens:
        """Gives the depth of field of a view, in a picture with that many `rows`."""
        frame, focus = placement.frame, self.camera.focus
        if not (aperture := frame.number(self.camera.aperture)):
            return PINHOLE
        if isinstance(focus, Track):
            distance = frame.number(focus)
        else:
            point = placement.deformed_center(focus.text) if focus else target
            distance = max(float(view.local(point[None])[2, 0]), 1e-3 * self.focus)  # it may be behind the camera
        return Lens(distance, rows * aperture / 2, rows * max(_NEAR_BLUR * aperture / 2, _LEAST_NEAR_BLUR))

    def _view(self, frame: Instant, given_target: Floats | None, framing: Framing | None) -> tuple[View, Floats]:
        eye, target = self._eye_and_target(frame, given_target, framing)
        distance = float(np.linalg.norm(eye - target))
        if distance <= 1e-9 * max(np.abs(eye).max(), 1e-20):
            message = f"the camera is on its target at {frame.time:.4g} s, so it looks nowhere; move one of the two"
            raise InputError(message, self.camera.where)
        half = self._slope(frame)
        if not self.perspective:
            half = frame.number(self.camera.height) / 2 or (framing.half_height if framing else half * distance)
        axes = facing(eye - target, frame.number(self.camera.orbit))
        return View(eye, axes, (half * self.aspect, half), self.perspective), target

    def _eye_and_target(self, frame: Instant, target: Floats | None, framing: Framing | None) -> tuple[Floats, Floats]:
        camera = self.camera
        if target is None:
            target = framing.center if framing else self.bounds.first_box.center
        if framing:
            eye = framing.center + self._back(frame) * framing.distance
        elif camera.position:
            eye = frame.value(camera.position)
        else:
            assert camera.offset is not None
            eye = target + frame.value(camera.offset)
        return target + rotation(np.array([0, frame.number(camera.orbit), 0])) @ (eye - target), target

    def _target(self, placement: Placement) -> Floats | None:
        """Gives the point that the scene says to look at, if it names one."""
        target = self.camera.target
        if isinstance(target, Scalar):
            return placement.center(target.text)
        return None if target is None else placement.frame.value(target)

    def _slope(self, frame: Instant) -> float:
        return math.tan(math.radians(frame.number(self.camera.fov)) / 2)

    def _back(self, frame: Instant) -> Floats:
        """Gives the direction from the target to an automatic camera, before its orbit."""
        extent, front = self.bounds.first_box.extent, self.camera.view == "front"
        usual = _ELEVATION_OVER_FLAT if extent[1] < 0.15 * min(extent[0], extent[2]) else _ELEVATION
        usual = 90 * self._stays_flat if front else usual
        return rotation(np.array([-frame.number(self.camera.elevation, usual), 0 if front else _AZIMUTH, 0]))[:, 2]

    @cached_property
    def _stays_flat(self) -> bool:
        """Tells whether nothing would show from the side at any time."""

        def is_flat(points: Floats) -> bool:
            return not len(points) or bool(np.ptp(points[:, 1]) <= 1e-6 * self.bounds.first_box.size)

        starts_flat = is_flat(self.bounds.first_outline(STAND_IN_CAMERA))
        return starts_flat and all(map(is_flat, self.bounds.sweep(STAND_IN_CAMERA).outlines))

    def _axes(self, frame: Instant) -> Floats:
        orbit = frame.number(self.camera.orbit)
        return facing(rotation(np.array([0, orbit, 0])) @ self._back(frame), orbit)

    @cached_property
    def _framing(self) -> Framing | None:
        """Frames the clip, or gives None for a camera that the scene places itself."""
        if not self.automatic:
            return None
        camera, start = self.camera, self.bounds.start.frame
        shown = self._to_frame()
        points = np.concatenate([points for _, _, points in shown])
        box, fill = Box.around(points), _FILL[camera.view] * np.array([[self.aspect], [1]])
        center = (
            box.center if camera.target is None else Box.around(np.array([target for _, target, _ in shown])).center
        )
        if camera.target is None and not (camera.orbit.curve or (camera.elevation and camera.elevation.curve)):
            # The camera has one pose, so it can slide sideways until the margins are even.
            axes = self._axes(start)
            local = axes @ (points - center).T
            lean = local[2] * fill * self._slope(start) * self.perspective
            center = center + ((local[:2] + lean).max(axis=1) - (lean - local[:2]).max(axis=1)) / 2 @ axes[:2]

        distance = half_height = 0.0
        for frame, target, points in shown:
            local = self._axes(frame) @ (points - (center if target is None else target)).T
            needed = (np.abs(local[:2]) / fill).max(axis=0)
            half_height = max(half_height, float(needed.max()))
            distance = max(distance, float((local[2] + np.maximum(needed / self._slope(frame), 0.1 * box.size)).max()))
        framing = Framing(center, distance, half_height or box.size)
        # A camera that turns after a moving target sees things from other angles than were allowed for.
        for _ in range(16 * (camera.target is not None and camera.height is None)):
            if all(self._holds(framing, *instant) for instant in shown):
                break
            framing = Framing(center, 1.1 * framing.distance, 1.1 * framing.half_height)
        return framing

    @cached_property
    def _scenery(self) -> set[str]:
        """Gives the objects that an automatic camera lets run out of frame, such as a wide field under a fox."""
        supports = set(self.bounds.placer.links.walkers.values())
        if not (supports and self.automatic):
            return set()
        sweep = self.bounds.sweep(self.stand_in)
        rest = np.concatenate(sweep.foreground)
        return supports if len(rest) and sweep.box.size > _SCENERY * Box.around(rest).size else set()

    def _to_frame(self) -> list[tuple[Instant, Floats | None, Floats]]:
        """Gives the instants that must be in frame, each with its target and the outline of all but the scenery."""
        bounds = self.bounds
        if self.camera.frame == "start":
            camera = distant_camera(self._axes(bounds.start.frame))
            times, outlines = [0.0], [bounds.first_outline(camera, self._scenery)]
        else:
            sweep = bounds.sweep(self.stand_in)
            times, outlines = bounds.times, sweep.foreground if self._scenery else sweep.outlines
        shown = [(time, points) for time, points in zip(times, outlines, strict=True) if len(points)]
        if not shown or not Box.around(np.concatenate([points for _, points in shown])).size:
            shown = [(0.0, bounds.first_box.corners)]
        return [((one := bounds.placer.at(time)).frame, self._target(one), points) for time, points in shown]

    def _holds(self, framing: Framing, frame: Instant, target: Floats | None, points: Floats) -> bool:
        view = self._view(frame, target, framing)[0]
        local = view.local(points)
        return bool(
            (np.abs(local[:2]) <= 0.96 * np.array(view.half)[:, None] * (local[2] if view.perspective else 1)).all()
        )
