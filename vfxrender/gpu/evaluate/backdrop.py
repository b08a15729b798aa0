"""Turns the scene's `background` at one instant into uniforms."""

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
from vfxrender.gpu.records.lighting import Lighting
from vfxrender.gpu.records.view import View
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.background import ImageBackground, ShaderBackground
from vfxrender.scene.keys.surroundings import Environment
from vfxrender.values.instant import Instant, nearest_int
from vfxrender.world.light_presets import Preset
from vfxrender.world.world import World


class BackdropUniforms:
    """Makes the uniforms that draw the scene's `background` in a picture of one size."""

    def __init__(self, scene: Stage, size: Size, preset: Preset, textures: Textures) -> None:
        self._scene, self._size, self._preset, self._textures = scene, size, preset, textures

    def of(self, world: World, frame: Instant, view: View, lighting: Lighting) -> Backdrop | None:
        """Gives None if it is transparent. Motion blur leaves videos and shaders sharp, at the `frame`'s own time."""
        scene, background = self._scene, self._scene.background
        if isinstance(background, ImageBackground):
            return self._covering(background.image, frame)
        if isinstance(background, ShaderBackground):
            return self._shader_inputs(background.shader, frame)
        if background == "sky":
            return _sky(world, view, self._preset)
        if background == "environment" and scene.environment:
            return _panorama(scene.environment, world.instant, view, lighting)
        return None if world.backdrop_gradient is None else GradientBackdrop(*world.backdrop_gradient)

    def _covering(self, image: Image | LivePicture, frame: Instant) -> ImageBackdrop:
        texture = self._textures.over_time(Texture(image, ("clamp", "clamp")), "color_with_alpha")
        wider = image.aspect * self._size[1] / self._size[0]
        return ImageBackdrop(texture.at(frame.clock), (min(1 / wider, 1), min(wider, 1)))

    def _shader_inputs(self, shader: ImageShader, frame: Instant) -> ShaderBackdrop:
        # A shader that never reads the time has the same inputs at every frame, and so is drawn once.
        time, fps = frame.clock * shader.moves, frame.timeline.rate
        return ShaderBackdrop((*self._size, 1), time, 1 / fps, nearest_int(time * fps), fps)


def _rays(view: View) -> Floats:
    """Gives the matrix from (x, y, 1) in the picture to a direction. An orthographic view borrows a usual lens."""
    lens = np.array(view.half) * (1 if view.perspective else 0.3 / view.half[1])
    return view.axes.T * [*lens, -1]


def _panorama(environment: Environment, instant: Instant, view: View, lighting: Lighting) -> EnvironmentBackdrop:
    assert lighting.ibl.panorama_from_world is not None
    brightness, blur = instant.number(environment.intensity) * lighting.exposure, instant.number(environment.blur)
    return EnvironmentBackdrop(lighting.ibl.panorama_from_world @ _rays(view), brightness, blur * (0.03 + 0.32 * blur))


def _sky(world: World, view: View, preset: Preset) -> SkyBackdrop:
    sun, (zenith, middle, horizon, cloud) = world.sun, world.sky_colors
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
