"""Works out, from what the passes say of a frame, which of its pixels have to be drawn."""

from __future__ import annotations

from collections.abc import Sequence

from vfxrender.gpu.cache import state_of
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.passes.base import Damage


class FrameDamage:
    """This gathers the `Damage` of all the passes of one frame, in their order."""

    def __init__(self, size: Size, damages: Sequence[Damage]) -> None:
        self._touched, self._elsewhere = Tiles.of(size), state_of([damage.elsewhere for damage in damages])
        for damage in damages:
            self._touched = (self._touched if damage.area.empty else self._touched | damage.area).padded(damage.spread)
        self._insides = [() if damage.area.empty else damage.inside for damage in damages]

    def equals(self, last: FrameDamage) -> bool:
        """Tells whether this frame is certain to have the same pixels as the `last`."""
        if self._elsewhere != last._elsewhere:
            return False
        for now, before in zip(self._insides, last._insides, strict=True):
            if now is None or before is None or len(now) != len(before):
                return False
            # States are worked out one at a time, since in most frames one of the first has changed.
            if any(state_of(one) != state_of(other) for one, other in zip(now, before, strict=True)):
                return False
        return True

    def dirty_after(self, last: FrameDamage) -> Tiles:
        """Gives the tiles that can differ from those of the `last` frame."""
        return self._touched | last._touched if self._elsewhere == last._elsewhere else Tiles.whole(self._touched.size)
