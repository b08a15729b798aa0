"""Declares what terminals and code share: both are text on a grid of cells, in a window."""

from __future__ import annotations

import numpy as np

from vfxrender.assets.text.fonts import Family
from vfxrender.assets.text.grid import EM, Grid, Rgb
from vfxrender.color import LUMINANCE
from vfxrender.errors import InputError
from vfxrender.frozen import frozen_keywords
from vfxrender.scene.keys.layers.lengths import POINTS
from vfxrender.scene.keys.layers.screens import FRAMES, ScreenContent
from vfxrender.scene.keys.layers.steps import Step
from vfxrender.scene.keys.layers.subjects import Subject
from vfxrender.scene.keys.layers.text import PADDING
from vfxrender.scene.keys.type import FONTS
from vfxrender.values.kinds import Choice
from vfxrender.values.reading import Reading
from vfxrender.values.records import key
from vfxrender.values.tracks import Track

USUAL_PADDING = 1.2 * EM, 1.0 * EM  # in the grid's units
BAR = 2 * EM
"""This is the height of the title bar, in the grid's units."""


@frozen_keywords
class MonospaceContent(ScreenContent):
    """Its source's units are the grid's, and its steps name text in place of pixels."""

    frame: str = key(Choice(*FRAMES), "window", "A window or a device round it. It is part of the layer's box.")
    font: tuple[Family, ...] = key(FONTS, [], "A monospaced font, or a list to try in order. After them comes `mono`.")
    padding: Track | None = key(
        PADDING, None, "The room round the text in points, as one number or [x, y]. By default it is about a line."
    )
    least_height: float = 0.0  # over its width; blank rows make it up

    @property
    def grid(self) -> Grid:
        return Grid(self.font)

    @property
    def dimensions(self) -> tuple[int, int]:
        """Gives its numbers of columns and of rows."""
        raise NotImplementedError

    @property
    def grid_size(self) -> tuple[float, float]:
        width, height = self.grid.box(0, 0, *self.dimensions)[2:]
        return width, max(height, self.least_height * width)

    @property
    def extent(self) -> tuple[float, float]:
        """On a card, padding is in the points of a picture that it fills."""
        (width, height), (x, y) = self.grid_size, USUAL_PADDING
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

    @property
    def frame_theme(self) -> str:
        return "light" if LUMINANCE @ self.paper > 140 else "dark"

    def placed(self, word: str, subject: Subject, step: Step) -> Step:
        if subject.box:
            raise InputError(
                f"text has no pixels of its own, so give {word} as {{lines: [from, to]}} or {{find: TEXT}}"
            )
        return self.placed_text(word, subject, step)

    def placed_text(self, word: str, subject: Subject, step: Step) -> Step:
        raise NotImplementedError

    def warn_of_missing(self, symbols: str, reading: Reading) -> None:
        """One stray character must not keep the rest from showing."""
        try:
            self.grid.stack().require(symbols)
        except InputError as error:
            reading.log.warn(f"hollow boxes are shown, because {error}", self.where)
