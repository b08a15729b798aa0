"""Declares what terminals and code share: both are text on a grid of cells, in a window."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vfxrender.assets.text.fonts import Family
from vfxrender.assets.text.grid import EM, Box, Grid, Rgb, Row, found, row_cells
from vfxrender.errors import InputError
from vfxrender.scene.keys.layers.lengths import POINTS
from vfxrender.scene.keys.layers.screens import FRAMES, ScreenContent
from vfxrender.scene.keys.layers.text import PADDING
from vfxrender.scene.keys.type import FONTS
from vfxrender.values.kinds import Choice
from vfxrender.values.records import key
from vfxrender.values.tracks import Track

USUAL_PADDING = 1.2 * EM, 1.0 * EM  # in the grid's units
BAR = 1.9 * EM
"""This is the height of the title bar, in the grid's units."""


@dataclass(frozen=True, eq=False, kw_only=True)
class MonospaceContent(ScreenContent):
    """Boxes are in the grid's units, from its first cell, and times are on the layer's clock."""

    frame: str = key(Choice(*FRAMES), "window", "A window or a device round it. It is part of the layer's box.")
    font: tuple[Family, ...] = key(FONTS, [], "A monospaced font, or a list to try in order. After them comes `mono`.")
    padding: Track | None = key(
        PADDING, None, "The room round the text in points, as one number or [x, y]. By default it is about a line."
    )

    @property
    def grid(self) -> Grid:
        return Grid(self.font)

    @property
    def dimensions(self) -> tuple[int, int]:
        """Gives its numbers of columns and of rows."""
        raise NotImplementedError

    @property
    def extent(self) -> tuple[float, float]:
        """On a card, padding is in the points of a picture that it fills."""
        (width, height), (x, y) = self.grid.box(0, 0, *self.dimensions)[2:], USUAL_PADDING
        if self.padding:
            x, y = np.minimum(self.padding.constant, 0.4 * POINTS).tolist()
            scale = max((POINTS - 2 * x) / width, (POINTS - 2 * y) / height)
            x, y = x / scale, y / scale
        return width + 2 * x, height + 2 * y

    @property
    def is_opaque(self) -> bool:
        return True

    @property
    def paper(self) -> Rgb:
        """Gives the colour behind its text."""
        raise NotImplementedError

    def rows_at(self, time: float) -> Sequence[Row]:
        raise NotImplementedError

    def wraps_at(self, time: float) -> int | None:
        """Gives the number of cells after which a line goes on in the next row, if it does."""
        return None

    @property
    def frame_theme(self) -> str:
        red, green, blue = self.paper
        return "light" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 140 else "dark"

    def lines_box(self, first: int, last: int, time: float) -> Box:
        """Gives the box round the text of these lines, counted from 1. Raises InputError if they are not there."""
        if not 1 <= first <= last <= self.dimensions[1]:
            raise InputError(f"there are no lines {first} to {last}; they run from 1 to {self.dimensions[1]}")
        columns = max((len(row_cells(row)) for row in self.rows_at(time)[first - 1 : last]), default=0)
        return self.grid.box(0, first - 1, columns or self.dimensions[0], last - first + 1)

    def find(self, text: str, time: float) -> list[list[Box]]:
        """Gives each match that shows, from the top. One that wraps has a box in each row."""
        matches = found(self.rows_at(time), text, self.wraps_at(time))
        return [[self.grid.box(*part) for part in match] for match in matches]
