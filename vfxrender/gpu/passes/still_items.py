"""Keeps the pixels of the objects that stand still, so that only those which move are drawn again."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from itertools import takewhile

from vfxrender.caching import state_of
from vfxrender.gpu.draw.context import RasterUniforms
from vfxrender.gpu.gl.copying import copy_pixels
from vfxrender.gpu.gl.rect import EMPTY, Rect, Size
from vfxrender.gpu.gl.targets import RenderTarget
from vfxrender.gpu.passes.base import JITTERS
from vfxrender.gpu.records.draw_item import DrawItem
from vfxrender.gpu.records.frame_state import FrameState


class StillItems:
    """Follows one target of a scene without shadows, in which no object changes how another is shaded.

    Only the items that are drawn first are kept, since the order decides which of two equal depths shows.
    """

    def __init__(self, target: RenderTarget, new_target: Callable[[Size], RenderTarget]) -> None:
        """`new_target` makes another of the same formats."""
        self._target, self._new_target = target, new_target
        self._kept: dict[Hashable, RenderTarget] = {}  # for each jitter
        self._key: Hashable = None
        self._rect = EMPTY  # round the items that are kept
        self._latest: FrameState | None = None
        self._count = 0

    def among(self, state: FrameState) -> Sequence[DrawItem]:
        """Gives the first visible items, as far as they are the same as in the last state that it was asked about."""
        before, self._latest = self._latest, state
        if before is not state:
            earlier = before.visible if before and state_of(_setting(before)) == state_of(_setting(state)) else ()
            self._count = len(list(takewhile(bool, map(_is_unchanged, state.visible, earlier))))
        return state.visible[: self._count]

    def draw(
        self, items: Sequence[DrawItem], state: FrameState, raster: RasterUniforms, draw: Callable[[Rect], None]
    ) -> None:
        """Puts them in the target, which has been cleared. If they are new, `draw` draws them within a rectangle."""
        if (key := state_of((items, _setting(state)))) != self._key or len(self._kept) > JITTERS:
            rects = (state.view.rect_around(one.cloud.points, one.margin, self._target.size) for one in items)
            self._key, self._kept, self._rect = key, {}, Rect.around(rects)
        rect, size, jitter = self._rect, self._rect.viewport[2:], tuple(raster.jitter)
        if jitter in self._kept:
            copy_pixels(self._kept[jitter], Rect.whole(size), self._target, (rect.x0, rect.y0))
        elif not rect.empty:
            self._target.clear(rect)  # it may reach past what this frame cleared, and all of it is kept
            draw(rect)
            copy_pixels(self._target, rect, pixels := self._new_target(size), (0, 0))
            self._kept[jitter] = pixels


def _setting(state: FrameState) -> object:
    """The number of items counts, because it decides whether back faces are tested."""
    return state.surroundings, len(state.visible)


def _is_unchanged(item: DrawItem, before: DrawItem) -> bool:
    is_opaque = item.is_body and not any(batch.material.may_blend for batch in item.batches)
    return is_opaque and item.renderable is before.renderable and item.state == before.state
