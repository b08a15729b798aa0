"""A recording is what a program wrote to a terminal, and when."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vfxrender.arrays import Floats
from vfxrender.assets.terminal.escapes import Rewriter
from vfxrender.assets.terminal.palettes import Palette
from vfxrender.frozen import frozen

Dimensions = tuple[int, int]
"""These are numbers of columns and of rows."""


class Event(NamedTuple):
    """An event writes text, or resizes the terminal. One that does neither, such as a key press, only takes time."""

    pause: float  # seconds since the one before
    text: str = ""
    dimensions: Dimensions | None = None


@frozen
class Recording:
    """Its events are kept in arrays, so that any run of them is one slice of `output`."""

    dimensions: Dimensions  # at the start
    pauses: Floats  # before each event
    output: NDArray[np.uint8]  # as UTF-8, and rewritten for the emulator
    offsets: NDArray[np.int64]  # where each event's output begins, and then the end
    resizes: dict[int, Dimensions]  # by the event's number
    clusters: dict[str, str]  # what each stand-in in the output stands for
    symbols: tuple[str, ...]  # the clusters beyond ASCII that it needs from a font
    palette: Palette | None = None
    title: str | None = None
    max_idle: float | None = None

    @classmethod
    def of(cls, dimensions: Dimensions, events: Iterable[Event]) -> Recording:
        pauses, output, offsets, resizes, rewrite = array("d"), bytearray(), array("q", [0]), {}, Rewriter()
        for number, event in enumerate(events):
            pauses.append(event.pause)
            output += rewrite(event.text).encode()
            offsets.append(len(output))
            if event.dimensions:
                resizes[number] = event.dimensions
        arrays = np.array(pauses), np.frombuffer(output, np.uint8), np.array(offsets)
        return cls(dimensions, *arrays, resizes, rewrite.clusters, rewrite.symbols)

    @property
    def largest(self) -> Dimensions:
        """Gives the dimensions that holds the terminal at all times."""
        columns, rows = zip(self.dimensions, *self.resizes.values(), strict=True)
        return max(columns), max(rows)

    def times(self, max_idle: float | None) -> Floats:
        """Gives the time of each event, when no pause is longer than `max_idle`."""
        return np.cumsum(np.minimum(self.pauses, max_idle or np.inf))

    def text(self, first: int, end: int) -> str:
        """Gives what these events write."""
        return self.output[self.offsets[first] : self.offsets[end]].tobytes().decode()
