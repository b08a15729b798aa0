"""Prefilters a preset's dome and soft boxes, or a panorama, for image-based lighting (IBL) in lib/ibl.glsl."""

from __future__ import annotations

from typing import NamedTuple

import moderngl
import numpy as np

from vfxrender.arrays import Floats
from vfxrender.color import LUMINANCE
from vfxrender.effects.assembly import Defines, baked
from vfxrender.geometry.mesh import unit
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.pyramid import BlurPyramid
from vfxrender.gpu.gl.targets import RenderTarget
from vfxrender.gpu.gl.textures import ImageTexture
from vfxrender.transforms import facing, rotation
from vfxrender.world.light_presets import Preset

_ROWS = 256
_SHOWN_ROWS = 4096
_LAST_LEVEL = 5
_SUN_SPREADS = 0.005, 0.14  # from that of the real sun to that of the studio's key light


class Panorama(NamedTuple):
    """This is an equirectangular panorama, ready to light a scene."""

    texture: ImageTexture  # each mip level is blurred for a greater roughness
    last_level: int
    irradiance_sh: Floats
    sun_toward: Floats
    sun_color: Floats
    sun_spread: float  # the tangent of half its width


def preset_constants(preset: Preset) -> Defines:
    """Gives a preset's surroundings as constants to compile in."""
    directions, _ = _texels(32)
    zenith, horizon, floor = np.array(preset.dome)
    up, back = directions[..., 1:2], directions[..., 2:]
    sky = horizon * (1 - 0.55 * back)
    sky = sky + (zenith - sky) * np.clip(1.3 * up - 0.085, 0, 1)
    light = np.where(up > 0, sky, floor * (0.3 + (1.2 - 0.35 * back) * np.clip(1.5 * up + 1.55, 0, 1)))
    frames = np.array(
        [rotation(np.array([0, 0, -box.roll])) @ facing(np.array(box.toward)) for box in preset.softboxes]
    )
    for box, frame in zip(preset.softboxes, frames, strict=True):
        local = directions @ frame.T
        inside = np.clip((box.size - np.abs(local[..., :2])) * 10 + 0.5, 0, 1).prod(axis=-1) * (local[..., 2] > 0)
        inside = inside * np.exp(box.fade * np.clip(local[..., 0] / box.size[0], -1, 1))
        light = light + inside[..., None] * box.color
    return baked(
        irradiance_sh=_harmonics(light),
        dome=preset.dome,
        metal_fill=preset.metal_fill,
        dark_gloss=preset.dark_gloss,
        softbox_from_world=frames,
        softbox_size=[box.size for box in preset.softboxes],
        softbox_fade=[box.fade for box in preset.softboxes],
        softbox_color=[box.color for box in preset.softboxes],
    )


def prefiltered(ctx: moderngl.Context, pixels: Floats, with_sun: bool) -> Panorama:
    """With `with_sun`, the light of the brightest spot moves to `sun_color`, so that it can cast shadows."""
    light = _resized(pixels, _ROWS)
    directions, areas = _texels(_ROWS)
    coarse = _resized(light, 16) @ LUMINANCE
    near = directions @ _texels(16)[0].reshape(-1, 3)[coarse.argmax()] > 0.95
    brightness = light @ LUMINANCE
    usual = 2 * (brightness * areas).sum() / (4 * np.pi)
    excess = light * (near * with_sun * np.maximum(1 - usual / np.maximum(brightness, 1e-20), 0))[..., None]
    light = light - excess
    toward = np.einsum("yx,yxi->i", (excess @ LUMINANCE) * areas, directions)
    # The mean of the directions within a small disc is shorter than 1 by a quarter of the square of its radius.
    shortfall = 1 - np.linalg.norm(toward) / max(((excess @ LUMINANCE) * areas).sum(), 1e-30)

    texture = ctx.texture((2 * _ROWS, _ROWS), 3, np.minimum(light, 6e4).astype("f2"), dtype="f2")
    texture.build_mipmaps(max_level=_LAST_LEVEL)
    for level in range(1, _LAST_LEVEL + 1):
        texture.write(np.minimum(_blurred(light, level), 6e4).astype("f2"), level=level)
    texture.repeat_y = False
    return Panorama(
        ImageTexture(texture),
        _LAST_LEVEL,
        _harmonics(_resized(light, 32)),
        sun_toward=unit(toward) if toward.any() else np.array([0.0, 1, 0]),
        sun_color=np.einsum("yx,yxc->c", areas, excess) / np.pi,
        sun_spread=float(np.clip(2 * np.sqrt(max(shortfall, 0)), *_SUN_SPREADS)),
    )


