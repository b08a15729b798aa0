"""Textures that shaders only read. Each declares its state, so that caches can be keyed by it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import moderngl
import numpy as np

from vfxrender.arrays import Floats, Pixels
from vfxrender.color import linear_from_srgb, srgb_from_linear
from vfxrender.geometry.material import Image, Texture
from vfxrender.gpu.cache import Immutable, Value

SRGB8_ALPHA8 = 0x8C43
Usage = Literal["color", "color_with_alpha", "data"]


class ImageTexture(Immutable):
    """A texture that is never written again. For new pixels, such as a video's next frame, make a new one."""

    def __init__(self, native: moderngl.Texture) -> None:
        self.use = native.use


@dataclass(frozen=True, eq=False)
class DataTexture(Value):
    """A table of numbers for `texelFetch`. Its state is its contents, and it is uploaded when it is first bound."""

    textures: Textures
    texels: Floats  # (rows, columns, 4)

    @cached_property
    def _native(self) -> moderngl.Texture:
        return self.textures.ctx.texture(
            self.texels.shape[1::-1], 4, np.ascontiguousarray(self.texels, "f4"), dtype="f4"
        )

    def use(self, unit: int) -> None:
        self._native.use(unit)


class Textures(Immutable):
    """A scene's images on the device. Each is uploaded once for each way in which it is sampled."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self.ctx = ctx
        self._made: dict[object, ImageTexture] = {}

    @cached_property
    def blank(self) -> ImageTexture:
        return ImageTexture(self.ctx.texture((1, 1), 4, bytes(4)))

    def of(self, texture: Texture, usage: Usage) -> ImageTexture:
        key = (texture.image, texture.wrap, texture.nearest, usage)
        if key not in self._made:
            self._made[key] = ImageTexture(self._upload(texture, usage))
        return self._made[key]

    def _upload(self, texture: Texture, usage: Usage) -> moderngl.Texture:
        pixels = (
            texture.image.pixels[::-1] if usage == "data" else _color(texture.image, usage == "color_with_alpha")[::-1]
        )
        # moderngl cannot ask for a mirrored repeat, so the image is doubled instead; see `uv_transform`.
        for axis, wrap in zip((1, 0), texture.wrap, strict=True):
            if wrap == "mirror":
                pixels = np.concatenate([pixels, np.flip(pixels, axis)], axis)
        stride = -(-max(pixels.shape) // self.ctx.info["GL_MAX_TEXTURE_SIZE"])
        pixels = np.ascontiguousarray(pixels[::stride, ::stride])
        size, wide = pixels.shape[1::-1], pixels.dtype == np.uint16
        made = self.ctx.texture(
            size, 4, pixels, dtype="nu2" if wide else "f1", internal_format=None if usage == "data" else SRGB8_ALPHA8
        )
        made.build_mipmaps()
        made.filter = moderngl.LINEAR_MIPMAP_LINEAR, moderngl.NEAREST if texture.nearest else moderngl.LINEAR
        made.repeat_x, made.repeat_y = (wrap != "clamp" for wrap in texture.wrap)
        return made


def uv_transform(texture: Texture) -> np.ndarray:
    halved = np.diag([0.5 if wrap == "mirror" else 1.0 for wrap in (*texture.wrap, "")])
    return halved if texture.transform is None else halved @ texture.transform


def _color(image: Image, with_alpha: bool) -> Pixels:
    """Gives 8 bits of sRGB, premultiplied in linear light."""
    wide = image.pixels.dtype == np.uint16
    pixels = ((image.pixels.astype(np.uint32) + 128) // 257 if wide else image.pixels).astype(np.uint8)
    if not with_alpha:
        pixels[..., 3] = 255
    elif image.has_alpha:
        codes = np.arange(256) / 255
        table = np.rint(255 * srgb_from_linear(codes[:, None] * linear_from_srgb(codes))).astype(np.uint8)
        faint = pixels[..., 3] < 255
        pixels[faint, :3] = table[pixels[faint, 3:], pixels[faint, :3]]
    return pixels
