"""Turns 8-bit 4:2:0 video frames into RGBA, and only those tiles of them that changed.

Most of a screen recording stands still, and a decoder repeats what stands still exactly. So this is several times
cheaper than ffmpeg's exact conversion of whole frames, and the planes are 3/8 of the bytes to send through a pipe.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vfxrender.arrays import Floats, Ints, Pixels
from vfxrender.caching import may_reuse

_ROWS, _COLUMNS = 8, 32  # of a tile, in chroma samples, each of which has 2x2 pixels
_BATCH = 96  # tiles; the arithmetic on so many stays in the processor's cache
_OPAQUE = 0xFF00
_LOW_BITS = np.uint32(0x7F7F7F7F)  # keeps a shift from carrying one channel into the next


class Encoding(NamedTuple):
    """Says what the codes of a video's planes stand for."""

    red: float  # the share of red in the luma
    blue: float
    full_range: bool

    @property
    def chroma_matrix(self) -> Floats:
        """Gives what one code of Cb and of Cr adds to red, green and blue."""
        red, blue = 2 * (1 - self.red), 2 * (1 - self.blue)
        green = -np.array([blue * self.blue, red * self.red]) / (1 - self.red - self.blue)
        return np.array([[0, red], green, [blue, 0]]) * (1 if self.full_range else 255 / 224)


