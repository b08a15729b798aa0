"""Draws the frames round a screen: a window, a browser and a phone. Lengths are in the units of the screen."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from vfxrender.assets.frames import BUTTONS, THEMES, title_glyphs
from vfxrender.compose.flat.glyphs import Glyphs
from vfxrender.compose.flat.marks import Node, Shape, Stroke, rgba
from vfxrender.compose.flat.plane import Area, Point
from vfxrender.geometry.routes import Route

_BEZEL = 0.036  # of a phone's shorter side


class Chrome(NamedTuple):
    """This says what frame a screen has."""

    frame: str
    title: str | None
    theme: str
    bar: float  # the height of a window's title bar, which sets the size of everything in it

    def insets(self, screen: Point) -> Area:
        """Gives how far the frame reaches beyond each side of the screen."""
        if self.frame == "phone":
            return Area(*[_BEZEL * min(screen)] * 4)
        return Area(0, {"none": 0, "window": self.bar, "browser": 1.25 * self.bar}[self.frame], 0, 0)

    def radius(self, screen: Point) -> float:
        """Gives the usual radius of its outer corners."""
        return {"none": 0, "phone": 0.16 * min(screen)}.get(self.frame, 0.32 * self.bar)

    def under(self, whole: Area, screen: Area, radius: float) -> tuple[Node, ...]:
        if self.frame == "phone":
            rim = 0.3 * screen.left
            return Shape(whole, rgba("#4b4f59"), radius), Shape(
                whole.padded(-rim), rgba("#08080a"), max(radius - rim, 0)
            )
        return ()

    def paper(self, screen: Area, radius: float) -> tuple[Node, ...]:
        """Gives the blank screen, for a picture that does not cover it."""
        return () if self.frame == "none" else (Shape(screen, rgba(THEMES[self.theme].paper), radius),)

    def over(self, whole: Area, screen: Area, radius: float) -> tuple[Node, ...]:
        if self.frame in ("none", "phone"):
            return ()
        bar, line = whole._replace(bottom=screen.top), 0.028 * self.bar
        hairline = rgba("#000000" if self.theme == "light" else "#ffffff", 0.16)
        edge = Shape(whole.padded(-line / 2), None, max(radius - line / 2, 0), hairline, line)
        return Shape(bar, rgba(THEMES[self.theme].bar)), *self._controls(bar), edge

    def _controls(self, bar: Area) -> list[Node]:
        unit, (middle, y), width = self.bar, bar.center, bar.size[0]
        theme = THEMES[self.theme]
        nodes: list[Node] = [
            Shape(Area(x, y, x, y).padded(0.16 * unit), color, is_ellipse=True)
            for x, color in zip((0.58 * unit, 1.1 * unit, 1.62 * unit), map(rgba, BUTTONS), strict=True)
        ]
        free = Area(2.2 * unit, y, width - 2.2 * unit, y)
        if self.frame == "browser":
            is_wide = width > 14 * unit
            half = 0.22 * width
            field = Area(middle - half, y, middle + half, y) if is_wide else free._replace(right=width - 0.4 * unit)
            nodes.append(
                Shape(field._replace(top=y - 0.38 * unit, bottom=y + 0.38 * unit), rgba(theme.field), 0.22 * unit)
            )
            for tip, tail, color in ((2.55, 2.71, rgba(theme.text)), (3.5, 3.34, rgba(theme.faint))) if is_wide else ():
                arrow = Route(np.array([[tail, -0.16], [tip, 0], [tail, 0.16]]) * unit + (0, y))
                nodes.append(Stroke((arrow,), color, 0.05 * unit))
            free = field.padded(-0.25 * unit)
        if self.title:
            nodes.append(
                Glyphs(title_glyphs(self.title, 0.37 * unit, free.center, free.size[0]), 0.37 * unit, rgba(theme.text))
            )
        return nodes


def bar_height(screen: Point) -> float:
    """Gives the height of the title bar that suits a screenshot."""
    width, height = screen
    return min(0.034 * width, 0.075 * height) if width > 1.5 * height else min(0.051 * height, 0.09 * width)
