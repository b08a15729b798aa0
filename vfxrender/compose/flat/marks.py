"""A flat picture is a tree of groups whose leaves are marks.

Both are frozen values: equal ones paint the same pixels. That is how what is still is rasterised only once.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol

import numpy as np
import skia

from vfxrender.arrays import Floats, Pixels
from vfxrender.assets.skia_pixels import NATIVE
from vfxrender.color import srgb_from_linear
from vfxrender.compose.flat.plane import IDENTITY, Affine, Area, Point
from vfxrender.geometry.routes import Route

Rgba = tuple[int, int, int, int]
"""A colour is four sRGB codes, with straight alpha."""


def rgba(color: Floats | str, alpha: float = 1.0) -> Rgba:
    """Converts a linear colour, as an animated key gives it, or a hex code such as "#ff8800".

    A fourth number is an opacity, which `alpha` multiplies.
    """
    if isinstance(color, str):
        red, green, blue = bytes.fromhex(color[1:])
    else:
        (red, green, blue), alpha = np.rint(255 * srgb_from_linear(color[:3])).tolist(), alpha * color[3:].prod()
    return int(red), int(green), int(blue), code(alpha)


def code(share: float) -> int:
    """Gives the 8-bit code of a share from 0 to 1."""
    return int(255 * min(max(share, 0), 1) + 0.5)


class Gradient(NamedTuple):
    """This paint runs from one colour to another between two points."""

    start: Point
    end: Point
    colors: tuple[Rgba, Rgba]


Paint = Rgba | Gradient


def native_paint(paint: Paint, matrix: Affine = IDENTITY, **options: object) -> skia.Paint:
    """`matrix` moves a gradient. `options` are those of `skia.Paint`."""
    if not isinstance(paint, Gradient):
        return skia.Paint(Color=skia.Color(*paint), AntiAlias=True, **options)
    colors = [skia.Color(*color) for color in paint.colors]
    shader = skia.GradientShader.MakeLinear([paint.start, paint.end], colors, localMatrix=matrix.native)
    return skia.Paint(Shader=shader, AntiAlias=True, Dither=True, **options)


class Mark(ABC):
    """A mark is one thing that is painted. Subclasses are frozen dataclasses with all that decides their pixels."""

    is_worth_keeping: ClassVar[bool] = True
    """It is false for a mark that paints as quickly as its pixels could be copied."""
    has_paths: ClassVar[bool] = False
    """It is true for a mark that paints Skia's paths, whose edges lie on quarters of a pixel from top to bottom."""
    spill: ClassVar[int] = 1
    """It may touch so many pixels beyond its `bounds`."""

    @abstractmethod
    def bounds(self) -> Area:
        """Gives an area that holds all that it paints."""

    @abstractmethod
    def paint(self, canvas: skia.Canvas, matrix: Affine) -> None:
        """The canvas has been set to `matrix`, which takes the mark's own units to pixels."""


@dataclass(frozen=True)
class Shape(Mark):
    """This is a rectangle, whose corners may be round, or an ellipse. Its stroke is centred on its edge."""

    has_paths = True

    area: Area
    fill: Paint | None
    radius: float = 0.0
    stroke: Rgba | None = None
    stroke_width: float = 0.0
    is_ellipse: bool = False

    def bounds(self) -> Area:
        return self.area.padded(self.stroke_width / 2 if self.stroke else 0)

    @property
    def native(self) -> skia.RRect:
        if self.is_ellipse:
            return skia.RRect.MakeOval(self.area.native)
        radius = min(self.radius, min(self.area.size) / 2)
        return skia.RRect.MakeRectXY(self.area.native, radius, radius)

    def paint(self, canvas: skia.Canvas, matrix: Affine) -> None:
        if self.fill:
            canvas.drawRRect(self.native, native_paint(self.fill))
        if self.stroke and self.stroke_width:
            pen = native_paint(self.stroke, Style=skia.Paint.kStroke_Style, StrokeWidth=self.stroke_width)
            canvas.drawRRect(self.native, pen)

    def outline(self) -> Route:
        """Gives its edge, clockwise from the top."""
        half, turns = np.array(self.area.size) / 2, np.linspace(0, np.pi / 2, 33)
        radii = half if self.is_ellipse else min(self.radius, *half)
        corners = [
            (half - radii) * sign
            + radii * np.c_[np.sin(turns + quarter * np.pi / 2), -np.cos(turns + quarter * np.pi / 2)]
            for quarter, sign in enumerate(((1, -1), (1, 1), (-1, 1), (-1, -1)))
        ]
        return Route(np.concatenate([corners[3][-1:], *corners[:3], corners[3][:-1]]) + self.area.center, closed=True)


