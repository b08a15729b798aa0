"""Flattens a tree of groups into sprites, and rasterises those.

A sprite covers whole pixels, and is always rasterised whole. Laying it on the picture is then a plain copy, which
gives the same pixels whichever part of the picture is painted again.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
import skia

from vfxrender.arrays import Pixels
from vfxrender.assets.skia_pixels import NATIVE
from vfxrender.caching import may_reuse
from vfxrender.compose.flat.marks import (
    BILINEAR,
    DropShadow,
    Filter,
    Group,
    Mark,
    Node,
    Rgba,
    Shape,
    code,
    native_image,
)
from vfxrender.compose.flat.plane import IDENTITY, Affine, Area, Point

_KEPT_BYTES = 200_000_000
_REACH = 3  # of a blur, in standard deviations
_LEAST_SIGMA = 0.05  # pixels
_MOST_FINE_PIXELS = 100_000  # of a sprite; in a larger one an eighth of a pixel does not show


class Painted(NamedTuple):
    """This sprite is one mark."""

    mark: Mark
    matrix: Affine


class Merged(NamedTuple):
    """This sprite is several others as one, perhaps cut to a shape."""

    sprites: tuple[Sprite, ...]
    clip: tuple[Shape, Affine] | None = None


class Blurred(NamedTuple):
    """This sprite is others blurred. With a `tint` it is their shadow."""

    sprites: tuple[Sprite, ...]
    sigma: float
    tint: Rgba | None = None
    offset: Point = (0, 0)


class Filtered(NamedTuple):
    """This sprite is what a filter makes of another."""

    sprite: Sprite
    filter: Filter


class Sprite(NamedTuple):
    """A sprite is a rectangle of pixels, described by all that decides them."""

    source: Painted | Merged | Blurred | Filtered
    box: Area  # in whole pixels
    alpha: int = 255  # with which it is laid on

    @property
    def solid(self) -> Sprite:
        return self if self.alpha == 255 else self._replace(alpha=255)

    def within(self, clips: Iterable[tuple[Shape, Affine]]) -> Sprite:
        """Gives what is left of it inside all these shapes."""
        return reduce(lambda sprite, clip: Sprite(Merged((sprite,), clip), self.box), clips, self)


def sprites_of(node: Node, matrix: Affine, window: Area) -> list[Sprite]:
    """Gives the sprites that paint a node, from the back. Only their parts within `window` are made."""
    if isinstance(node, Mark):
        bounds = node.bounds()
        box = (matrix.bounds(bounds).padded(node.spill) & window).rounded_out()
        is_blank = isinstance(node, Shape) and not (node.fill or node.stroke)
        return [] if is_blank or bounds.empty or box.empty or not matrix.scale else [Sprite(Painted(node, matrix), box)]
    if not (alpha := code(node.opacity)):
        return []
    sprites = _blurred(node, matrix @ node.matrix, window)
    if node.filter and sprites:
        whole = _as_one(sprites)
        sprites = [Sprite(Filtered(whole, node.filter), node.filter.bounds(whole.box, window))]
    if alpha == 255 or not sprites:
        return sprites
    whole = _as_one(sprites)
    return [whole._replace(alpha=code(node.opacity * whole.alpha / 255))]


def _blurred(group: Group, matrix: Affine, window: Area) -> list[Sprite]:
    if (sigma := _pixels(group.blur, matrix, window)) < _LEAST_SIGMA:
        return _with_shadow(group, matrix, window)
    sharp = _with_shadow(group, matrix, window.padded(math.ceil(_REACH * sigma)))
    return _spread(Blurred(tuple(sharp), sigma), window)


def _with_shadow(group: Group, matrix: Affine, window: Area) -> list[Sprite]:
    sprites = _clipped(group, matrix, window)
    return [*_shadow(group, group.shadow, matrix, window), *sprites] if group.shadow else sprites


def _shadow(group: Group, shadow: DropShadow, matrix: Affine, window: Area) -> list[Sprite]:
    """The shadow falls the same way however the group is turned."""
    sigma, (x, y) = _pixels(shadow.sigma, matrix, window), (side * matrix.scale for side in shadow.offset)
    wider = window.moved(-x, -y).padded(_REACH * sigma).rounded_out()
    casters = sprites_of(shadow.caster, matrix, wider) if shadow.caster else _clipped(group, matrix, wider)
    return _spread(Blurred(tuple(casters), sigma, shadow.color, (x, y)), window)


def _clipped(group: Group, matrix: Affine, window: Area) -> list[Sprite]:
    if group.clip:
        window = (matrix.bounds(group.clip.area) & window).rounded_out()
    sprites = [] if window.empty else [one for child in group.children for one in sprites_of(child, matrix, window)]
    if not (group.clip and sprites):
        return sprites
    return [Sprite(Merged(tuple(sprites), (group.clip, matrix)), Area.around(one.box for one in sprites))]


def _pixels(sigma: float, matrix: Affine, window: Area) -> float:
    """A blur is no wider than an eighth of the picture, which bounds what is rasterised beyond its edges."""
    return min(sigma * matrix.scale, max(window.size) / 8) if sigma else 0.0


def _spread(blurred: Blurred, window: Area) -> list[Sprite]:
    reach = Area.around(one.box for one in blurred.sprites).moved(*blurred.offset).padded(_REACH * blurred.sigma + 1)
    box = (reach & window).rounded_out()
    return [Sprite(blurred, box)] if blurred.sprites and not box.empty else []


def _as_one(sprites: Sequence[Sprite]) -> Sprite:
    return sprites[0] if len(sprites) == 1 else Sprite(Merged(tuple(sprites)), Area.around(one.box for one in sprites))


class Raster:
    """These are the pixels of an area, premultiplied and in Skia's own order of channels, with a canvas on them."""

    def __init__(self, box: Area) -> None:
        self.box, (width, height) = box, box.size
        self.pixels: Pixels = np.zeros((int(height), int(width), 4), np.uint8)
        self._surface = skia.Surface(self.pixels, NATIVE, skia.kPremul_AlphaType)
        self.canvas = self._surface.getCanvas()
        self.image = skia.Image.fromarray(self.pixels, NATIVE, skia.kPremul_AlphaType, copy=False)

    def lay(self, other: Raster, alpha: int = 255) -> None:
        """Lays another raster over this one, where its box says."""
        faded = None if alpha == 255 else skia.Paint(Alpha=alpha)
        self.canvas.drawImage(other.image, other.box.left - self.box.left, other.box.top - self.box.top, paint=faded)

    def straight(self) -> Pixels:
        """Gives a copy as RGBA with straight alpha."""
        return self.image.toarray(colorType=skia.kRGBA_8888_ColorType, alphaType=skia.kUnpremul_AlphaType)


