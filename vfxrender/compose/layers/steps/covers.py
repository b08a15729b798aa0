"""Covers what `hide` names, so that no pixel of the output depends on it."""

from __future__ import annotations

from dataclasses import dataclass

import skia

from vfxrender.arrays import Pixels
from vfxrender.compose.flat.marks import Mark, Rgba, Shape, rgba
from vfxrender.compose.flat.plane import Affine, Area

GREY = rgba("#8d93a1")
Blots = tuple[tuple[Area, Rgba], ...]
"""These are areas of a picture's own pixels that are painted over, before it is scaled."""


def blotted(pixels: Pixels, blots: Blots) -> Pixels:
    """Gives a copy in which every pixel that a blot touches has its colour."""
    if blots:
        pixels = pixels.copy()
    for area, color in blots:
        left, top, right, bottom = (max(int(side), 0) for side in area.rounded_out())
        pixels[top:bottom, left:right] = color
    return pixels


def text_cover(cells: tuple[float, float, float, float], color: tuple[int, int, int]) -> Shape:
    """Gives the plate that stands in the place of cells whose text has been taken out."""
    area = Area(*cells)
    inset = 0.1 * area.size[1]
    return Shape(area._replace(top=area.top + inset, bottom=area.bottom - inset), (*color, 255), 2 * inset)


@dataclass(frozen=True)
class Cover(Mark):
    """This plate is opaque in every pixel that its area touches. Its smooth edge lies beyond those."""

    spill = 4

    area: Area
    color: Rgba
    radius: float

    def bounds(self) -> Area:
        return self.area.padded(0.3 * self.radius)  # so that the round corners clear the area's own

    def paint(self, canvas: skia.Canvas, matrix: Affine) -> None:
        Shape(self.bounds().padded(1.5 * matrix.inverse.scale), self.color, self.radius).paint(canvas, matrix)
