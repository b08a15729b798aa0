"""Holds the textures that shaders only read. Each declares its state, so that caches can be keyed by it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Literal, Protocol, runtime_checkable

import moderngl
import numpy as np

from vfxrender.arrays import Floats, Ints, Pixels
from vfxrender.caching import Immutable, Value, may_reuse
from vfxrender.color import linear_from_srgb, srgb_from_linear
from vfxrender.frozen import frozen
from vfxrender.geometry.material import FrameReader, Image, LivePicture, Recorded, Texture
from vfxrender.gpu.gl.copying import copy_texels
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.mipmaps import RGBA8, RGBA16, SRGB8_ALPHA8, MipChain, build_levels_from_codes, write_levels
from vfxrender.gpu.gl.rect import Rect
from vfxrender.gpu.gl.targets import RenderTarget

Usage = Literal["color", "color_with_alpha", "data"]


@runtime_checkable
class DrawnFrames(Protocol):
    """This `FrameReader` may have a frame on the device, so that its pixels need not be read back and sent again."""

    def on_device(self, number: int) -> RenderTarget | None: ...


class ImageTexture(Immutable):
    """This texture is never written again."""

    def __init__(self, native: moderngl.Texture) -> None:
        self.use = native.use

    def at(self, time: float) -> ImageTexture:
        return self


class LiveTexture(Immutable):
    """This is a `LivePicture` on the device. Its one texture holds whichever frame was bound last."""

    def __init__(self, textures: Textures, image: LivePicture, texture: Texture, usage: Usage) -> None:
        self._textures, self._image, self._texture, self._usage = textures, image, texture, usage
        self._native: moderngl.Texture | None = None
        self._number: int | None = None

    def at(self, time: float) -> TextureFrame:
        return TextureFrame(self, self._image.frame_at(time))

    def use(self, number: int, unit: int) -> None:
        if self._native is None or number != self._number or not may_reuse():
            self._native, self._number = self._filled(number), number
        self._native.use(unit)

    def _filled(self, number: int) -> moderngl.Texture:
        """Writes a frame into the texture, which is made the first time."""
        textures, how = self._textures, (self._texture, self._usage, self._native)
        reader = textures.reader(self._image)
        if self._image.has_alpha:
            return textures.upload([_texels(Image(reader.levels(number)[0]), self._usage)], *how)
        if textures.can_copy(self._texture) and isinstance(reader, DrawnFrames) and (drawn := reader.on_device(number)):
            return textures.copy(drawn, *how)
        return textures.upload(reader.levels(number), *how, quick_mipmaps=True)


@frozen
class TextureFrame(Value):
    """This is one frame of a `LiveTexture`. Its state is its number, and its pixels are fetched
    only if it is bound.
    """

    source: LiveTexture
    number: int

    def use(self, unit: int) -> None:
        self.source.use(self.number, unit)


@frozen
class DataTexture(Value):
    """This is a table of numbers for `texelFetch`. Its state is its contents, and it is uploaded when first bound."""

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
    """Holds a scene's images on the device. Each is uploaded once for each way in which it is sampled."""

    def __init__(self, device: Device) -> None:
        self._device, self.ctx = device, device.ctx
        self._made: dict[object, ImageTexture] = {}
        self._moving: dict[object, LiveTexture] = {}
        self._readers: dict[LivePicture, FrameReader] = {}

    @cached_property
    def blank(self) -> ImageTexture:
        return ImageTexture(self.ctx.texture((1, 1), 4, bytes(4)))

    def of(self, texture: Texture, usage: Usage) -> ImageTexture:
        """Gives the texture of a still image."""
        assert isinstance(texture.image, Image)
        key = (texture.image, texture.wrap, texture.nearest, usage)
        if key not in self._made:
            self._made[key] = ImageTexture(self.upload([_texels(texture.image, usage)], texture, usage))
        return self._made[key]

    def over_time(self, texture: Texture, usage: Usage) -> ImageTexture | LiveTexture:
        """Gives the texture of a still or a moving image. Its `at` gives what to bind at a time of the scene."""
        if isinstance(texture.image, Image):
            return self.of(texture, usage)
        key = (texture.image, texture.wrap, texture.nearest, usage)
        if key not in self._moving:
            self._moving[key] = LiveTexture(self, texture.image, texture, usage)
        return self._moving[key]

    @property
    def has_moving(self) -> bool:
        return bool(self._moving)

    def provide(self, image: LivePicture, reader: FrameReader) -> None:
        """Supplies the frames of a picture that cannot read its own, such as a scene."""
        self._readers[image] = reader

    def reader(self, image: LivePicture) -> FrameReader:
        if image not in self._readers:
            assert isinstance(image, Recorded), "a picture that must be drawn needs `provide`"
            self._readers[image] = image.open()
        return self._readers[image]

    def close(self) -> None:
        """Ends the decoders of the moving images. It needs no OpenGL context."""
        while self._readers:
            self._readers.popitem()[1].close()

    def upload(
        self,
        levels: Sequence[Ints],
        texture: Texture,
        usage: Usage,
        into: moderngl.Texture | None = None,
        *,
        quick_mipmaps: bool = False,
    ) -> moderngl.Texture:
        """Puts an image on the device, sampled as `texture` says. `into` is an earlier result to write over.

        `levels` has the image, and for `quick_mipmaps` it may go on with the first of its mip levels.
        """
        levels = [_laid_out(level, texture) for level in levels]
        if (stride := -(-max(levels[0].shape) // self.ctx.info["GL_MAX_TEXTURE_SIZE"])) > 1:
            levels = [levels[0][::stride, ::stride]]
        pixels = np.ascontiguousarray(levels[0])
        size, wide = pixels.shape[1::-1], pixels.dtype == np.uint16
        stored = SRGB8_ALPHA8 if usage != "data" else RGBA16 if wide else RGBA8
        made = into or self.ctx.texture(size, 4, dtype="nu2" if wide else "f1", internal_format=stored)
        made.write(pixels)
        if isinstance(texture.image, Image):  # a moving one is uploaded as it is bound, when nothing else may be drawn
            MipChain(self._device, made, stored).build()
        elif quick_mipmaps and self._device.profile.averages_codes:
            build_levels_from_codes(self._device, made)
        elif quick_mipmaps:
            write_levels(self._device, made, stored, _all_levels([pixels, *map(np.ascontiguousarray, levels[1:])])[1:])
        else:
            made.build_mipmaps()
        return _sampled_as(made, texture)

    def can_copy(self, texture: Texture) -> bool:
        """Tells whether `copy` can stand in for `upload`. It cannot double a picture for a mirrored repeat."""
        profile = self._device.profile
        return profile.copies_textures and profile.averages_codes and "mirror" not in texture.wrap

    def copy(
        self, picture: RenderTarget, texture: Texture, usage: Usage, into: moderngl.Texture | None
    ) -> moderngl.Texture:
        """Does for an opaque picture on the device what `upload` does with `quick_mipmaps`."""
        made = into or self.ctx.texture(picture.size, 4, internal_format=RGBA8 if usage == "data" else SRGB8_ALPHA8)
        copy_texels(picture.texture, Rect.whole(picture.size), made)
        build_levels_from_codes(self._device, made)
        return _sampled_as(made, texture)


def _sampled_as(native: moderngl.Texture, texture: Texture) -> moderngl.Texture:
    native.filter = moderngl.LINEAR_MIPMAP_LINEAR, moderngl.NEAREST if texture.nearest else moderngl.LINEAR
    native.repeat_x, native.repeat_y = (wrap != "clamp" for wrap in texture.wrap)
    return native


def _laid_out(pixels: Ints, texture: Texture) -> Ints:
    pixels = pixels[::-1]
    # moderngl cannot ask for a mirrored repeat, so the image is doubled instead; see `uv_transform`.
    for axis, wrap in zip((1, 0), texture.wrap, strict=True):
        if wrap == "mirror":
            pixels = np.concatenate([pixels, np.flip(pixels, axis)], axis)
    return pixels


def _all_levels(given: Sequence[Ints]) -> list[Pixels]:
    """Adds the missing mip levels. It averages sRGB codes, as video players do, since averaging light is slow."""
    import PIL.Image

    levels = [level.astype(np.uint8, copy=False) for level in given]
    image = PIL.Image.frombuffer("RGBX", given[-1].shape[1::-1], given[-1], "raw", "RGBX", 0, 1)
    while image.size != (1, 1):
        size = max(image.width // 2, 1), max(image.height // 2, 1)
        is_even = image.size == (2 * size[0], 2 * size[1])
        image = image.reduce(2) if is_even else image.resize(size, PIL.Image.Resampling.BILINEAR)
        levels.append(np.frombuffer(image.tobytes(), np.uint8).reshape(size[1], size[0], 4))
    return levels


def uv_transform(texture: Texture) -> np.ndarray:
    halved = np.diag([0.5 if wrap == "mirror" else 1.0 for wrap in (*texture.wrap, "")])
    return halved if texture.transform is None else halved @ texture.transform


def _texels(image: Image, usage: Usage) -> Ints:
    return image.pixels if usage == "data" else _color(image, usage == "color_with_alpha")


def _color(image: Image, with_alpha: bool) -> Pixels:
    """Gives 8 bits of sRGB, premultiplied in linear light."""
    wide = image.pixels.dtype == np.uint16
    if not (wide or image.has_alpha):
        return image.pixels.astype(np.uint8, copy=False)
    pixels = ((image.pixels.astype(np.uint32) + 128) // 257 if wide else image.pixels).astype(np.uint8, order="C")
    if not with_alpha:
        pixels[..., 3] = 255
    elif image.has_alpha:
        texels = pixels.reshape(-1, 4)
        alpha = texels[:, 3].copy()
        texels.view(np.uint32)[:, 0] *= alpha > 0  # most that are not opaque are wholly transparent
        faint = np.flatnonzero((alpha > 0) & (alpha < 255))
        texels[faint, :3] = _premultiplied()[texels[faint, 3:], texels[faint, :3]]
    return pixels


@cache
def _premultiplied() -> Pixels:
    """Gives a table of sRGB codes, by alpha and by straight code."""
    codes = np.arange(256) / 255
    return np.rint(255 * srgb_from_linear(codes[:, None] * linear_from_srgb(codes))).astype(np.uint8)
