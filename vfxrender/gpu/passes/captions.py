"""The captions that show at one time, as one texture to lay over the picture."""

from __future__ import annotations

from collections import Counter

import numpy as np

from vfxrender.assets.text.labels import Label, label
from vfxrender.color import srgb_from_linear
from vfxrender.gpu.cache import Cache
from vfxrender.gpu.gl.rect import Rect
from vfxrender.gpu.gl.textures import ImageTexture
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.passes.base import Damage, Pass, PassContext, PassSetup
from vfxrender.gpu.passes.resources import Captions
from vfxrender.gpu.records.frame_state import FrameState
from vfxrender.scene.frame import Frame
from vfxrender.scene.picture import Caption

_MARGIN = 0.05  # of the picture's shorter side


class CaptionsPass(Pass):
    """Lays the captions out on the CPU. It comes first, because compositing may be the pass that lays them on."""

    writes = (Captions,)
    per_sample = False

    @classmethod
    def is_needed(cls, setup: PassSetup) -> bool:
        return bool(setup.scene.captions)

    def __init__(self, setup: PassSetup) -> None:
        super().__init__(setup)
        self.defines = {"CAPTIONS": 1}
        self._captions, self._margin = setup.scene.captions, round(_MARGIN * min(setup.size))
        self._labels: dict[int, Label] = {}  # of those that show
        self._layer = Cache[Captions]()

    def damage(self, state: FrameState) -> Damage:
        return Damage(self._at(state.frame).caption_rect)

    def run(self, context: PassContext) -> tuple[UniformBlock, ...]:
        return (self._at(context.state.frame),)

    def _at(self, frame: Frame) -> Captions:
        shown = {index: _colors(one, frame) for index, one in enumerate(self._captions) if _opacity(one, frame) > 0}
        return self._layer.get(self._draw, shown)

    def _draw(self, shown: dict[int, list[list[float]]]) -> Captions:
        """`shown` has the colours of the captions that show, by their index. Rows count from the top in here."""
        size = self.setup.size
        self._labels = {index: self._labels.get(index) or self._label(self._captions[index]) for index in shown}
        places = self._places()
        whole = Rect.around(places.values())
        layer = np.zeros((max(whole.y1 - whole.y0, 1), max(whole.x1 - whole.x0, 1), 4), "f4")
        for index, place in places.items():
            part = layer[place.y0 - whole.y0 : place.y1 - whole.y0, place.x0 - whole.x0 : place.x1 - whole.x0]
            ink, plate = self._labels[index]
            for cover, (*color, opacity) in zip((plate, ink), shown[index], strict=True):
                alpha = cover[..., None] * opacity
                part[:] = np.array([*color, 1], "f4") * alpha + part * (1 - alpha)
        rect = whole.padded(0, size)
        _, _, columns, rows = rect.viewport
        layer = layer[rect.y0 - whole.y0 :, rect.x0 - whole.x0 :][: max(rows, 1), : max(columns, 1)]
        codes = np.rint(255 * layer[::-1]).astype(np.uint8, order="C")
        return Captions(
            ImageTexture(self.setup.device.ctx.texture(codes.shape[1::-1], 4, codes)), rect.flipped(size[1])
        )

    def _label(self, caption: Caption) -> Label:
        width, height = self.setup.size
        return label(caption.text, caption.font, caption.size * height, width - 2 * self._margin, caption.position)

    def _places(self) -> dict[int, Rect]:
        """Captions that share a position are stacked away from the picture's edge."""
        (width, height), margin = self.setup.size, self._margin
        places, stacked = {}, Counter[str]()
        for index, (_, plate) in self._labels.items():
            rows, columns, position = *plate.shape, self._captions[index].position
            x = (
                margin
                if "left" in position
                else width - margin - columns
                if "right" in position
                else (width - columns) // 2
            )
            y = margin if "top" in position else (height - rows) // 2
            y = height - margin - rows - stacked[position] if "bottom" in position else y + stacked[position]
            stacked[position] += rows + margin // 4
            places[index] = Rect(x, y, x + columns, y + rows)
        return places


def _opacity(caption: Caption, frame: Frame) -> float:
    """A caption does not fade at the ends of the clip, where there is nothing to fade from."""
    start, end = frame.timeline.key_times(np.array([caption.start, caption.end])).tolist()
    last = caption.end >= frame.timeline.duration
    if frame.clock < start - 1e-9 or (frame.clock >= end - 1e-9 and not last):
        return 0.0
    fade = min(caption.fade, (end - start) / 2)
    if not fade:
        return 1.0
    # The first frame already shows a little, as the last one still does.
    since = frame.clock - start + frame.timeline.time_of(1)
    return min(1.0, since / fade if start else 1.0, 1.0 if last else (end - frame.clock) / fade)


def _colors(caption: Caption, frame: Frame) -> list[list[float]]:
    """Gives the colours of the plate and of the text, in sRGB with their opacities."""
    opacity = _opacity(caption, frame)
    plate = [*srgb_from_linear(frame.value(caption.background)), opacity * frame.number(caption.background_opacity)]
    return [plate, [*srgb_from_linear(frame.value(caption.color)), opacity]]
