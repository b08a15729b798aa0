"""Moves a cursor from click to click as a hand would: on a slight arc, quickly at first, and slowly onto its target."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from vfxrender.compose.flat.marks import Group, Node, Shape, Stroke, code, rgba
from vfxrender.compose.flat.plane import Affine, Area, Point
from vfxrender.compose.layers.steps.motion import NUDGE, progress, settling
from vfxrender.compose.layers.steps.scenery import WHITE, Scenery
from vfxrender.geometry.routes import Route
from vfxrender.scene.keys.layers.steps import Step

# The pointer's tip is at (0, 0).
_CORNERS = (1, 2), (1, 49), (12.5, 38.5), (20, 56), (27.5, 52.8), (20, 35.6), (34.6, 35.6)
_POINTER = (Route(np.array(_CORNERS), closed=True),)
_BLACK = rgba("#0c0d10")
_FIRST_REACH = 330  # the distance from which it comes to its first click
_BOW = 0.1  # of the distance
_RING = 58
# In seconds.
_LONGEST_GLIDE, _DWELL, _PRESS, _RIPPLE, _FADE, _LINGER = 1.0, 0.15, 0.26, 0.6, 0.25, 1.0
_LONGEST_WAIT = 4.0  # between two clicks, for the cursor to stay in sight


def cursor_nodes(clicks: Sequence[Step], scenery: Scenery) -> Iterator[Node]:
    """Gives the rings, and the cursor over them."""
    time = scenery.time
    done = [step for step in clicks if step.at <= time + NUDGE]
    yield from (_ring(step, scenery) for step in done if time < step.at + _RIPPLE)
    last, following = done[-1] if done else None, clicks[len(done)] if len(done) < len(clicks) else None
    stays = bool(last and following and following.at - last.at <= _LONGEST_WAIT)
    if last and not stays and time < last.at + _LINGER + _FADE:
        yield _pointer(_point(last, scenery), last, 1 - progress(time, last.at + _LINGER, _FADE), scenery)
    elif following and (stays or time > following.at - _LONGEST_GLIDE - _FADE):
        yield _approaching(last if stays else None, following, scenery)


def _approaching(last: Step | None, step: Step, scenery: Scenery) -> Node:
    """The way is laid out as the screen shows it at the click, and keeps to the source while that is zoomed."""
    time, end = scenery.time, np.array(_point(step, scenery, step.at))
    start = np.array(_point(last, scenery, step.at)) if last else _entry(end, scenery)
    distance = float(np.linalg.norm(end - start))
    seconds = min(0.35 + 0.2 * math.log2(1 + distance / (100 * scenery.unit)), _LONGEST_GLIDE)  # by Fitts's law
    available = step.at - last.at if last else step.at
    seconds = min(seconds, available - min(_DWELL, available / 3) * bool(last))
    share = settling(progress(time, step.at - seconds, seconds))
    x, y = end - start
    bow = np.array([y, -x]) * math.copysign(_BOW, x) * math.sin(math.pi * share)  # upward, as a wrist turns
    since = scenery.from_source(time) @ scenery.from_source(step.at).inverse
    if last:  # its subjects may scroll
        start, end = (np.array(since.inverse(*_point(one, scenery))) for one in (last, step))
    shown = 1 if last else progress(time, step.at - seconds - _FADE / 2, _FADE)
    return _pointer(since(*(start + (end - start) * share + bow).tolist()), last, shown, scenery)


def _entry(target: np.ndarray, scenery: Scenery) -> np.ndarray:
    """It comes from the side of the screen's middle, and from below."""
    way = np.array(scenery.screen.center) + (0.1, 0.3) * np.array(scenery.screen.size) - target
    way = way if np.linalg.norm(way) > 0.1 * min(scenery.screen.size) else np.array([1.0, -0.5])
    return target + way / np.linalg.norm(way) * min(_FIRST_REACH * scenery.unit, 0.5 * min(scenery.screen.size))


def _point(step: Step, scenery: Scenery, time: float | None = None) -> Point:
    assert step.click is not None
    return scenery.area(step.click, step, time).center


def _pointer(at: Point, last: Step | None, opacity: float, scenery: Scenery) -> Node:
    pressed = math.sin(math.pi * progress(scenery.time, last.at, _PRESS) ** 0.6) if last else 0
    parts = Stroke(_POINTER, WHITE, 7, is_filled=True), Stroke(_POINTER, _BLACK, 1, is_filled=True)
    pointer = Group(parts, Affine.moving(*at, scenery.unit * (1 - 0.18 * round(pressed, 6))))
    return Group((pointer,), shadow=scenery.shadow(4), opacity=opacity)


def _ring(step: Step, scenery: Scenery) -> Node:
    share, (x, y), color = progress(scenery.time, step.at, _RIPPLE), _point(step, scenery), scenery.color(step)
    area = Area(x, y, x, y).padded(_RING * scenery.unit * (1 - 0.85 * (1 - share) ** 3))
    width = (5 - 2 * share) * scenery.unit
    ring = Shape(area, (*color[:3], code(0.25)), 0, color, width, is_ellipse=True)
    edge = Shape(area.padded(0.7 * width), None, 0, WHITE, 0.4 * width, is_ellipse=True)
    return Group((ring, edge), opacity=1 - share**2)