@dataclass(frozen=True)
class Stroke(Mark):
    """These are lines along routes, with round ends and joints."""

    has_paths = True

    routes: tuple[Route, ...]
    color: Paint
    width: float
    dashes: tuple[float, float, float] | None = None  # the length of a dash and of a gap, and the offset
    is_filled: bool = False  # what the routes enclose is painted too

    def bounds(self) -> Area:
        points = np.concatenate([route.points for route in self.routes])
        return Area(*points.min(axis=0).tolist(), *points.max(axis=0).tolist()).padded(self.width / 2)

    def paint(self, canvas: skia.Canvas, matrix: Affine) -> None:
        if self.width <= 0 and not self.is_filled:  # which Skia would take for a hairline
            return
        path = skia.Path()
        for route in self.routes:
            path.addPoly(list(map(tuple, route.points.tolist())), route.closed)
        style = skia.Paint.kStrokeAndFill_Style if self.is_filled else skia.Paint.kStroke_Style
        ends = {"StrokeCap": skia.Paint.kRound_Cap, "StrokeJoin": skia.Paint.kRound_Join}
        pen = native_paint(self.color, Style=style, StrokeWidth=self.width, **ends)
        if self.dashes:
            # The round ends are part of a dash's length.
            dash, gap, offset = self.dashes
            caps = min(self.width, dash)
            pen.setPathEffect(skia.DashPathEffect.Make([dash - caps, gap + caps], offset - caps / 2))
        canvas.drawPath(path, pen)


class PixelSource(Protocol):
    """This gives the pixels of a `Bitmap`. It is compared by identity, and one number always stands for one picture."""

    def image(self, number: int, pixels: Point) -> skia.Image:
        """Gives the picture at the resolution that best suits covering so many `pixels`."""


@dataclass(frozen=True)
class Bitmap(Mark):
    """This is an image, or one frame of a moving picture, stretched over an area."""

    is_worth_keeping = False

    source: PixelSource
    number: int
    area: Area

    def bounds(self) -> Area:
        return self.area

    def paint(self, canvas: skia.Canvas, matrix: Affine) -> None:
        (width, height), (a, b, c, d) = self.area.size, matrix[:4]
        image = self.source.image(self.number, (width * float(np.hypot(a, b)), height * float(np.hypot(c, d))))
        edges, constraint = skia.Paint(AntiAlias=True), skia.Canvas.kFast_SrcRectConstraint
        canvas.drawImageRect(image, skia.Rect(image.bounds()), self.area.native, BILINEAR, edges, constraint)


BILINEAR = skia.SamplingOptions(skia.FilterMode.kLinear)


def native_image(pixels: Pixels, *, opaque: bool) -> skia.Image:
    """Copies RGBA with straight alpha into the one layout that Skia is quick with."""
    (height, width, _), pixels = pixels.shape, np.ascontiguousarray(pixels)
    alpha = (skia.kOpaque_AlphaType,) * 2 if opaque else (skia.kUnpremul_AlphaType, skia.kPremul_AlphaType)
    (converted := skia.Bitmap()).allocPixels(skia.ImageInfo.Make(width, height, NATIVE, alpha[1]))
    skia.Image.fromarray(pixels, skia.kRGBA_8888_ColorType, alpha[0], copy=False).readPixels(converted.pixmap(), 0, 0)
    converted.setImmutable()  # so that the image takes over its pixels
    return skia.Image.MakeFromBitmap(converted)


class DropShadow(NamedTuple):
    """This is a group's shadow. Lengths are in the group's units."""

    sigma: float
    offset: Point
    color: Rgba
    caster: Node | None = None  # a simpler thing with the group's silhouette, which may stay still while that changes


class Filter(Protocol):
    """A filter makes another picture of a group's pixels, as an effect in an entrance does. It is a frozen value."""

    def bounds(self, box: Area, picture: Area) -> Area:
        """Gives the pixels that it paints, for a group that covers the pixels of `box`."""

    def apply(self, pixels: Pixels, box: Area, bounds: Area) -> Pixels:
        """Takes the pixels of `box` and gives those of `bounds`. Both are RGBA with straight alpha."""


class Group(NamedTuple):
    """A group paints its children in order. Its other keys apply to them as one, in the order written here."""

    children: tuple[Node, ...]
    matrix: Affine = IDENTITY
    clip: Shape | None = None  # this, the shadow and the blur are in the children's units
    shadow: DropShadow | None = None
    blur: float = 0.0  # the standard deviation
    filter: Filter | None = None
    opacity: float = 1.0
    owner: object = None  # the layer, caption or cue that it shows, for whatever looks into the tree


Node = Group | Mark


def bounds_of(node: Node, *, with_shadows: bool = False) -> Area:
    """Gives the area that a node paints, apart from what its blur and its filter add."""
    if isinstance(node, Mark):
        return node.bounds()
    area = Area.around(bounds_of(child, with_shadows=with_shadows) for child in node.children)
    area = area & node.clip.area if node.clip else area
    if with_shadows and node.shadow and not area.empty:
        area = Area.around([area, area.moved(*node.shadow.offset).padded(2.5 * node.shadow.sigma)])
    return area if area.empty else node.matrix.bounds(area)
