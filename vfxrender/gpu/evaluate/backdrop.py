"""The scene's `background` at one instant."""

from __future__ import annotations

import numpy as np

from vfxrender.gpu.records.frame_state import Backdrop, SkyBackdrop
from vfxrender.gpu.records.lighting import Light
from vfxrender.gpu.records.view import View
from vfxrender.gpu.resources.light_presets import PRESETS, Preset
from vfxrender.scene.frame import Frame
from vfxrender.scene.model import Scene
from vfxrender.scene.picture import Gradient


def backdrop_at(scene: Scene, frame: Frame, view: View, preset: Preset, lights: tuple[Light, ...]) -> Backdrop | None:
    """Gives None for a transparent background."""
    background = scene.background
    if isinstance(background, Gradient):
        return Backdrop(frame.value(background.top), frame.value(background.bottom))
    if background == "sky":
        return _sky(view, preset, lights, follows_sun=not isinstance(scene.lights, str))
    return None if background == "transparent" else Backdrop(*preset.backdrop)


def _sky(view: View, preset: Preset, lights: tuple[Light, ...], follows_sun: bool) -> SkyBackdrop:
    sun = next((light for light in lights if light.type == "sun"), None)
    colors = np.array(preset.sky[:4])
    if follows_sun and sun:  # the user's own sun decides the time of day
        day, dusk = np.clip([(sun.toward[1] - 0.12) / 0.25, (sun.toward[1] + 0.2) / 0.2], 0, 1)
        evening = dusk * np.array(PRESETS["sunset"].sky[:4]) + (1 - dusk) * np.array(PRESETS["night"].sky[:4])
        colors = day * colors + (1 - day) * evening
    zenith, middle, horizon, cloud = colors
    lens = np.array(view.half) * (1 if view.perspective else 0.3 / view.half[1])
    return SkyBackdrop(
        backdrop_top=zenith,
        backdrop_bottom=horizon,
        sky_middle=middle,
        sky_cloud=cloud,
        sky_stars=preset.sky.stars,
        sky_sun=sun.toward if sun else (0, 1, 0),
        sky_sun_color=sun.color / max(1.0, sun.color.max()) if sun else (0, 0, 0),
        sky_rays=view.axes.T * [*lens, -1],
    )
