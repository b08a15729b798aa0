"""Clears a part of a target quickly on llvmpipe, which does that for a framebuffer by drawing a rectangle."""

from __future__ import annotations

import ctypes

import moderngl

from vfxrender.gpu.gl.entry_points import entry_point
from vfxrender.gpu.gl.rect import Rect

_RGBA, _DEPTH_COMPONENT, _FLOAT = 0x1908, 0x1902, 0x1406


class TextureClearer:
    """Calls `glClearTexSubImage`, which moderngl does not offer. It fills the textures' memory directly."""

    def __init__(self) -> None:
        self._clear = entry_point("glClearTexSubImage", 10, pointer=True)

    def clear(self, framebuffer: moderngl.Framebuffer, rect: Rect) -> None:
        """Makes `rect` transparent black, and infinitely far. Every attachment must be a texture."""
        x, y, width, height = rect.viewport
        for texture in framebuffer.color_attachments:
            self._clear(texture.glo, 0, x, y, 0, width, height, 1, _RGBA, _FLOAT, None)
        if depth := framebuffer.depth_attachment:
            far = ctypes.byref(ctypes.c_float(1))
            self._clear(depth.glo, 0, x, y, 0, width, height, 1, _DEPTH_COMPONENT, _FLOAT, far)
