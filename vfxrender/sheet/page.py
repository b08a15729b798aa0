"""Draws a grid of pictures with their labels."""

from __future__ import annotations

from itertools import groupby

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Pixels
from vfxrender.assets.text.fonts import font_stack
from vfxrender.assets.text.layout import StyledText
from vfxrender.assets.text.plates import Plate
from vfxrender.assets.text.raster import coverage
from vfxrender.errors import one_line
from vfxrender.sheet.cells import Grid
from vfxrender.source import open_source

_PAGE_WIDTH = 1920
_PICTURE_SIDES = (240, 640)  # the least and the most that a large scene is shrunk to
_NARROWEST_CELL = 120  # so that a tiny picture still has room for its label
_GAP = 8
_TYPE = 15
_LABEL_LENGTH = 160
_PAPER, _INK = (24, 26, 32), (232, 234, 240)


def drawn(grid: Grid, device: str, *, full_size: bool = False) -> Pixels:
    """Gives the page as opaque RGBA. A transparent background shows as a chequer.

    Large pictures are shrunk to make a page that suits a screen, or with `full_size` only as far as the limit demands.
    """
    rows = -(-len(grid.cells) // grid.columns)
    side = min(max(_PAGE_WIDTH // grid.columns - _GAP, _PICTURE_SIDES[0]), _PICTURE_SIDES[1])
    if full_size:
        side = limits.PICTURE_SIDE // max(grid.columns, rows) - 2 * _GAP
    pictures: list[Pixels] = []
    for scene, cells in groupby(grid.cells, lambda cell: cell.scene):
        shrink = min(side / max(scene.size), 1)
        width, height = (max(round(length * shrink), 1) for length in scene.size)
        pictures += open_source(scene, (width, height), device=device).frames([cell.frame for cell in cells])

    width = max(_NARROWEST_CELL, *(picture.shape[1] for picture in pictures))
    height = max(picture.shape[0] for picture in pictures)
    inks = [_ink(cell.label, width) for cell in grid.cells]
    pitch_x, pitch_y = width + _GAP, height + max(len(ink) for ink in inks) + _GAP // 2
    page = np.full((rows * pitch_y + _GAP, grid.columns * pitch_x + _GAP, 4), (*_PAPER, 255), np.uint8)
    for index, (picture, ink) in enumerate(zip(pictures, inks, strict=True)):
        top, left = _GAP + index // grid.columns * pitch_y, _GAP + index % grid.columns * pitch_x
        _paste(page[top + (height - len(picture)) // 2 :, left : left + width], _over_chequer(picture))
        _paste(page[top + height :, left : left + width], _PAPER + ink[..., None] * np.subtract(_INK, _PAPER))
    return page


def _ink(text: str, width: int) -> np.ndarray:
    """Gives how much of each pixel a cell's label covers, from the top."""
    label = Plate(StyledText(((_shortened(text), font_stack()),)), _TYPE, width - 2)
    label = label._replace(size=_TYPE * min(label.widest / label.word_width(), 1))
    return coverage(label.glyphs(), label.size, label.extent())[:, :width] / 255


def _shortened(text: str) -> str:
    return one_line(text if len(text) <= _LABEL_LENGTH else text[: _LABEL_LENGTH - 3] + "...")


def _over_chequer(picture: Pixels) -> np.ndarray:
    rows, columns = np.indices(picture.shape[:2]) // 10
    chequer, alpha = np.where((rows + columns) % 2, 150, 190)[..., None], picture[..., 3:] / 255
    return picture[..., :3] * alpha + chequer * (1 - alpha)


def _paste(room: Pixels, colors: np.ndarray) -> None:
    """Pastes `colors` at the top of `room`, centred across it."""
    left = (room.shape[1] - colors.shape[1]) // 2
    room[: len(colors), left : left + colors.shape[1], :3] = colors.round()
