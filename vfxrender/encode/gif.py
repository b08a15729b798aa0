"""Writes GIF with one palette, only the pixels that changed, and equal frames merged.

Frames are indexed and compressed on several threads. The file is the same for any number of them.
"""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from tempfile import TemporaryFile
from typing import Literal, NamedTuple

import numpy as np
from PIL import Image, ImageFile

from vfxrender.arrays import Ints, Mask, Pixels
from vfxrender.encode.changes import Area
from vfxrender.encode.flat_palette import KEEPS_HUE, flat_palette
from vfxrender.encode.footage import Footage
from vfxrender.encode.indexing import CLEAR, THREADS, Dither, Palette, indexed
from vfxrender.encode.marks import GIF_COMMENT
from vfxrender.encode.palette import OPAQUE, chosen_colors, sample_of
from vfxrender.workers.threads import side_by_side

FASTEST = 50  # frames a second; delays are hundredths, and browsers show one hundredth for ten
_LOOP_FOR_EVER = b"\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_LEAVE, _ERASE = 1, 2  # what becomes of a frame's rectangle when its time is up
_LONGEST = 0xFFFF
_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))  # each byte with its bits in the other order
_ERROR = 1.56  # codes, RMS, in a picture that is shaded all over
_COLORS = 255
_BACKDROP = 0.35  # a picture with a larger share that is shaded has a backdrop, and not only an object
_WIDE_BANDS = Dither(tolerance=2, reach=8, slope=10)
_ALL_BANDS = Dither(tolerance=1.7, reach=2, slope=16)


class _Frame(NamedTuple):
    """This is what the file stores of one frame."""

    area: Area
    indices: Pixels  # within the area
    changed: Mask  # within the area
    delay: int
    disposal: int


def write_gif(clip: Footage, path: Path, loss: float = 0) -> str:
    """A `loss` below 0 spends bytes on smooth gradients: more colours, and dither wherever bands could show."""
    if clip.alpha:
        soft = clip
        clip = replace(clip, frames=lambda: side_by_side(_cut_out, soft.frames()))
    palette = _palette(clip, loss)
    bits = max(2, (len(palette.colors) - 1).bit_length())
    table = palette.colors.astype(np.uint8).tobytes().ljust(3 << bits, b"\0")
    frames = _differences(_merged(indexed(clip, palette), clip.delays(100)), clip.alpha)
    with path.open("wb") as file:
        file.write(b"GIF89a" + struct.pack("<HHBxx", *clip.size, 0xF0 | bits - 1) + table + _LOOP_FOR_EVER)
        file.write(GIF_COMMENT)
        file.writelines(side_by_side(partial(_encoded, bits=bits, scratch=path.parent), frames, THREADS))
        file.write(b";")
    return f"{len(palette.colors) - 1} colours"


def _palette(clip: Footage, loss: float) -> Palette:
    if (flat := flat_palette(clip, _COLORS, loss)) is not None:
        return Palette(flat, None, KEEPS_HUE)
    sample = sample_of(clip)
    # Bands show on a backdrop long before they do on an object that stands on a flat colour.
    error = _ERROR * 8**loss / max(sample.shaded, 0.12) ** 0.3
    most = round(_COLORS / 32 ** max(loss, 0))
    colors = chosen_colors(sample, most, error)
    if loss < 0:
        return Palette(colors, _ALL_BANDS)
    if loss >= 0.25:
        return Palette(colors, None)
    if sample.shaded > _BACKDROP:
        return Palette(colors, _WIDE_BANDS)
    # An object that takes all the colours that it may has too few. It is small, so dither costs little.
    is_short = len(colors) > 0.95 * most
    return Palette(colors, _ALL_BANDS._replace(tolerance=_ALL_BANDS.tolerance + 40 * loss) if is_short else None)


