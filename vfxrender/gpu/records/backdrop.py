"""Describes what lies behind the objects at one instant, with a record for each form of `background`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.frozen import frozen
from vfxrender.gpu.gl.rect import Rect, Size
from vfxrender.gpu.gl.textures import ImageTexture, TextureFrame
from vfxrender.gpu.gl.uniforms import UniformBlock

Color = Floats | Sequence[float]
_SUN_GONE = 0.004  # the sine of the angle under the horizon at which the sun's disc has faded out


class Backdrop(UniformBlock):
    """These are the uniforms of the shader that draws a background."""


@frozen
class GradientBackdrop(Backdrop):
    """This is a gradient or the studio. A plain colour has the same top and bottom."""

    backdrop_top: Color
    backdrop_bottom: Color


@frozen
class SkyBackdrop(GradientBackdrop):
    """This is a sky, whose top is the zenith and whose bottom is the horizon."""

    sky_middle: Color
    sky_cloud: Color
    sky_stars: float
    sky_sun: Floats | Sequence[float]  # the direction toward it
    sky_sun_color: Color
    sky_rays: Floats  # from (x, y, 1) in the picture to a direction in the world

    def under_horizon(self, size: Size) -> Rect:
        """Gives the rows of the picture in which every ray points clearly downward."""
        across, upward, middle = self.sky_rays[1]
        lowest = -_SUN_GONE * np.linalg.norm(self.sky_rays, axis=0).sum() - abs(across)
        share = np.clip(0.5 + 0.5 * (lowest - middle) / upward, 0, 1) if upward > 0 else 0
        return Rect(0, 0, size[0], int(share * size[1]))


@frozen
class EnvironmentBackdrop(Backdrop):
    """This is the scene's panorama, as the camera sees it."""

    prefix = "environment_"

    rays: Floats  # from (x, y, 1) in the picture to a direction in the panorama
    brightness: float
    sigma: float  # of its blur, in radians


@frozen
class ImageBackdrop(Backdrop):
    """This is an image, or a frame of a video, that covers the picture."""

    prefix = "cover_"

    image: ImageTexture | TextureFrame
    shown: tuple[float, float]  # the share of its width and height that is in the picture


@frozen
class ShaderBackdrop(Backdrop):
    """These are the uniforms of an image shader, under Shadertoy's names: `iTime` and so on."""

    prefix = "i"

    Resolution: tuple[int, int, int]
    Time: float
    TimeDelta: float
    Frame: int
    FrameRate: float