class Rasteriser:
    """Rasterises sprites, and keeps those that the latest frames used, as far as its memory allows."""

    def __init__(self) -> None:
        self._kept: dict[Sprite, Raster] = {}
        self._earlier: dict[Sprite, Raster] = {}
        self._bytes = 0

    def next_frame(self) -> None:
        """Forgets what neither this frame nor the one before has asked for."""
        self._earlier, self._kept, self._bytes = self._kept if may_reuse() else {}, {}, 0

    def keep(self, sprites: Iterable[Sprite]) -> None:
        """Holds on to sprites that still show, though nothing over them has had to be painted."""
        for sprite in sprites:
            if raster := self._earlier.get(sprite.solid):
                self._remember(sprite.solid, raster)

    def known(self, sprite: Sprite) -> Raster | None:
        return self._kept.get(sprite.solid) or self._earlier.get(sprite.solid)

    def raster(self, sprite: Sprite) -> Raster:
        raster = self.known(sprite) or self._made(sprite)
        self._remember(sprite.solid, raster)
        return raster

    def _remember(self, sprite: Sprite, raster: Raster) -> None:
        if sprite in self._kept or self._bytes > _KEPT_BYTES or not may_reuse():
            return
        self._kept[sprite], self._bytes = raster, self._bytes + raster.pixels.nbytes
        if isinstance(sprite.source, Merged):  # when one of its parts changes, the others are still there
            self.keep(sprite.source.sprites)

    def _made(self, sprite: Sprite) -> Raster:
        source, raster = sprite.source, Raster(sprite.box)
        if isinstance(source, Painted):
            is_fine = source.mark.has_paths and math.prod(sprite.box.size) <= _MOST_FINE_PIXELS
            (_paint_finely if is_fine else _paint)(source, raster)
        elif isinstance(source, Merged):
            self._merge(source.sprites, raster)
            if source.clip:
                _erase_outside(*source.clip, raster)
        elif isinstance(source, Blurred):
            self._blur(source, raster)
        else:
            self._merge([source.sprite], unfiltered := Raster(source.sprite.box))
            pixels = source.filter.apply(unfiltered.straight(), unfiltered.box, sprite.box)
            raster.canvas.drawImage(native_image(pixels, opaque=False), 0, 0)
        return raster

    def _merge(self, sprites: Iterable[Sprite], raster: Raster) -> None:
        for sprite in sprites:
            if isinstance(sprite.source, Painted) and not sprite.source.mark.is_worth_keeping and sprite.alpha == 255:
                _paint(sprite.source, raster)
            else:
                raster.lay(self.raster(sprite), sprite.alpha)

    def _blur(self, blurred: Blurred, raster: Raster) -> None:
        """Halves the picture until the blur is under two pixels, which Skia does quickly and as a true Gaussian."""
        step = 2 ** max(math.floor(math.log2(max(blurred.sigma, 1))), 0)
        box = Area.around(one.box for one in blurred.sprites).padded(_REACH * blurred.sigma + step).rounded_out(step)
        self._merge(blurred.sprites, small := Raster(box))
        while small.box.size[0] * step > box.size[0]:
            larger, small = small, Raster(Area.of((small.box.size[0] // 2, small.box.size[1] // 2)))
            small.canvas.drawImageRect(larger.image, small.box.native, BILINEAR)
        # Halving and stretching again have already blurred it by a variance of a quarter of a small pixel.
        sigma = math.sqrt((blurred.sigma / step) ** 2 - 0.25 * (step > 1))
        paint = skia.Paint(ImageFilter=skia.ImageFilters.Blur(sigma, sigma))
        (soft := Raster(Area.of(small.box.size))).canvas.drawImage(small.image, 0, 0, paint=paint)
        if blurred.tint:
            soft.canvas.drawColor(skia.Color(*blurred.tint), skia.BlendMode.kSrcIn)
        x, y = blurred.offset
        raster.canvas.drawImageRect(soft.image, box.moved(x - raster.box.left, y - raster.box.top).native, BILINEAR)


def _within(raster: Raster, matrix: Affine) -> Affine:
    return Affine.moving(-raster.box.left, -raster.box.top) @ matrix


def _paint(painted: Painted, raster: Raster, stretch: Affine = IDENTITY) -> None:
    raster.canvas.setMatrix((matrix := stretch @ _within(raster, painted.matrix)).native)
    painted.mark.paint(raster.canvas, matrix)
    raster.canvas.resetMatrix()


def _paint_finely(painted: Painted, raster: Raster) -> None:
    """Averages four rows for each. Otherwise a dot or a thin line would pulse as it moves slowly up or down."""
    width, height = raster.box.size
    tall = Raster(Area.of((width, 4 * height), raster.box[:2]))
    _paint(painted, tall, Affine(d=4.0))
    (half := Raster(Area.of((width, 2 * height)))).canvas.drawImageRect(tall.image, half.box.native, BILINEAR)
    raster.canvas.drawImageRect(half.image, Area.of(raster.box.size).native, BILINEAR)


def _erase_outside(shape: Shape, matrix: Affine, raster: Raster) -> None:
    outside = skia.Path().addRRect(shape.native)
    outside.transform(_within(raster, matrix).native)
    outside.setFillType(skia.PathFillType.kInverseWinding)
    raster.canvas.drawPath(outside, skia.Paint(AntiAlias=True, BlendMode=skia.BlendMode.kClear))
