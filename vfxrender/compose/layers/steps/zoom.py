"""Works out which part of a source is in view. A view has the screen's shape, and never leaves the source."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from vfxrender.compose.flat.plane import Area
from vfxrender.compose.layers.steps.motion import between, progress, settling
from vfxrender.scene.keys.layers.steps import Step

_FILLED = 0.8  # the share of the view that a region spans
_CLOSEST = 1000  # times
_BACKING_OFF = 0.6  # how far a long pan widens toward a view of both its ends


def view_at(
    time: float, zooms: Sequence[Step], region: Callable[[Step], Area | None], rest: Area, source: Area
) -> Area:
    """`region` gives what a step zooms to, or None for the view at `rest`.

    A move that is interrupted goes on underneath the next, which eases away from it. So the speed never jumps.
    """
    moves: list[tuple[Area, float]] = []
    for step in reversed(zooms):
        if share := progress(time, step.at, step.duration):
            subject = region(step)
            moves.append((_framing(subject, _FILLED, rest, source) if subject else rest, settling(share)))
        if share == 1:
            break
    view = rest
    for target, share in reversed(moves):
        view = target if share == 1 else _on_the_way(view, target, share, rest, source)
    return view


def _framing(region: Area, filled: float, rest: Area, source: Area) -> Area:
    (width, height), (x, y) = rest.size, region.center
    share = min(max(region.size[0] / width / filled, region.size[1] / height / filled, 1 / _CLOSEST), 1)
    left = max(min(x - share * width / 2, source.right - share * width), source.left)
    top = max(min(y - share * height / 2, source.bottom - share * height), source.top)
    return Area.of((share * width, share * height), (left, top))


def _on_the_way(start: Area, end: Area, share: float, rest: Area, source: Area) -> Area:
    """The scale changes by equal ratios, about the one point that both views show in the same place."""
    ratio = end.size[0] / start.size[0]
    view = between(start, end, (ratio**share - 1) / (ratio - 1) if abs(ratio - 1) > 1e-6 else share)
    both = _framing(Area.around([start, end]), 1, rest, source)
    apart = 1 - max(start.size[0], end.size[0]) / both.size[0]
    return between(view, both, _BACKING_OFF * apart * 4 * share * (1 - share))
