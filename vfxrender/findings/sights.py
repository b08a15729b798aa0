"""Records what each thing puts into one frame. Lengths are pixels of the sketch, from the top left."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from vfxrender.arrays import Floats, Pixels
from vfxrender.compose.flat.marks import native_image
from vfxrender.compose.flat.plane import Affine, Area
from vfxrender.compose.flat.sprites import Raster
from vfxrender.findings.things import Thing

Window = tuple[slice, slice]
_GRAZE = 0.06  # ems of a letter that the edge may take unnoticed


@dataclass(eq=False)
class Letters:
    """These are the letters of a text, or those of one colour. Their arrays cover their sight's box."""

    ink: Floats  # how much of each pixel they would cover if nothing hid them
    with_ink: Floats
    """This is each pixel as it would be if a letter covered all of it: premultiplied sRGB codes, from 0 to 1."""
    without_ink: Floats
    extent: Area  # round all of them, within the picture or not
    em: float
    shrinkage: float  # their size, as a share of what was asked for
    cut_by: str = ""  # the edges of a picture that cut them
    hidden_by: Thing | None = None  # for solid letters, which other objects hide before anything is laid on them
    is_fading: bool = False  # an animated opacity is bringing them in or taking them away
    cue: str = ""

    def cut_at(self, picture: Area, clip: Area | None = None) -> None:
        """Notes the edges that cut them. What a `clip` has already taken away is not the picture's doing."""
        extent, slack = self.extent & clip if clip else self.extent, _GRAZE * self.em
        beyond = np.subtract(extent, picture) * (-1, -1, 1, 1) > slack
        if not self.cut_by and beyond.any():
            self.cut_by = " and ".join(np.array(Area._fields)[beyond])


@dataclass(eq=False)
class Sight:
    """A sight is one mark or one object in a frame. A thing that should show but does not has one with no pixels."""

    thing: Thing
    box: Area
    alpha: Floats  # with which it hides what came before
    is_passing: bool  # it is in an entrance, an exit or a transition
    letters: Letters | None = None
    absence: str = "transparent"  # why it does not show, if it has no pixels: outside, transparent or covered

    @classmethod
    def blank(cls, thing: Thing, absence: str) -> Sight:
        return cls(thing, Area(0, 0, 0, 0), np.zeros((0, 0), "f4"), False, absence=absence)

    def faded(self, opacity: float) -> Sight:
        letters = self.letters and replace(
            self.letters, with_ink=self.letters.with_ink * opacity, without_ink=self.letters.without_ink * opacity
        )
        return replace(self, alpha=self.alpha * opacity, letters=letters)

    def shifted(self, x: int, y: int) -> Sight:
        letters = self.letters and replace(self.letters, extent=self.letters.extent.moved(x, y))
        return replace(self, box=self.box.moved(x, y), letters=letters)

    def moved(self, matrix: Affine, shown: Raster, picture: Area, clip: Area | None = None) -> Sight:
        """Gives it in another picture, where only what `shown` covers is left of it."""
        box = (matrix.bounds(self.box) & shown.box).rounded_out()
        if self.box.empty or box.empty:
            return Sight.blank(self.thing, self.absence if self.box.empty else "outside")
        y, x = np.mgrid[box.top : box.bottom, box.left : box.right] + 0.5
        columns, rows = np.floor((Affine.moving(-self.box.left, -self.box.top) @ matrix.inverse)(x, y)).astype(int)
        height, width = self.alpha.shape
        at = rows.clip(0, height - 1), columns.clip(0, width - 1)
        kept = ((rows == at[0]) & (columns == at[1]) & (shown.pixels[window(box, shown.box)][..., 3] > 127)).astype(
            "f4"
        )
        if letters := self.letters:
            letters = replace(
                letters,
                ink=letters.ink[at] * kept,
                with_ink=letters.with_ink[at],
                without_ink=letters.without_ink[at],
                extent=matrix.bounds(letters.extent),
                em=letters.em * matrix.scale,
            )
            letters.cut_at(picture, clip)
        return replace(self, box=box, alpha=self.alpha[at] * kept, letters=letters)


def window(area: Area, box: Area) -> Window:
    """Gives the slices of `area` in an array that covers `box`."""
    left, top, right, bottom = map(int, area.moved(-box.left, -box.top))
    return slice(top, bottom), slice(left, right)


def colors_of(raster: Raster, area: Area) -> Floats:
    """Gives part of a raster as premultiplied RGBA, from 0 to 1."""
    return raster.pixels[window(area, raster.box)][..., _CHANNELS] * np.float32(1 / 255)


def raster_of(pixels: Pixels) -> Raster:
    raster = Raster(Area.of(pixels.shape[1::-1]))
    raster.canvas.drawImage(native_image(pixels, opaque=False), 0, 0)
    return raster


_CHANNELS = np.argsort(raster_of(np.array([[[0, 1, 2, 255]]], np.uint8)).pixels[0, 0])  # Skia's order varies


class Sheet:
    """A sheet is a picture that is being painted, with the sights of all that is in it, from the back."""

    def __init__(self, raster: Raster, sights: Iterable[Sight] = ()) -> None:
        self.raster, self.sights = raster, list(sights)

    def lay(self, raster: Raster, sights: Iterable[Sight] = (), alpha: int = 255) -> None:
        """Lays a raster on top, with the sights that are in it. Letters in either are blended with the other."""
        sights = [one.faded(alpha / 255) if alpha < 255 else one for one in sights]
        for sight in self.sights:
            if sight.letters and not (shared := sight.box & raster.box).empty:
                top, at = colors_of(raster, shared) * (alpha / 255), window(shared, sight.box)
                for colors in (sight.letters.with_ink, sight.letters.without_ink):
                    colors[at] = _over(top, colors[at])
        for sight in sights:
            if sight.letters and not (shared := sight.box & self.raster.box).empty:
                bottom, at = colors_of(self.raster, shared), window(shared, sight.box)
                for colors in (sight.letters.with_ink, sight.letters.without_ink):
                    colors[at] = _over(colors[at], bottom)
        self.raster.lay(raster, alpha)
        self.sights += sights


def _over(top: Floats, bottom: Floats) -> Floats:
    return top + bottom * (1 - top[..., 3:])
