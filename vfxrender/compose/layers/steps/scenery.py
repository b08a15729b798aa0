"""Defines what the marks of steps know of their screen. Marks are laid out in the layer's box, in points."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from vfxrender.compose.flat.marks import DropShadow, Rgba, rgba
from vfxrender.compose.flat.plane import Affine, Area
from vfxrender.scene.keys.layers.steps import Step
from vfxrender.scene.keys.layers.subjects import Subject
from vfxrender.values.instant import Instant

ACCENT, WHITE = rgba("#4f6bff"), rgba("#ffffff")


class Dimming(NamedTuple):
    """This is what a highlight does to the rest of the source."""

    color: Rgba
    way: Literal["over", "atop", "erase"]  # it lies over all of it, or over what is not clear, or fades it away


class Scenery(NamedTuple):
    """This is a screen at one instant."""

    instant: Instant
    screen: Area
    unit: float  # the points to one of a mark's own lengths; it is less than 1 on a small screen
    dimming: Dimming
    from_source: Callable[[float], Affine]  # at a time, with the zoom of that time
    locate: Callable[[Subject, Step, float], Area]  # in the source, at a time

    @property
    def time(self) -> float:
        return self.instant.time

    def area(self, subject: Subject, step: Step, time: float | None = None) -> Area:
        """Gives where a subject shows, now or at another time."""
        time = self.time if time is None else time
        return self.from_source(time).bounds(self.locate(subject, step, time))

    def color(self, step: Step) -> Rgba:
        return rgba(self.instant.value(step.color)) if step.color else ACCENT

    def shadow(self, height: float) -> DropShadow:
        """Gives the shadow of a mark that floats so high."""
        return DropShadow(height * self.unit, (0, 0.6 * height * self.unit), (0, 0, 0, 85))
