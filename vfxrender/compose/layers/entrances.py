"""Works out how far an entrance or an exit has come, and shows those that need to know nothing of a content."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.compose.flat.marks import Group, Node, Paint, Shape, Stroke, bounds_of
from vfxrender.compose.flat.plane import Affine, Area
from vfxrender.geometry.routes import Route
from vfxrender.scene.keys.layers.clocks import NUDGE
from vfxrender.scene.keys.layers.entrances import Entrance
from vfxrender.scene.keys.layers.stays import Stay
from vfxrender.values.eases import ease

NOTHING_SHOWN = Group(())
_TRAVEL = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_RISE = 0.4, 10, 36  # as a share of the height, and the fewest and the most points
_BLUR = 0.25, 6, 20  # likewise
_SMALLEST = 0.85  # the scale from which `grow` starts
_TRACED, _FILLING = 0.7, 0.55  # the shares of `draw` at which the outline is complete, and the fill begins
TakeAway = Callable[[Node, float], Node]
"""Shows a transition at a progress."""


class Passing(NamedTuple):
    """This is an entrance or an exit that is under way."""

    entrance: Entrance
    is_exit: bool
    shares: tuple[float, ...]
    """For each unit, this is 0 while it is away and 1 once it is in place. An ease may overshoot."""
    take_away: TakeAway | None = None

    @property
    def is_contents_own(self) -> bool:
        """Tells whether only a content can show it."""
        return self.entrance.name in ("type", "draw")

    def of_one(self, share: float) -> Passing:
        """Gives it for a single thing that has come so far."""
        return self._replace(entrance=replace(self.entrance, by=None), shares=(share,))

    def apply(self, node: Node, index: int = 0) -> Node:
        """Gives a node as unit `index` shows now. For `type` and `draw` that is a fade."""
        share, name = self.shares[index], self.entrance.name
        if share == 1 or share <= 0 or (area := bounds_of(node)).empty:
            return node if share == 1 else NOTHING_SHOWN
        if self.take_away:
            return self.take_away(node, 1 - min(share, 1))
        group, away = Group((node,), opacity=min(share, 1)), 1 - share
        x, y = (along * (1 if self.is_exit else -1) for along in _TRAVEL.get(self.entrance.direction or "", (0, 0)))
        if name == "rise":
            distance = away * _by_height(area, *_RISE)
            return group._replace(matrix=Affine.moving(x * distance, y * distance))
        if name == "blur":
            return group._replace(blur=max(away, 0) * _by_height(area, *_BLUR))
        if name == "grow":
            scale = 1 - (1 - _SMALLEST) * away
            return group._replace(matrix=Affine.placing(area.center, area.center, (scale, scale)))
        if name == "wipe":
            return Group((node,), clip=Shape(_uncovered(bounds_of(node, with_shadows=True), x, y, away), None))
        return group


def _by_height(area: Area, share: float, least: float, most: float) -> float:
    return min(max(share * area.size[1], least), most)


def _uncovered(area: Area, x: float, y: float, away: float) -> Area:
    """Gives what is left of an area, on the side toward (x, y). Only the one edge cuts into it."""
    width, height = area.size
    slid = area.moved(x * away * width, y * away * height)
    left, top, right, bottom = slid.padded(width + height)
    return Area(
        slid.left if x > 0 else left,
        slid.top if y > 0 else top,
        slid.right if x < 0 else right,
        slid.bottom if y < 0 else bottom,
    )


def passing_at(
    stay: Stay,
    time: float,
    last: float,
    count: Callable[[Entrance], int],
    take_away: Callable[[Entrance], TakeAway | None],
) -> Passing | None:
    """Gives the entrance or exit that is under way. Times count from `start`, and `count` gives the units."""
    for entrance, is_exit in ((stay.exit, True), (stay.enter, False)):
        if entrance and (units := count(entrance)):
            elapsed = time - last + entrance.seconds(units) if is_exit else time
            if elapsed > NUDGE if is_exit else elapsed < entrance.seconds(units) - NUDGE:
                return Passing(
                    entrance, is_exit, shares_at(entrance, elapsed, units, is_exit=is_exit), take_away(entrance)
                )
    return None


def shares_at(entrance: Entrance, elapsed: float, units: int, *, is_exit: bool) -> tuple[float, ...]:
    """Gives `Passing.shares` at `elapsed` seconds from its start."""
    since = elapsed + 1e-9 - entrance.stagger * np.arange(units)
    linear = np.clip(since / entrance.duration, 0, 1) if entrance.duration else (since >= 0) * 1.0
    linear[linear < 1e-6] = 0
    if curve := entrance.ease or (entrance.transition and entrance.transition.ease):
        done = ease(curve, linear)
    elif entrance.name in ("", "type"):  # an effect directs its own motion
        done = linear
    elif entrance.name == "draw":
        done = linear * linear * (3 - 2 * linear)
    else:  # an exit is its entrance backward, so it too is slowest where the layer is whole
        done = 1 - _settling(1 - linear) if is_exit else _settling(linear)
    shares = (1 - done if is_exit else done).tolist()
    return tuple(shares[::-1] if is_exit and entrance.name in ("type", "draw") else shares)


def _settling(x: Floats) -> Floats:
    """This ease out starts from rest, so that its first frame is no jump."""
    return 1 - (1 - x) ** 4 * (1 + 4 * x)


def traced(routes: Sequence[Route], share: float) -> tuple[Route, ...]:
    """Gives the first `share` of each route, by length."""
    return tuple(route.between(0, share * route.length) for route in routes) if share > 0 else ()


def drawing_shares(share: float) -> tuple[float, float]:
    """Gives how much of an outline `draw` has traced, and the opacity of the fill."""
    return min(share / _TRACED, 1), max((share - _FILLING) / (1 - _FILLING), 0)


def drawn_on(whole: Node, outlines: Sequence[Route], color: Paint, width: float, share: float, *, stays: bool) -> Node:
    """Shows `draw`: the outlines are traced, and then the `whole` fades in. Unless the stroke `stays`, it fades out."""
    if share >= 1 or share <= 0:
        return whole if share >= 1 else NOTHING_SHOWN
    outlined, filled = drawing_shares(share)
    pen = Stroke(traced(outlines, outlined), color, width) if outlines else NOTHING_SHOWN
    fading = 1 if stays else min(8 * share, (1 - share) / (1 - _TRACED), 1)
    return Group((Group((whole,), opacity=filled), Group((pen,), opacity=fading)))