def panorama_pyramid(device: Device, pixels: Floats) -> RenderTarget:
    """Gives the whole panorama, sun and all, to be shown as a backdrop with any blur."""
    if len(pixels) > _SHOWN_ROWS or pixels.shape[1] != 2 * len(pixels):
        pixels = _resized(pixels, min(len(pixels), _SHOWN_ROWS))
    texels = np.ones((*pixels.shape[:2], 4), "f2")
    np.minimum(pixels, 6e4, out=texels[..., :3])
    pyramid = BlurPyramid(device, (2 * len(pixels), len(pixels)), wraps=True)
    pyramid.target.texture.write(texels)
    pyramid.build()
    return pyramid.target


def _resized(pixels: Floats, rows: int) -> Floats:
    """Resizes by averaging, so that a small, bright sun keeps its light."""
    for axis, count in ((0, rows), (1, 2 * rows)):
        starts = np.arange(count + 1) * pixels.shape[axis] // count
        taken = np.expand_dims(np.maximum(np.diff(starts), 1), (1, 2) if axis == 0 else (0, 2))
        pixels = np.add.reduceat(pixels, starts[:-1], axis) / taken
    return pixels


def _texels(rows: int) -> tuple[Floats, Floats]:
    """Gives each texel's direction and solid angle. The middle of the panorama lies toward -z."""
    turn, tilt = np.meshgrid((np.arange(2 * rows) + 0.5) / rows * np.pi - np.pi, (np.arange(rows) + 0.5) / rows * np.pi)
    directions = np.stack([np.sin(tilt) * np.sin(turn), np.cos(tilt), -np.sin(tilt) * np.cos(turn)], axis=-1)
    return directions, np.sin(tilt) * (np.pi / rows) ** 2


def _blurred(light: Floats, level: int) -> Floats:
    """Blurs for the roughness (level / last) squared. The first levels are blurred enough by being small."""
    small = _resized(light, _ROWS >> level)
    if level < 3:
        return small
    source, (directions, areas) = _resized(light, 32).reshape(-1, 3), _texels(32)
    cosines = _texels(len(small))[0].reshape(-1, 3).astype("f4") @ directions.reshape(-1, 3).T.astype("f4")
    sharpness = 1 + 0.5 / (level / _LAST_LEVEL) ** 8
    weights = np.exp(sharpness * (cosines - 1)) * areas.ravel()
    return (weights @ source / weights.sum(axis=1, keepdims=True)).reshape(small.shape)


def _harmonics(light: Floats) -> Floats:
    """Projects the light onto the nine spherical harmonics that `irradiance` in lib/ibl.glsl evaluates."""
    directions, areas = _texels(len(light))
    x, y, z = np.moveaxis(directions, -1, 0)
    terms = np.array([x**0, x, y, z, x * y, y * z, z * x, 3 * y * y - 1, x * x - z * z])
    cosine_lobe = np.array([1, *[2 / 3] * 3, *[1 / 4] * 5])
    return np.einsum("tyx,yxc->tc", terms * areas, light) * (cosine_lobe / (terms**2 * areas).sum(axis=(1, 2)))[:, None]
