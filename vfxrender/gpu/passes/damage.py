"""Works out, from what the passes say of a frame, which of its pixels have to be drawn."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from vfxrender.caching import may_reuse, state_of
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.gl.targets import RenderTarget
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.passes.base import Damage


class FrameDamage:
    """This gathers the `Damage` of all the passes of one frame, in their order."""

    def __init__(self, size: Size, damages: Sequence[Damage]) -> None:
        self._size, self._damages = size, damages
        self._elsewhere = state_of([damage.elsewhere for damage in damages])
        self._insides = [() if damage.area.empty else damage.inside for damage in damages]

    def equals(self, last: FrameDamage) -> bool:
        """Tells whether this frame is certain to have the same pixels as the `last`."""
        if self._elsewhere != last._elsewhere or not may_reuse():
            return False
        for now, before in zip(self._insides, last._insides, strict=True):
            if now is None or before is None or len(now) != len(before):
                return False
            # States are worked out one at a time, since in most frames one of the first has changed.
            if any(state_of(one) != state_of(other) for one, other in zip(now, before, strict=True)):
                return False
        return True

    def dirty_after(self, last: FrameDamage, measured: Mapping[int, Tiles]) -> Tiles:
        """Gives the tiles that can differ from those of the `last` frame.

        `measured` has what some passes found to differ, by their place in the order.
        """
        if self._elsewhere != last._elsewhere or not may_reuse():
            return Tiles.whole(self._size)
        dirty = Tiles.of(self._size)
        for index, (now, before) in enumerate(zip(self._damages, last._damages, strict=True)):
            for area in [measured[index]] if index in measured else [now.area, before.area]:
                dirty = dirty if area.empty else dirty | area
            dirty = dirty.padded(max(now.spread, before.spread))
        return dirty


class TargetComparer:
    """Finds where a small 8-bit RGBA target, which is stretched over a picture of `size`, has changed."""

    def __init__(self, target: RenderTarget, size: Size) -> None:
        self._target, self._size = target, size
        self._conditions: Hashable = None
        self._texels: NDArray[np.uint32] | None = None

    def changed_tiles(self, *conditions: object) -> Tiles | None:
        """Gives the tiles that read a texel which differs since the last call, or None if `conditions` differ too."""
        before, self._texels, state = self._texels, None, state_of(conditions)
        if self._conditions not in (None, state):
            self._conditions = state
            return None  # they will most likely go on changing, so the texels are not worth reading
        self._conditions = state
        self._texels = np.frombuffer(self._target.texture.read(), np.uint32).reshape(self._target.size[::-1])
        return None if before is None else Tiles.of_texels(self._size, self._texels != before)
