"""Evaluates the scene's `background` at one instant."""

from __future__ import annotations

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.effects.shadertoy import ImageShader
from vfxrender.geometry.material import Image, LivePicture, Texture
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.gl.textures import Textures
from vfxrender.gpu.records.backdrop import (
    Backdrop,
    EnvironmentBackdrop,
    GradientBackdrop,
    ImageBackdrop,
    ShaderBackdrop,
    SkyBackdrop,
)
from vfxrender.gpu.records.lighting import Light, Lighting
from vfxrender.gpu.records.view import View
from vfxrender.gpu.resources.light_presets import PRESETS, Preset
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.background import Gradient, ImageBackground, ShaderBackground
from vfxrender.scene.keys.surroundings import Environment
from vfxrender.values.instant import Instant, nearest_int


class BackdropRig:
    """Evaluates the scene's `background` for a picture of one size."""

    def __init__(self, scene: Stage, size: Size, preset: Preset, textures: Textures) -> None:
        self._scene, self._size, self._preset, self._textures = scene, size, preset, textures

    def at(self, instant: Instant, frame: Instant, view: View, lighting: Lighting) -> Backdrop | None:
        """Gives None if it is transparent. Motion blur leaves videos and shaders sharp, at the `frame`'s own time."""
        scene, background = self._scene, self._scene.background
        if isinstance(background, Gradient):
            return GradientBackdrop(instant.value(background.top), instant.value(background.bottom))
        if isinstance(background, ImageBackground):
            return self._covering(background.image, frame)
        if isinstance(background, ShaderBackground):
            return self._shader_inputs(background.shader, frame)
        if background == "sky":
            return _sky(view, self._preset, lighting.lights, follows_sun=not isinstance(scene.lights, str))
        if background == "environment" and scene.environment:
            return _panorama(scene.environment, instant, view, lighting)
        return None if background == "transparent" else GradientBackdrop(*self._preset.backdrop)

    def _covering(self, image: Image | LivePicture, frame: Instant) -> ImageBackdrop:
        texture = self._textures.over_time(Texture(image, ("clamp", "clamp")), "color_with_alpha")
        wider = image.aspect * self._size[1] / self._size[0]
        return ImageBackdrop(texture.at(frame.clock), (min(1 / wider, 1), min(wider, 1)))

    def _shader_inputs(self, shader: ImageShader, frame: Instant) -> ShaderBackdrop:
        # A shader that never reads the time has the same inputs at every frame, and so is drawn once.
        time, fps = frame.clock * shader.moves, frame.timeline.fps or self._scene.fps
        return ShaderBackdrop((*self._size, 1), time, 1 / fps, nearest_int(time * fps), fps)


def _rays(view: View) -> Floats:
    """Gives the matrix from (x, y, 1) in the picture to a direction. An orthographic view borrows a usual lens."""
    lens = np.array(view.half) * (1 if view.perspective else 0.3 / view.half[1])
    return view.axes.T * [*lens, -1]


def _panorama(environment: Environment, instant: Instant, view: View, lighting: Lighting) -> EnvironmentBackdrop:
    assert lighting.ibl.panorama_from_world is not None
    brightness, blur = instant.number(environment.intensity) * lighting.exposure, instant.number(environment.blur)
    return EnvironmentBackdrop(lighting.ibl.panorama_from_world @ _rays(view), brightness, blur * (0.03 + 0.32 * blur))


def _sky(view: View, preset: Preset, lights: tuple[Light, ...], follows_sun: bool) -> SkyBackdrop:
    sun = next((light for light in lights if light.type == "sun"), None)
    colors = np.array(preset.sky[:4])
    if follows_sun and sun:  # the user's own sun decides the time of day
        day, dusk = np.clip([(sun.toward[1] - 0.12) / 0.25, (sun.toward[1] + 0.2) / 0.2], 0, 1)
        evening = dusk * np.array(PRESETS["sunset"].sky[:4]) + (1 - dusk) * np.array(PRESETS["night"].sky[:4])
        colors = day * colors + (1 - day) * evening
    zenith, middle, horizon, cloud = colors
    return SkyBackdrop(
        backdrop_top=zenith,
        backdrop_bottom=horizon,
        sky_middle=middle,
        sky_cloud=cloud,
        sky_stars=preset.sky.stars,
        sky_sun=sun.toward if sun else (0, 1, 0),
        sky_sun_color=sun.color / max(1.0, sun.color.max()) if sun else (0, 0, 0),
        sky_rays=_rays(view),
    )
