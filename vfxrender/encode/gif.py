"""GIF: one palette, only the pixels that changed, and equal frames merged."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
from PIL import Image

from vfxrender.arrays import Ints, Pixels
from vfxrender.encode.changes import Area, Mask
from vfxrender.encode.clip import Clip
from vfxrender.encode.indexing import CLEAR, Palette, indexed
from vfxrender.encode.palette import OPAQUE, chosen_colors, sample_of

FASTEST = 50  # frames a second; delays are hundredths, and browsers show one hundredth for ten
_LOOP_FOR_EVER = b"\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_LEAVE, _ERASE = 1, 2  # what becomes of a frame's rectangle when its time is up
_LONGEST = 0xFFFF
_ERROR = 1.56  # codes, RMS, in a picture that is shaded all over


def write_gif(clip: Clip, path: Path, loss: float = 0) -> str:
    if clip.alpha:
        soft = clip
        clip = replace(clip, frames=lambda: map(_cut_out, soft.frames()))
    sample = sample_of(clip)
    # Bands show on a backdrop long before they do on an object that stands on a flat colour.
    error = _ERROR * 8**loss / max(sample.shaded, 0.12) ** 0.3
    palette = Palette(chosen_colors(sample, round(255 / 32**loss), error))
    bits = max(2, (len(palette.colors) - 1).bit_length())
    table = palette.colors.astype(np.uint8).tobytes().ljust(3 << bits, b"\0")
    shots = _merged(indexed(clip, palette, dither=sample.shaded > 0.35 and loss < 0.25), clip.delays(100))
    with path.open("wb") as file:
        file.write(b"GIF89a" + struct.pack("<HHBxx", *clip.size, 0xF0 | bits - 1) + table + _LOOP_FOR_EVER)
        screen, compressor = None, _Compressor(bits)
        for shot, following in pairwise(chain(shots, [None])):
            assert shot is not None
            places, delay = shot
            changed = np.ones(places.shape, bool) if screen is None else places != screen
            # A pixel can only become clear again by being erased with the frame before.
            leaving = (places != CLEAR) & (following[0] == CLEAR if following else True) if clip.alpha else None
            erased = leaving is not None and bool(leaving.any())
            area = Area.around(changed | leaving if erased else changed).or_a_pixel()
            part, disposal = places[area.slices], _ERASE if erased else _LEAVE
            file.write(struct.pack("<3sBHBx", b"\x21\xf9\x04", disposal << 2 | 1, max(2, delay), CLEAR))
            file.write(struct.pack("<c4HxB", b",", area.left, area.top, *area.size, bits))
            file.write(compressor.compressed(part, changed[area.slices]) + b"\0")
            screen = places.copy()
            if erased:
                screen[area.slices] = CLEAR
        file.write(b";")
    return f"{len(palette.colors) - 1} colours"


def _merged(frames: Iterable[Pixels], delays: Iterable[int]) -> Iterator[tuple[Pixels, int]]:
    held, total = None, 0
    for frame, delay in zip(frames, delays, strict=True):
        if held is not None and not np.array_equal(held, frame):
            yield held, total
            total = 0
        held, total = frame, total + delay
        while total > _LONGEST:
            yield held, _LONGEST - 2
            total -= _LONGEST - 2
    assert held is not None
    yield held, total


class _Compressor:
    """An unchanged pixel may be stored as clear or as itself.

    Clear is usually cheaper. But where nearly everything moves it only adds to the patterns that LZW must learn, so
    both ways are tried now and then.
    """

    def __init__(self, bits: int) -> None:
        self._bits, self._frames, self._plain = bits, 0, False

    def compressed(self, places: Pixels, changed: Mask) -> bytes:
        self._frames += 1
        if self._frames % 8 == 2:
            plain, sparse = self._lzw(places), self._lzw(_cleared(places, changed))
            self._plain = len(plain) < len(sparse)
            return min(plain, sparse, key=len)
        return self._lzw(places if self._plain and changed.mean() > 0.1 else _cleared(places, changed))

    def _lzw(self, places: Pixels) -> bytes:
        return Image.fromarray(places).tobytes("gif", "L", self._bits)


def _cleared(places: Pixels, changed: Mask) -> Pixels:
    """With each run of one colour made clear unless a pixel of it changed: a broken run costs more than it saves."""
    row = places.reshape(-1)
    starts = np.flatnonzero(np.concatenate([[True], row[1:] != row[:-1]]))
    needed = np.logical_or.reduceat(changed.reshape(-1), starts)
    return (row[starts] * needed).repeat(np.diff(starts, append=len(row))).reshape(places.shape)


def _cut_out(frame: Pixels) -> Pixels:
    """Opaque where an object covers half of the pixel. Shadow and dark haze, which would be blots, are left out."""
    alpha = frame[..., 3].astype(np.int16)
    brightest = np.maximum(np.maximum(frame[..., 0], frame[..., 1]), frame[..., 2])
    shadow = alpha * ((brightest < 8) & (alpha < 250))
    haze = alpha * ((brightest < 96) & (alpha < 190))
    kept = 2 * alpha > 255 + _most_around(np.maximum(shadow, haze))
    solid = ((frame.view("<u4") | np.uint32(OPAQUE)) * kept[..., None]).view(np.uint8)
    # An edge that lies over a shadow is mixed with its black, which would stay behind as a dark fringe.
    edge = kept & (alpha < 255)
    both, under = alpha[edge] / 255, _most_around(shadow)[edge] / 255
    covered = (both - under) / (1 - under)
    solid[edge, :3] = np.minimum(solid[edge, :3] * (both / covered)[:, None], 255).round()
    return solid


def _most_around(plane: Ints) -> Ints:
    plane = np.pad(plane, 1)
    plane = np.maximum(np.maximum(plane[:-2], plane[1:-1]), plane[2:])
    return np.maximum(np.maximum(plane[:, :-2], plane[:, 1:-1]), plane[:, 2:])
