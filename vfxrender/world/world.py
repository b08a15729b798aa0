"""A `World` is what there is at one instant: the objects, the camera's view, the lights and what lies round them."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.background import Gradient
from vfxrender.world.camera import CameraRig
from vfxrender.world.light_presets import PRESETS
from vfxrender.world.lights import Light, LightRig
from vfxrender.world.placement import Placement
from vfxrender.world.viewpoint import Viewpoint


class Setting(NamedTuple):
    """The setting is what stands round the objects. The analysis of the clip fits it to them."""

    scene: Stage
    camera: CameraRig
    lights: LightRig
    floor_height: float  # if the scene gives none


class World:
    """Works out each part of one instant when it is first asked for. It knows nothing of how that is drawn."""

    def __init__(self, setting: Setting, objects: Placement) -> None:
        self._setting, self.objects, self.instant = setting, objects, objects.clip_instant

    @property
    def view(self) -> Viewpoint:
        return self._aim[0]

    @property
    def target(self) -> Floats:
        """Gives the point that the camera looks at."""
        return self._aim[1]

    @cached_property
    def lights(self) -> tuple[Light, ...]:
        return self._setting.lights.at(self.instant)

    @property
    def floor_height(self) -> float | None:
        """Gives None in a scene without a floor."""
        ground = self._setting.scene.ground
        return self.instant.number(ground.y, self._setting.floor_height) if ground else None

    @cached_property
    def sky_colors(self) -> Floats:
        """Gives the colours of the zenith, the middle, the horizon and the clouds of `background: sky`."""
        rig, sun = self._setting.lights, self.sun
        colors = np.array(rig.preset.sky[:4])
        if rig.listed is None or not sun:
            return colors
        # The user's own sun decides the time of day.
        day, dusk = np.clip([(sun.toward[1] - 0.12) / 0.25, (sun.toward[1] + 0.2) / 0.2], 0, 1)
        evening = dusk * np.array(PRESETS["sunset"].sky[:4]) + (1 - dusk) * np.array(PRESETS["night"].sky[:4])
        return day * colors + (1 - day) * evening

    @property
    def sun(self) -> Light | None:
        return next((light for light in self.lights if light.type == "sun"), None)

    @cached_property
    def backdrop_gradient(self) -> Floats | None:
        """Gives the two linear colours that the background runs between, unless it is a picture or transparent."""
        background = self._setting.scene.background
        if isinstance(background, Gradient):
            return np.array([self.instant.value(background.top), self.instant.value(background.bottom)])
        if background == "sky":
            return self.sky_colors[[0, 2]]
        return np.array(self._setting.lights.preset.backdrop) if background == "studio" else None

    @property
    def backdrop_color(self) -> Floats | None:
        """Gives the background's mean linear colour, where that is known without drawing it."""
        return None if self.backdrop_gradient is None else self.backdrop_gradient.mean(axis=0)

    @cached_property
    def _aim(self) -> tuple[Viewpoint, Floats]:
        return self._setting.camera.aim(self.objects)
