"""Takes a layer away as a shot would be: by an effect on a card, or by a transition file toward an empty picture."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Pixels
from vfxrender.caching import Cache
from vfxrender.compose.effect_cards import EffectCard, fades
from vfxrender.compose.flat.marks import Group, Node
from vfxrender.compose.flat.plane import Area
from vfxrender.compose.shader_transitions import ShaderPainter
from vfxrender.gpu.frames import DeviceSource, pixels_of
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.gl.targets import RenderTarget, color_target
from vfxrender.scene.clips.transitions import EffectTransition, Transition

_REACH = 1.5  # how far beyond a card an effect has room, in lengths of its longer side
_STEPS = 1001
_SIZES = 16  # that are kept ready, for the letters of a text that leave one by one


class LayerTransition:
    """Shows one entrance or exit of a layer, at whatever size its units have."""

    def __init__(self, clip: DeviceSource, transition: Transition) -> None:
        self._clip, self._transition, self.how = clip, transition, transition.how
        self._cards = Cache[EffectCard](_SIZES)
        self._shaders = Cache[tuple[ShaderPainter, RenderTarget, RenderTarget]](_SIZES)

    def __call__(self, node: Node, progress: float) -> Node:
        taken = Group((node,), filter=_Taken(self, progress))
        if not isinstance(self.how, EffectTransition):
            return taken
        begun, left = fades(self.how, progress)
        return Group((taken._replace(opacity=min(2 * begun, 1) * left), Group((node,), opacity=min(2 - 2 * begun, 1))))

    def draw(self, pixels: Pixels, view: Size, progress: float) -> Pixels:
        size = pixels.shape[1], pixels.shape[0]
        if isinstance(self.how, EffectTransition):
            return pixels_of(self._cards.get(self._card, size, view).draw(pixels, progress))
        painter, outgoing, empty = self._shaders.get(self._shader, size)
        outgoing.texture.write(np.ascontiguousarray(pixels[::-1]))
        return pixels_of(painter.mix(outgoing, empty, progress, progress * (_STEPS - 1)))

    def _card(self, size: Size, view: Size) -> EffectCard:
        assert isinstance(self.how, EffectTransition)
        return EffectCard(self._clip, self.how, size, view, _STEPS / self._transition.duration, has_alpha=True)

    def _shader(self, size: Size) -> tuple[ShaderPainter, RenderTarget, RenderTarget]:
        device = self._clip.device
        (empty := color_target(device, size)).clear()
        painter = ShaderPainter(device, self._transition, _STEPS, size, has_alpha=True)
        return painter, color_target(device, size), empty


@dataclass(frozen=True)
class _Taken:
    """This `Filter` is a transition at one progress."""

    transition: LayerTransition
    progress: float

    def bounds(self, box: Area, picture: Area) -> Area:
        """A card stays in the middle of its view, so that it is seen head on."""
        if not isinstance(self.transition.how, EffectTransition):
            return box
        free = [max(box[axis] - picture[axis], picture[axis + 2] - box[axis + 2]) for axis in (0, 1)]
        most = [(limits.PICTURE_SIDE - side) // 2 for side in box.size]
        x, y = (max(math.ceil(min(*room, _REACH * max(box.size))), 0) for room in zip(free, most, strict=True))
        return Area(box.left - x, box.top - y, box.right + x, box.bottom + y)

    def apply(self, pixels: Pixels, box: Area, bounds: Area) -> Pixels:
        return self.transition.draw(pixels, (int(bounds.size[0]), int(bounds.size[1])), self.progress)
