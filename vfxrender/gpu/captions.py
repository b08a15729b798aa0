"""The captions that show at one time, as one texture to lay over the picture."""

from __future__ import annotations

import numpy as np

from vfxrender.assets.text.labels import Label, label
from vfxrender.color import srgb_from_linear
from vfxrender.gpu.device import Device
from vfxrender.gpu.program import Uniforms
from vfxrender.gpu.targets import NOTHING, Size, Window
from vfxrender.scene.frame import Frame
from vfxrender.scene.picture import Caption

_MARGIN = 0.05  # of the picture's height


class Captions:
    def __init__(self, device: Device, captions: tuple[Caption, ...], size: Size) -> None:
        self.ctx, self.captions, self.size = device.ctx, captions, size
        self.margin = round(_MARGIN * min(size))
        self._labels: dict[Caption, Label] = {}
        self._last: tuple[object, Window, Uniforms] = (None, NOTHING, {})

    def at(self, frame: Frame) -> tuple[Window, Uniforms]:
        """The window has its rows from the top."""
        shown = {caption: _colors(caption, frame) for caption in self.captions if _opacity(caption, frame) > 0}
        if shown != self._last[0] and self.captions:
            self._last = shown, *self._drawn(shown)
        return self._last[1:]

    def _drawn(self, shown: dict[Caption, list[list[float]]]) -> tuple[Window, Uniforms]:
        width, height = self.size
        self._labels = {
            caption: self._labels.get(caption)
            or label(caption.text, caption.font, caption.size * height, width - 2 * self.margin, caption.position)
            for caption in shown
        }
        places, stacked = {}, {caption.position: 0 for caption in shown}
        for caption, (_, plate) in self._labels.items():
            rows, columns, position = *plate.shape, caption.position
            x = (
                self.margin
                if "left" in position
                else width - self.margin - columns
                if "right" in position
                else (width - columns) // 2
            )
            y = self.margin if "top" in position else (height - rows) // 2
            y = height - self.margin - rows - stacked[position] if "bottom" in position else y + stacked[position]
            stacked[position] += rows + self.margin // 4
            places[caption] = Window(x, y, x + columns, y + rows)
        whole = Window.around(places.values())
        layer = np.zeros((max(whole.y1 - whole.y0, 1), max(whole.x1 - whole.x0, 1), 4), "f4")
        for caption, place in places.items():
            part = layer[place.y0 - whole.y0 : place.y1 - whole.y0, place.x0 - whole.x0 : place.x1 - whole.x0]
            ink, plate = self._labels[caption]
            for cover, (*color, opacity) in zip((plate, ink), shown[caption], strict=True):
                alpha = cover[..., None] * opacity
                part[:] = np.array([*color, 1], "f4") * alpha + part * (1 - alpha)
        window = whole.scaled(1, 1, self.size)
        layer = layer[window.y0 - whole.y0 :, window.x0 - whole.x0 :][
            : max(window.viewport[3], 1), : max(window.viewport[2], 1)
        ]
        texture = self.ctx.texture(layer.shape[1::-1], 4, np.rint(255 * layer).astype(np.uint8, order="C"))
        return window, {"captions": texture, "caption_window": window}


def _opacity(caption: Caption, frame: Frame) -> float:
    """It does not fade at the ends of the clip, where there is nothing to fade from."""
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
    """Of the label and of the text, in sRGB with their opacities."""
    opacity = _opacity(caption, frame)
    plate = [*srgb_from_linear(frame.value(caption.background)), opacity * frame.number(caption.background_opacity)]
    return [plate, [*srgb_from_linear(frame.value(caption.color)), opacity]]
