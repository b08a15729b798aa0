"""Render targets are textures that are drawn into, and then read by later draws."""

from __future__ import annotations

from functools import cached_property

import moderngl

from vfxrender.caching import Immutable
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.mipmaps import SRGB8_ALPHA8
from vfxrender.gpu.gl.rect import Rect, Size
from vfxrender.gpu.gl.state import Region


class RenderTarget:
    """This is a framebuffer. As a sampler's value it stands for its first colour texture, or else its depth."""

    def __init__(self, device: Device, framebuffer: moderngl.Framebuffer, view: moderngl.Texture | None = None) -> None:
        """Samplers read `view` in that texture's place."""
        self.framebuffer, self.size, self._view = framebuffer, framebuffer.size, view
        attachments = filter(None, (*framebuffer.color_attachments, framebuffer.depth_attachment))
        is_multisampled = all(isinstance(one, moderngl.Texture) and one.samples for one in attachments)
        self._gl, self._clearer = device.state, device.clearer if is_multisampled else None

    @cached_property
    def texture(self) -> moderngl.Texture:
        return self.textures[0]

    @property
    def textures(self) -> list[moderngl.Texture]:
        """Gives those of its attachments that are textures, with the depth last."""
        attachments = *self.framebuffer.color_attachments, self.framebuffer.depth_attachment
        return [one for one in attachments if isinstance(one, moderngl.Texture)]

    def use(self, unit: int) -> None:
        (self._view or self.texture).use(unit)

    def region(self, rect: Rect | None = None, *, viewport: Rect | None = None) -> Region:
        """Gives a place to draw that changes only `rect`. Both rectangles default to the whole target."""
        whole = Rect.whole(self.size)
        return Region(self.framebuffer, rect or whole, viewport or whole)

    def clear(self, rect: Rect | None = None) -> None:
        if self._clearer and rect:
            self._clearer.clear(self.framebuffer, rect)
        else:
            self._gl.clear(self.region(rect))


class KeptPicture(RenderTarget, Immutable):
    """This stands for one drawing of a target, so that caches can be keyed by it. Each drawing needs a new one."""


def color_target(
    device: Device, size: Size, components: int = 4, dtype: str = "f1", *, smooth: bool = True, srgb: bool = False
) -> RenderTarget:
    """`dtype` is f1 for 8 bits, f2 or f4 for floats, or u4 for integers. `smooth` asks for bilinear filtering.

    With `srgb`, shaders write sRGB codes to it and read them as linear light.
    """
    texture = device.ctx.texture(size, components, dtype=dtype, internal_format=SRGB8_ALPHA8 if srgb else None)
    texture.filter = (moderngl.LINEAR if smooth else moderngl.NEAREST,) * 2
    texture.repeat_x = texture.repeat_y = False
    return RenderTarget(device, device.ctx.framebuffer(texture))


def depth_texture(device: Device, size: Size, samples: int = 0) -> moderngl.Texture:
    """Gives a depth buffer that shaders can read as plain numbers."""
    texture = device.ctx.depth_texture(size, samples=samples)
    if not samples:  # a multisampled texture has no sampling state
        texture.compare_func = ""
        texture.filter = moderngl.NEAREST, moderngl.NEAREST
        texture.repeat_x = texture.repeat_y = False
    return texture


def depth_target(device: Device, size: Size) -> RenderTarget:
    return RenderTarget(device, device.ctx.framebuffer(depth_attachment=depth_texture(device, size)))
