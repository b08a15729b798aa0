"""Holds the colours of a terminal."""

from __future__ import annotations

from typing import NamedTuple

from vfxrender.assets.text.grid import Rgb

_CUBE = (0, 95, 135, 175, 215, 255)  # the levels of xterm's 256 colours


class Palette(NamedTuple):
    """These are the colours that a program asks for by default, or by number."""

    foreground: Rgb
    background: Rgb
    named: tuple[Rgb, ...]  # 8, or 16 with the bright ones

    @classmethod
    def of(cls, foreground: str, background: str, named: list[str]) -> Palette:
        """Takes colours that are written as "#rrggbb"."""
        return cls(_rgb(foreground), _rgb(background), tuple(map(_rgb, named)))

    def indexed(self, index: int) -> Rgb:
        if index < 16:
            return self.named[index % len(self.named)]
        if index < 232:
            return _CUBE[(index - 16) // 36], _CUBE[(index - 16) // 6 % 6], _CUBE[(index - 16) % 6]
        return (8 + 10 * (index - 232),) * 3


def _rgb(code: str) -> Rgb:
    red, green, blue = bytes.fromhex(code[1:])
    return red, green, blue


_DARK = "#2a2e37 #f2727b #6fd58f #ecc76f #6cabf7 #c795f2 #5fd0dc #c9ced8"
_DARK_BRIGHT = "#737b8c #ff949b #92e8ac #fadd94 #94c4ff #dbb4ff #8ae5ee #ffffff"
_LIGHT = "#24282f #cf2e3b #177d3c #946400 #1464d2 #8a45d6 #0b7a88 #aab0bb"
_LIGHT_BRIGHT = "#6b7280 #e5484d #1f9149 #ab7400 #2f7df0 #a05ee8 #1290a0 #d3d7de"
PALETTES = {
    "dark": Palette.of("#e4e7ee", "#14161b", f"{_DARK} {_DARK_BRIGHT}".split()),
    "light": Palette.of("#24282f", "#ffffff", f"{_LIGHT} {_LIGHT_BRIGHT}".split()),
}