def _merged(frames: Iterable[Pixels], delays: Iterable[int]) -> Iterator[tuple[Pixels, int]]:
    held, total = None, 0
    for frame, delay in zip(frames, delays, strict=True):
        if held is not None and held is not frame and not np.array_equal(held, frame):
            yield held, total
            total = 0
        held, total = frame, total + delay
        while total > _LONGEST:
            yield held, _LONGEST - 2
            total -= _LONGEST - 2
    assert held is not None
    yield held, total


def _differences(shown: Iterable[tuple[Pixels, int]], alpha: bool) -> Iterator[_Frame]:
    """Compares each picture, given with its delay, with what a player has on its screen by then."""
    screen = None
    for current, following in pairwise(chain(shown, [None])):
        assert current is not None
        indices, delay = current
        changed = np.ones(indices.shape, bool) if screen is None else indices != screen
        # A pixel can only become clear again by being erased with the frame before.
        leaving = (indices != CLEAR) & (following[0] == CLEAR if following else True) if alpha else None
        erased = leaving is not None and bool(leaving.any())
        area = Area.around(changed | leaving if erased else changed).or_a_pixel()
        yield _Frame(area, indices[area.slices], changed[area.slices], delay, _ERASE if erased else _LEAVE)
        screen = indices
        if erased:
            screen = indices.copy()
            screen[area.slices] = CLEAR


def _encoded(frame: _Frame, bits: int, scratch: Path) -> bytes:
    """Gives a frame's bytes.

    An unchanged pixel may be stored as clear or as itself. Clear is usually cheaper. But where nearly everything moves
    it only adds to the patterns that LZW must learn, so both ways are tried on some of the rows.
    """
    area, plain = frame.area, np.ascontiguousarray(frame.indices)
    sparse = _cleared(plain, frame.changed)
    rows = (np.arange(len(plain)) - len(plain) // 2) % 64 < 4
    best = min(sparse, plain, key=lambda indices: len(_lzw(indices[rows], bits, scratch)))
    control = struct.pack("<3sBHBx", b"\x21\xf9\x04", frame.disposal << 2 | 1, max(2, frame.delay), CLEAR)
    descriptor = struct.pack("<c4HxB", b",", area.left, area.top, *area.size, bits)
    return control + descriptor + _lzw(best, bits, scratch) + b"\0"


def _lzw(indices: Pixels, bits: int, scratch: Path) -> bytes:
    # Pillow releases the GIL only while it encodes into a real file.
    with TemporaryFile(dir=scratch, buffering=0) as file:
        image = Image.fromarray(indices)
        ImageFile._save(image, file, [ImageFile._Tile("gif", (0, 0, *image.size), 0, ("L", bits))])
        file.seek(0)
        return file.readall()


def _cleared(indices: Pixels, changed: Mask) -> Pixels:
    """Makes each run of one colour clear unless a pixel of it changed: a broken run costs more than it saves."""
    row = indices.ravel()
    starts = np.ones(len(row) + 1, bool)
    np.not_equal(row[1:], row[:-1], out=starts[1:-1])
    needed = _spread(changed, starts[1:], "little") | _spread(changed, starts[:-1], "big")
    return (row * np.unpackbits(needed, count=len(row))).reshape(indices.shape)


def _spread(seeds: Mask, stops: Mask, order: Literal["little", "big"]) -> Pixels:
    """Gives packed bits, in which each seed has spread as far as the next stop: onward for `little`, back for `big`.

    With the masks as two long numbers, the carries of one addition do this for runs of any length.
    """
    seed, stop = (int.from_bytes(np.packbits(mask, bitorder=order).tobytes(), order) for mask in (seeds, stops))
    length = -(-seeds.size // 8)
    passable = stop ^ ((1 << 8 * length) - 1)
    spread = (((seed & passable) + passable) ^ passable | seed).to_bytes(length, order)
    return np.frombuffer(spread.translate(_REVERSED) if order == "little" else spread, np.uint8)


def _cut_out(frame: Pixels) -> Pixels:
    """Makes a pixel opaque where an object covers half of it. Shadow and dark haze would be blots, so they go."""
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
