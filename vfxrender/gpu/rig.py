"""The camera: as the scene places it, or where the whole clip is in frame."""

from __future__ import annotations

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.errors import InputError
from vfxrender.geometry.mesh import Box
from vfxrender.gpu.placing import Placer
from vfxrender.gpu.survey import Survey
from vfxrender.gpu.view import View, distant_camera
from vfxrender.scene.frame import Frame
from vfxrender.transforms import facing, rotation
from vfxrender.values.nodes import Scalar

_AZIMUTH = 26
_ELEVATION = 18
_ELEVATION_OVER_FLAT = 36
_FILL = {"auto": 0.8, "front": 0.94}


class Fit(NamedTuple):
    center: Floats
    distance: float
    half_height: float  # of an orthographic view


class Rig:
    def __init__(self, survey: Survey, aspect: float) -> None:
        self.survey, self.aspect, self.camera = survey, aspect, survey.scene.camera
        self.perspective = self.camera.projection == "perspective"
        self.automatic = not (self.camera.position or self.camera.offset)

    @cached_property
    def focus(self) -> float:
        """The distance to the target at the start."""
        eye, target = self._ends(self.survey.start, self.survey.placer, self._fit if self.automatic else None)
        return float(np.linalg.norm(eye - target)) or 1.0

    def aim(self, frame: Frame, placer: Placer) -> tuple[View, Floats]:
        """The view, without its depth range, and the point that it looks at."""
        view, target = self._view(frame, placer, self._fit if self.automatic else None)
        zoom = frame.number(self.camera.zoom)
        return View(view.eye, view.axes, (view.half[0] / zoom, view.half[1] / zoom), self.perspective), target

    def _view(self, frame: Frame, placer: Placer, fit: Fit | None) -> tuple[View, Floats]:
        eye, target = self._ends(frame, placer, fit)
        distance = float(np.linalg.norm(eye - target))
        if distance <= 1e-9 * max(np.abs(eye).max(), 1e-20):
            message = f"the camera is on its target at {frame.time:.4g} s, so it looks nowhere; move one of the two"
            raise InputError(message, self.camera.where)
        half = self._slope(frame)
        if not self.perspective:
            half = frame.number(self.camera.height) / 2 or (fit.half_height if fit else half * distance)
        axes = facing(eye - target, frame.number(self.camera.orbit))
        return View(eye, axes, (half * self.aspect, half), self.perspective), target

    def _ends(self, frame: Frame, placer: Placer, fit: Fit | None) -> tuple[Floats, Floats]:
        camera, target = self.camera, self._target(frame, placer)
        if target is None:
            target = fit.center if fit else self.survey.first_box.center
        if fit:
            eye = fit.center + self._back(frame) * fit.distance
        elif camera.position:
            eye = frame.value(camera.position)
        else:
            assert camera.offset is not None
            eye = target + frame.value(camera.offset)
        return target + rotation(np.array([0, frame.number(camera.orbit), 0])) @ (eye - target), target

    def _target(self, frame: Frame, placer: Placer) -> Floats | None:
        target = self.camera.target
        if isinstance(target, Scalar):
            return placer.place(target.text, placer.frame(frame.time)).center
        return None if target is None else frame.value(target)

    def _slope(self, frame: Frame) -> float:
        return math.tan(math.radians(frame.number(self.camera.fov)) / 2)

    def _back(self, frame: Frame) -> Floats:
        """From the target to an automatic camera, before its orbit."""
        extent, front = self.survey.first_box.extent, self.camera.view == "front"
        usual = _ELEVATION_OVER_FLAT if extent[1] < 0.15 * min(extent[0], extent[2]) else _ELEVATION
        usual = 90 * self._stays_flat if front else usual
        return rotation(np.array([-frame.number(self.camera.elevation, usual), 0 if front else _AZIMUTH, 0]))[:, 2]

    @cached_property
    def _stays_flat(self) -> bool:
        """Whether nothing would show from the side at any time."""
        survey = self.survey
        least = 1e-6 * survey.first_box.size
        outlines = (survey.outline(frame) for frame in survey.frames)
        return all(np.ptp(points[:, 1]) <= least for points in outlines if len(points))

    def _axes(self, frame: Frame) -> Floats:
        orbit = frame.number(self.camera.orbit)
        return facing(rotation(np.array([0, orbit, 0])) @ self._back(frame), orbit)

    @cached_property
    def _fit(self) -> Fit:
        survey, camera = self.survey, self.camera
        stand_in = distant_camera(self._axes(survey.start))
        frames = [survey.start] if camera.frame == "start" else survey.frames
        outlines = [survey.outline(survey.start, stand_in)] if camera.frame == "start" else survey.outlines(stand_in)
        shown = [(frame, points) for frame, points in zip(frames, outlines, strict=True) if len(points)]
        if not shown or not Box.around(np.concatenate([points for _, points in shown])).size:
            shown = [(survey.start, survey.first_box.corners)]
        points = np.concatenate([points for _, points in shown])
        box, fill = Box.around(points), _FILL[camera.view] * np.array([[self.aspect], [1]])
        targets = [self._target(frame, survey.placer) for frame, _ in shown]
        center = box.center if camera.target is None else Box.around(np.array(targets)).center
        if camera.target is None and not (camera.orbit.curve or (camera.elevation and camera.elevation.curve)):
            # The camera has one pose, so it can slide sideways until the margins are even.
            axes = self._axes(survey.start)
            local = axes @ (points - center).T
            lean = local[2] * fill * self._slope(survey.start) * self.perspective
            center = center + ((local[:2] + lean).max(axis=1) - (lean - local[:2]).max(axis=1)) / 2 @ axes[:2]

        distance = half_height = 0.0
        for (frame, points), target in zip(shown, targets, strict=True):
            local = self._axes(frame) @ (points - (center if target is None else target)).T
            needed = (np.abs(local[:2]) / fill).max(axis=0)
            half_height = max(half_height, float(needed.max()))
            distance = max(distance, float((local[2] + np.maximum(needed / self._slope(frame), 0.1 * box.size)).max()))
        fit = Fit(center, distance, half_height or box.size)
        # A camera that turns after a moving target sees things from other angles than were allowed for.
        for _ in range(16 * (camera.target is not None and camera.height is None)):
            if all(self._holds(fit, frame, points) for frame, points in shown):
                break
            fit = Fit(center, 1.1 * fit.distance, 1.1 * fit.half_height)
        return fit

    def _holds(self, fit: Fit, frame: Frame, points: Floats) -> bool:
        view = self._view(frame, self.survey.placer, fit)[0]
        local = view.local(points)
        return bool(
            (np.abs(local[:2]) <= 0.96 * np.array(view.half)[:, None] * (local[2] if view.perspective else 1)).all()
        )