class Converter:
    """Converts one frame after another into the same arrays. The result does not depend on the frames before."""

    def __init__(self, size: tuple[int, int], encoding: Encoding) -> None:
        """The sides must be even. Chroma samples lie beside the even columns and between the rows, as in H.264."""
        self._height, self._width = height, width = size[1] // 2, size[0] // 2
        self._rows, self._columns = min(_ROWS, height), min(_COLUMNS, width)
        self._grid = -(-height // self._rows), -(-width // self._columns)
        # With ten bits after the point its products are exact, so a tile's colours do not depend on its batch.
        self._matrix = (np.rint(8 * 1024 * encoding.chroma_matrix) / 1024).astype(np.float32)
        self._gain, black = (128, 0) if encoding.full_range else (149, 16)  # the gain is in 128ths
        self._offset = (16 - black * self._gain // 4) // 4  # in eighths; it takes black away, and rounds
        # Mip levels are made here for as long as the tiles halve evenly.
        count = 2 + sum(height % step == width % step == 0 for step in (2, 4))
        self._levels = [np.empty((size[1] >> level, size[0] >> level, 4), np.uint8) for level in range(count)]
        self._changed = np.zeros((self._grid[0] * self._rows + 1, self._grid[1] * self._columns + 1), bool)
        self._before: Pixels | None = None

    def convert(self, planes: bytes) -> list[Pixels]:
        """Gives the picture and its first few mip levels, which are valid until the next call."""
        data = np.frombuffer(planes, np.uint8)
        changed = np.ones(self._grid, bool) if self._before is None else self._changed_tiles(self._before, data)
        rows, columns = np.nonzero(changed)
        # The last tile of a row or a column overlaps its neighbour, so that all have one size.
        tops = np.minimum(rows * self._rows, self._height - self._rows)
        lefts = np.minimum(columns * self._columns, self._width - self._columns)
        for at in range(0, len(rows), _BATCH):
            self._convert_tiles(data, tops[at : at + _BATCH], lefts[at : at + _BATCH])
        self._before = data if may_reuse() else None
        return self._levels

    def _changed_tiles(self, before: Pixels, data: Pixels) -> NDArray[np.bool_]:
        """A tile also changes with the chroma above it, below it and to its right, which it interpolates."""
        height, width, rows, columns = self._height, self._width, self._rows, self._columns
        end, changed = 4 * height * width, self._changed
        luma = (data[:end].view(np.uint16) != before[:end].view(np.uint16)).reshape(height, 2, width)
        blue, red = (data[end:] != before[end:]).reshape(2, height, width)
        chroma = np.logical_or(blue, red, out=changed[:height, :width])
        halo = changed[rows::rows].copy()
        halo[1:] |= changed[rows - 1 : -2 : rows]
        chroma |= luma[:, 0]
        chroma |= luma[:, 1]
        bands = changed[:-1].reshape(len(halo), rows, -1).any(axis=1) | halo
        return np.logical_or(bands[:, :-1].reshape(*self._grid, columns).any(axis=2), bands[:, columns::columns])

    def _convert_tiles(self, data: Pixels, tops: Ints, lefts: Ints) -> None:
        """Lays the tiles side by side, each with one more column, and works in 32nds of a code."""
        width, rows, columns = self._width, self._rows, self._columns
        lines, shape = tops + np.arange(rows)[:, None], (rows, len(tops), columns + 1)
        starts = np.stack([4 * width * lines + 2 * lefts, 4 * width * lines + 2 * (width + lefts)])
        luma = _runs(data, 2 * shape[2])[starts].view("<u2").reshape(2, -1)  # pairs of codes, in even and odd rows
        eighths, line = self._chroma_terms(data, tops, lefts), shape[1] * shape[2]
        nearer = 3 * eighths[:, line:-line]
        colors = np.empty((3, 2, 2, rows * line), np.int16)  # by channel, then by row and column of a 2x2 block
        for row, farther in enumerate((eighths[:, : -2 * line], eighths[:, 2 * line :])):
            even, odd = colors[:, row, 0], colors[:, row, 1]
            np.add(nearer, farther, out=even)
            np.add(even[:, :-1], even[:, 1:], out=odd[:, :-1])
            odd >>= 1
            even += ((luma[row] & 255) * self._gain >> 2).view(np.int16)
            odd += ((luma[row] >> 8) * self._gain >> 2).view(np.int16)
        colors >>= 5
        codes = colors.clip(np.int16(0), np.int16(255), out=colors).view(np.uint16)

        words = _packed(codes).reshape(2, 2, *shape)
        full = np.stack([words[:, 0], words[:, 1]], axis=-1).reshape(2, rows, len(tops), -1)
        _paste(self._levels[0], 4 * starts, full[..., :-2])
        half = _packed(codes.sum(axis=(1, 2), dtype=np.uint16, initial=2) >> 2).reshape(shape)[..., :-1]
        _paste(self._levels[1], 4 * (width * lines + lefts), half)
        for shift, level in enumerate(self._levels[2:], 1):
            half = _halved(half)
            _paste(level, 4 * ((width >> shift) * (lines[:: 1 << shift] >> shift) + (lefts >> shift)), half)

    def _chroma_terms(self, data: Pixels, tops: Ints, lefts: Ints) -> NDArray[np.int16]:
        """Gives what chroma adds to each channel in eighths of a code, with a row more above and below the tiles."""
        height, width, columns = self._height, self._width, self._columns
        lines = (tops + np.arange(-1, self._rows + 1)[:, None]).clip(0, height - 1)
        starts = width * np.stack([4 * height + lines, 5 * height + lines])
        chroma = np.empty((*starts.shape, columns + 1), np.float32)
        chroma[..., :-1] = _runs(data, columns)[starts + lefts][..., None].view(np.uint8)
        chroma[..., -1] = data[starts + np.minimum(lefts + columns, width - 1)]
        chroma -= 128
        terms = self._matrix @ chroma.reshape(2, -1)
        return np.rint(terms, out=terms).astype(np.int16) + np.int16(self._offset)


def _runs(data: Pixels, length: int) -> NDArray[Any]:
    """Gives a view whose item n is the `length` bytes from byte n on. NumPy moves those faster than it moves rows."""
    return np.ndarray(data.size - length + 1, f"V{length}", data, strides=(1,))


def _paste(picture: Pixels, starts: Ints, rows: NDArray[np.uint32]) -> None:
    runs = _runs(picture, 4 * rows.shape[-1])
    runs[starts] = rows.view(runs.dtype)[..., 0]


def _packed(codes: NDArray[np.uint16]) -> NDArray[np.uint32]:
    """Gives an opaque RGBA pixel for each red, green and blue code."""
    words = (codes[2] | _OPAQUE).astype("<u4")
    words <<= 16
    words |= codes[0] | codes[1] << 8
    return words


def _halved(tiles: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Averages 2x2 pixels of tiles that lie side by side. One step rounds up and the other down, so none drifts."""
    above, below = np.ascontiguousarray(tiles[::2]), np.ascontiguousarray(tiles[1::2])
    rows = (above | below) - ((above ^ below) >> 1 & _LOW_BITS)
    left, right = rows[..., ::2].copy(), rows[..., 1::2].copy()
    return (left & right) + ((left ^ right) >> 1 & _LOW_BITS)
