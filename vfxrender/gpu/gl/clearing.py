"""Clears a part of a target quickly on llvmpipe, which does that for a framebuffer by drawing a rectangle."""

from __future__ import annotations

import ctypes
import sys

import moderngl

from vfxrender.gpu.gl.rect import Rect

_RGBA, _DEPTH_COMPONENT, _FLOAT = 0x1908, 0x1902, 0x1406


class TextureClearer:
    """Calls `glClearTexSubImage`, which moderngl does not offer. It fills the textures' memory directly."""

    @staticmethod
    def is_available(ctx: moderngl.Context) -> bool:
        return sys.platform == "linux" and "GL_ARB_clear_texture" in ctx.extensions

    def __init__(self) -> None:
        find = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)(("eglGetProcAddress", ctypes.CDLL("libEGL.so.1")))
        self._clear = ctypes.CFUNCTYPE(None, *[ctypes.c_int] * 10, ctypes.c_void_p)(find(b"glClearTexSubImage"))

    def clear(self, framebuffer: moderngl.Framebuffer, rect: Rect) -> None:
        """Makes `rect` transparent black, and infinitely far. Every attachment must be a texture."""
        x, y, width, height = rect.viewport
        for texture in framebuffer.color_attachments:
            self._clear(texture.glo, 0, x, y, 0, width, height, 1, _RGBA, _FLOAT, None)
        if depth := framebuffer.depth_attachment:
            far = ctypes.byref(ctypes.c_float(1))
            self._clear(depth.glo, 0, x, y, 0, width, height, 1, _DEPTH_COMPONENT, _FLOAT, far)
