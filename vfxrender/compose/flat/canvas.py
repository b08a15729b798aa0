"""Keeps a picture's worth of flat things, in memory and on the device, and paints again only what has changed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import skia

from vfxrender.assets.skia_pixels import NATIVE
from vfxrender.caching import may_reuse
from vfxrender.compose.flat.marks import Node
from vfxrender.compose.flat.plane import IDENTITY, Area
from vfxrender.compose.flat.sprites import Raster, Rasteriser, Sprite, sprites_of
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.rect import Rect, Size
from vfxrender.gpu.gl.targets import color_target
from vfxrender.gpu.gl.tiles import Tiles

Stack = tuple[Sprite, ...]
"""These are the sprites of one instant, from the back."""
_WORTH_COMPARING = 100_000  # pixels of a sprite
_BAND = 32  # rows of it that share one rectangle of changes


class Canvas:
    """Its `target` has premultiplied sRGB codes, with the top row first."""

    def __init__(self, device: Device, size: Size) -> None:
        self._size, self._raster, self._rasteriser = size, Raster(Area.of(size)), Rasteriser()
        self.target = color_target(device, size, smooth=False)
        self.target.texture.swizzle = "BGRA" if skia.kBGRA_8888_ColorType == NATIVE else "RGBA"
        self._last: list[Stack] | None = None
        self._samples: Sequence[Node] = ()  # of which `_last` was made

    @property
    def is_blank(self) -> bool:
        return not any(self._last or ())

    @property
    def painted(self) -> Tiles:
        """Gives the tiles outside which it is transparent."""
        return Tiles.of(self._size, {self._rect(sprite.box) for stack in self._last or () for sprite in stack})

    def paint(self, samples: Sequence[Node]) -> Tiles:
        """Paints the average of the `samples`, whose units are pixels. Gives the tiles that may have changed."""
        if self._last is not None and samples == self._samples and may_reuse():
            return Tiles.of(self._size)
        stacks = [tuple(sprites_of(sample, IDENTITY, self._raster.box)) for sample in samples]
        stacks = stacks[:1] if all(stack == stacks[0] for stack in stacks) else stacks
        last, self._last = self._last if may_reuse() else None, None  # a frame that fails leaves nothing to build on
        self._samples = samples
        if stacks == last:
            self._last = last
            return Tiles.of(self._size)
        self._rasteriser.next_frame()
        dirty = Tiles.of(self._size, map(self._rect, self._changes(last, stacks) if last else [self._raster.box]))
        if not dirty.empty:
            self._repaint(stacks, dirty)
        self._rasteriser.keep(stacks[0])
        self._last = stacks
        return dirty

    def _changes(self, last: list[Stack], stacks: list[Stack]) -> Iterator[Area]:
        if len(last) == len(stacks) == 1 and len(last[0]) == len(stacks[0]):
            for old, new in zip(last[0], stacks[0], strict=True):
                yield from () if old == new else self._differences(old, new)
            return
        every = [*last, *stacks]
        common = set(every[0]).intersection(*every[1:])
        orders = {tuple(one for one in stack if one in common) for stack in every}
        yield from (one.box for stack in every for one in stack if len(orders) > 1 or one not in common)

    def _differences(self, old: Sprite, new: Sprite) -> list[Area]:
        """A large sprite that has stayed in its place, such as a video or a terminal, often changes in only a part."""
        is_in_place = old[1:] == new[1:] and new.box.size[0] * new.box.size[1] >= _WORTH_COMPARING
        if not (is_in_place and (before := self._rasteriser.known(old))):
            return [old.box, new.box]
        differs = before.pixels.view(np.uint32)[..., 0] != self._rasteriser.raster(new).pixels.view(np.uint32)[..., 0]
        areas = []
        for top in {row - row % _BAND for row in np.flatnonzero(differs.any(axis=1)).tolist()}:
            columns = np.flatnonzero((band := differs[top : top + _BAND]).any(axis=0))
            areas.append(Area(columns[0], top, columns[-1] + 1, top + len(band)).moved(*new.box[:2]))
        return areas

    def _repaint(self, stacks: list[Stack], dirty: Tiles) -> None:
        region, canvas = skia.Region(), self._raster.canvas
        region.setRects([skia.IRect(*rect.flipped(self._size[1])) for rect in dirty])
        left, top, right, bottom = dirty.bounds.flipped(self._size[1])
        pixels = self._raster.pixels[top:bottom, left:right]
        total = np.full(pixels.shape, len(stacks) // 2, np.uint16) if len(stacks) > 1 else None
        with skia.AutoCanvasRestore(canvas):
            canvas.clipRegion(region)
            for stack in stacks:
                canvas.clear(0)
                for sprite in stack:
                    if region.intersects(skia.IRect(*map(int, sprite.box))):
                        self._raster.lay(self._rasteriser.raster(sprite), sprite.alpha)
                if total is not None:
                    total += pixels
        if total is not None:
            pixels[:] = total // len(stacks)
        self.target.texture.write(self._raster.pixels[top:bottom], (0, top, self._size[0], bottom - top))

    def _rect(self, area: Area) -> Rect:
        return Rect(*map(int, area & self._raster.box)).flipped(self._size[1])
