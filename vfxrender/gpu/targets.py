"""Pictures to draw into, rectangles of them, and passes that cover a rectangle."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

import moderngl

from vfxrender.effects.assembly import Defines
from vfxrender.gpu.device import Device
from vfxrender.gpu.program import Uniforms

SRGB8_ALPHA8 = 0x8C43
Size = tuple[int, int]


class Window(NamedTuple):
    """Pixels from the low corner up to, but without, the high one."""

    x0: int
    y0: int
    x1: int
    y1: int

    @classmethod
    def whole(cls, size: Size) -> Window:
        return cls(0, 0, *size)

    @classmethod
    def around(cls, windows: Iterable[Window]) -> Window:
        sides = list(zip(*(window for window in windows if not window.empty), strict=True))
        return cls(min(sides[0]), min(sides[1]), max(sides[2]), max(sides[3])) if sides else NOTHING

    @property
    def empty(self) -> bool:
        return self.x1 <= self.x0 or self.y1 <= self.y0

    @property
    def viewport(self) -> tuple[int, int, int, int]:
        return self.x0, self.y0, max(self.x1 - self.x0, 0), max(self.y1 - self.y0, 0)

    def scaled(self, x: float, y: float, within: Size, margin: int = 0) -> Window:
        return Window(
            max(math.floor(self.x0 * x) - margin, 0),
            max(math.floor(self.y0 * y) - margin, 0),
            min(math.ceil(self.x1 * x) + margin, within[0]),
            min(math.ceil(self.y1 * y) + margin, within[1]),
        )

    def without(self, hole: Window) -> list[Window]:
        """The strips round a window inside this one."""
        if hole.empty:
            return [self]
        below, above = self._replace(y1=hole.y0), self._replace(y0=hole.y1)
        return [below, above, hole._replace(x0=self.x0, x1=hole.x0), hole._replace(x0=hole.x1, x1=self.x1)]

    def flipped(self, height: int) -> Window:
        return Window(self.x0, height - self.y1, self.x1, height - self.y0)


NOTHING = Window(0, 0, 0, 0)


def color_target(
    device: Device, size: Size, components: int = 4, dtype: str = "f1", *, smooth: bool = True
) -> moderngl.Framebuffer:
    texture = device.ctx.texture(size, components, dtype=dtype)
    texture.filter = (moderngl.LINEAR if smooth else moderngl.NEAREST,) * 2
    texture.repeat_x = texture.repeat_y = False
    return device.ctx.framebuffer(texture)


def depth_target(device: Device, size: Size) -> moderngl.Framebuffer:
    texture = device.ctx.depth_texture(size)
    texture.compare_func = ""
    texture.filter = moderngl.NEAREST, moderngl.NEAREST
    texture.repeat_x = texture.repeat_y = False
    return device.ctx.framebuffer(depth_attachment=texture)


def texture_of(target: moderngl.Framebuffer, index: int = 0) -> moderngl.Texture:
    """Its colours, or its depth if it has no colours."""
    texture = target.color_attachments[index] if target.color_attachments else target.depth_attachment
    assert isinstance(texture, moderngl.Texture)
    return texture


def begin(target: moderngl.Framebuffer, window: Window | None = None, *, clear: bool = False) -> None:
    """Draws go to `target`, and change only its `window`."""
    window = window or Window.whole(target.size)
    target.viewport = (0, 0, *target.size)
    target.scissor = window.viewport
    target.use()
    if clear:
        target.depth_mask = True
        target.clear(viewport=None if window == Window.whole(target.size) else window.viewport)


def reduced(size: Size, rows: int) -> Size:
    """The size of a soft picture that needs no more than about `rows` rows."""
    factor = max(1, round(size[1] / rows))
    return math.ceil(size[0] / factor), math.ceil(size[1] / factor)


class ScreenPass:
    """A fragment shader run over a rectangle."""

    def __init__(self, device: Device, stage: str, defines: Defines | None = None) -> None:
        self.ctx = device.ctx
        self.program = device.programs.get(("screen.vert", stage), defines or {})
        self.triangle = device.ctx.vertex_array(self.program.native, [])

    def run(
        self, target: moderngl.Framebuffer, window: Window | None, uniforms: Uniforms, *, add: bool = False
    ) -> None:
        if window is not None and window.empty:
            return
        begin(target, window)
        self.ctx.enable_only(moderngl.BLEND if add else moderngl.NOTHING)
        self.ctx.blend_func = moderngl.ONE, moderngl.ONE
        self.program.set(uniforms)
        self.triangle.render(moderngl.TRIANGLES, 3)
