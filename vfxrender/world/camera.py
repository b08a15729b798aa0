"""Evaluates the camera at one instant: where the scene puts it, or where the analysis of the clip has."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.errors import InputError
from vfxrender.frozen import frozen
from vfxrender.scene.keys.camera import CameraKeys
from vfxrender.transforms import facing, rotation
from vfxrender.values.instant import Instant
from vfxrender.values.nodes import Scalar
from vfxrender.world.placement import Placement
from vfxrender.world.viewpoint import Viewpoint

_AZIMUTH = 26


class Framing(NamedTuple):
    """This says where an automatic camera stands, so that everything is in frame."""

    center: Floats
    distance: float
    half_height: float  # of an orthographic view


@frozen
class CameraRig:
    """Evaluates the scene's `camera` for a picture of one aspect ratio.

    With `camera.aspect` the view is framed at that ratio, and then widened or heightened to the picture's.
    """

    keys: CameraKeys
    picture_aspect: float
    center: Floats  # what it looks at if neither the scene nor a framing says
    elevation: float = 0.0  # of an automatic camera, if the scene gives none
    framing: Framing | None = None  # only an automatic camera has one

    @property
    def aspect(self) -> float:
        return self.keys.aspect or self.picture_aspect

    @property
    def perspective(self) -> bool:
        return self.keys.projection == "perspective"

    def aim(self, placement: Placement) -> tuple[Viewpoint, Floats]:
        """Gives the view that the picture shows, and the point that it looks at."""
        view, target = self.framed(placement.clip_instant, self.target(placement))
        zoom, wider = placement.clip_instant.number(self.keys.zoom), self.picture_aspect
        half = view.half[0] * max(wider / self.aspect, 1) / zoom, view.half[1] * max(self.aspect / wider, 1) / zoom
        return Viewpoint(view.eye, view.axes, half, self.perspective), target

    def framed(self, instant: Instant, given_target: Floats | None) -> tuple[Viewpoint, Floats]:
        """Gives the same before `zoom`, and at the camera's own aspect ratio."""
        keys, framing = self.keys, self.framing
        eye, target = self._eye_and_target(instant, given_target)
        distance = float(np.linalg.norm(eye - target))
        if distance <= 1e-9 * max(np.abs(eye).max(), 1e-20):
            message = f"the camera is on its target at {instant.time:.4g} s, so it looks nowhere; move one of the two"
            raise InputError(message, keys.where)
        half = self.slope(instant)
        if not self.perspective:
            half = instant.number(keys.height) / 2 or (framing.half_height if framing else half * distance)
        axes = facing(eye - target, instant.number(keys.orbit))
        return Viewpoint(eye, axes, (half * self.aspect, half), self.perspective), target

    def target(self, placement: Placement) -> Floats | None:
        """Gives the point that the scene says to look at, if it names one."""
        target = self.keys.target
        if isinstance(target, Scalar):
            return placement.center(target.text)
        return None if target is None else placement.clip_instant.value(target)

    def slope(self, instant: Instant) -> float:
        """Gives half the height that it sees at a distance of 1."""
        return math.tan(math.radians(instant.number(self.keys.fov)) / 2)

    def axes(self, instant: Instant) -> Floats:
        """Gives the rows right, up and back of an automatic camera that looks at the centre of its framing."""
        orbit = instant.number(self.keys.orbit)
        return facing(rotation(np.array([0, orbit, 0])) @ self._back(instant), orbit)

    def _eye_and_target(self, instant: Instant, target: Floats | None) -> tuple[Floats, Floats]:
        keys, framing = self.keys, self.framing
        if target is None:
            target = framing.center if framing else self.center
        if framing:
            eye = framing.center + self._back(instant) * framing.distance
        elif keys.position:
            eye = instant.value(keys.position)
        else:
            assert keys.offset is not None
            eye = target + instant.value(keys.offset)
        return target + rotation(np.array([0, instant.number(keys.orbit), 0])) @ (eye - target), target

    def _back(self, instant: Instant) -> Floats:
        """Gives the direction from the target to an automatic camera, before its orbit."""
        elevation = instant.number(self.keys.elevation, self.elevation)
        return rotation(np.array([-elevation, 0 if self.keys.view == "front" else _AZIMUTH, 0]))[:, 2]
