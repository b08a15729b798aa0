"""Draws captions and their leader lines into one layer. Only the rasterising of glyphs is left to the CPU."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from vfxrender.analysis.caption_layout import corners, fitted_plates
from vfxrender.arrays import Floats
from vfxrender.assets.text.plates import Plate
from vfxrender.caching import Cache
from vfxrender.color import srgb_from_linear
from vfxrender.geometry.callouts import elbow
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.rect import Rect, Size
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.state import ERASE, OVER
from vfxrender.gpu.gl.targets import color_target
from vfxrender.gpu.gl.textures import ImageTexture
from vfxrender.gpu.passes.resources import Captions
from vfxrender.scene.keys.captions import Caption
from vfxrender.values.instant import Instant

_SUBPIXELS = 4  # a moving caption is rasterised again at this many offsets a pixel, so that it glides and stays sharp
_LUMA = np.array([0.2126, 0.7152, 0.0722])
# In ems of the caption's type.
_CORNER, _LINE, _DOT, _CASING = 0.42, 0.06, 0.15, 0.04


class _Stroke(IntEnum):
    """This is what one draw of leader.frag adds."""

    GAP = 0
    LINE = 1
    DOT = 2


class Pointing(NamedTuple):
    """This is what the scene decides about a label. Points are in pixels from the top left."""

    tip: Floats
    center: Floats | None = None  # None if the label has `at`
    is_still: bool = True


class _Plate(NamedTuple):
    """This is one caption as it is drawn, in OpenGL's pixels and sRGB colours."""

    number: int
    text: str
    low: Floats
    extent: Floats
    plate_color: Floats
    text_color: Floats
    tip: Floats | None


class CaptionLayer:
    """Draws the captions of one clip at one size."""

    def __init__(self, device: Device, captions: Sequence[Caption], size: Size) -> None:
        self._device, self._captions, self._size = device, captions, size
        self.labels = fitted_plates(captions, size)
        self._target = color_target(device, size, smooth=False)
        self._shader = ScreenShader(device, "compose/caption.frag")
        self._leader = ScreenShader(device, "compose/leader.frag") if any(one.points_at for one in captions) else None
        self._no_emoji = ImageTexture(device.ctx.texture((1, 1), 4, bytes(4)))
        self._rasters: dict[int, Cache[tuple[ImageTexture, ImageTexture]]] = {}  # of the captions that show
        self._layer = Cache[Captions]()
        self.shown: tuple[list[_Plate], Floats | None] = [], None
        """This is all that decides the layer that `at` last gave."""

    def at(
        self, frame: Instant, pointing: Mapping[int, Pointing] | None = None, backdrop: Floats | None = None
    ) -> Captions:
        """Gives the layer at one time.

        `pointing` has an entry for each label that may show, by its index among the captions.
        `backdrop` is the linear colour that their leaders must stand out from, if it is known.
        """
        shown = {index: share for index, one in enumerate(self._captions) if (share := one.opacity_at(frame)) > 0}
        pointing = pointing or {}
        shown = {
            index: share for index, share in shown.items() if index in pointing or not self._captions[index].points_at
        }
        texts = {index: self._captions[index].text_at(frame) for index in shown}
        extents = {index: self._label(index, text).extent() for index, text in texts.items()}
        places, plates = corners(self._captions, extents, frame, self._size), []
        for index, opacity in shown.items():
            caption, extent, link = self._captions[index], np.array(extents[index]), pointing.get(index)
            if link and link.center is not None:
                places[index] = np.round(link.center - extent / 2, 0 if link.is_still else 3)
            left, top = np.round(places[index] * _SUBPIXELS) / _SUBPIXELS
            low = np.array([left, self._size[1] - top - extent[1]])
            backing = opacity * frame.number(caption.background_opacity)
            plate_color = np.r_[srgb_from_linear(frame.value(caption.background)), backing]
            text_color = np.r_[srgb_from_linear(frame.value(caption.color)), opacity]
            tip = np.array([link.tip[0], self._size[1] - link.tip[1]]) if link else None
            plates.append(_Plate(index, texts[index], low, extent, plate_color, text_color, tip))
        self.shown = plates, backdrop if pointing else None
        return self._layer.get(self._draw, *self.shown)

    def _label(self, index: int, text: str) -> Plate:
        return self.labels[index]._replace(text=self._captions[index].setting(None).of(text))

    def _draw(self, plates: list[_Plate], backdrop: Floats | None) -> Captions:
        self._rasters = {plate.number: self._rasters.get(plate.number) or Cache() for plate in plates}
        leaders = [plate for plate in plates if plate.tip is not None]
        whole = Rect.around([*map(self._rect_of, plates), *map(self._rect_of_leader, leaders)])
        if not whole.empty:
            self._target.clear(whole)
        for plate in leaders:
            if plate is not leaders[0]:
                self._draw_leader(plate, backdrop, _Stroke.GAP)
            self._draw_leader(plate, backdrop, _Stroke.LINE)
        for plate in leaders:
            self._draw_leader(plate, backdrop, _Stroke.DOT)
        for plate in plates:
            corner = np.floor(plate.low)
            ink, emoji = self._rasters[plate.number].get(self._raster, plate.number, plate.text, plate.low - corner)
            colors = {"plate_color": plate.plate_color, "text_color": plate.text_color}
            uniforms = self._shape_of(plate) | colors | {"ink": ink, "emoji": emoji, "corner": corner}
            self._shader.draw(self._target, self._rect_of(plate), blend=OVER, **uniforms)
        return Captions(self._target, whole)

    def _raster(self, index: int, text: str, offset: Floats) -> tuple[ImageTexture, ImageTexture]:
        from vfxrender.assets.text.raster import color_glyph, coverage

        label, ctx = self._label(index, text), self._device.ctx
        extent = (label.extent()[0] + 1, label.extent()[1] + 1)
        import PIL.Image

        ink = np.ascontiguousarray(
            coverage(label.glyphs(), label.size, extent, offset=(offset[0], 1 - offset[1]))[::-1]
        )
        layer = PIL.Image.new("RGBA", extent)
        for glyph in (one for one in label.glyphs() if one.font.is_colored(one.id)):
            if found := color_glyph(glyph.font, glyph.id, label.size):
                layer.alpha_composite(found[0], (round(glyph.x + found[1]), round(extent[1] - 1 - glyph.y + found[2])))
        emoji = np.asarray(layer.convert("RGBa"))
        pictures = self._no_emoji if emoji is None else ImageTexture(ctx.texture(extent, 4, emoji))
        return ImageTexture(ctx.texture(extent, 1, ink)), pictures

    def _draw_leader(self, plate: _Plate, backdrop: Floats | None, stroke: _Stroke) -> None:
        assert self._leader is not None and plate.tip is not None
        line, casing = _leader_colors(plate.text_color, plate.plate_color, backdrop)
        uniforms = self._shape_of(plate) | {"line_color": line, "casing_color": casing, "widths": self._widths(plate)}
        uniforms |= {"elbow": elbow(plate.low + plate.extent / 2, plate.extent / 2, plate.tip), "tip": plate.tip}
        rect = self._rect_of_leader(
            plate._replace(low=plate.tip, extent=np.zeros(2)) if stroke == _Stroke.DOT else plate
        )
        self._leader.draw(self._target, rect, blend=ERASE if stroke == _Stroke.GAP else OVER, stroke=stroke, **uniforms)

    def _widths(self, plate: _Plate) -> tuple[float, float, float]:
        """Gives half the width of the leader's line, the radius of its dot and the width of its casing."""
        size = self.labels[plate.number].size
        return max(_LINE * size, 1) / 2, max(_DOT * size, 1.5), max(_CASING * size, 0.5)

    def _shape_of(self, plate: _Plate) -> dict[str, object]:
        half = plate.extent / 2
        return {"plate": np.r_[plate.low + half, half], "plate_radius": _CORNER * self.labels[plate.number].size}

    def _rect_of(self, plate: _Plate) -> Rect:
        return Rect(*plate.low.tolist(), *(plate.low + plate.extent).tolist()).scaled(1, 1, self._size)

    def _rect_of_leader(self, plate: _Plate) -> Rect:
        assert plate.tip is not None
        ends, (_, dot, casing) = np.array([plate.low + plate.extent / 2, plate.tip]), self._widths(plate)
        around = Rect(*ends.min(axis=0).tolist(), *ends.max(axis=0).tolist())
        return around.scaled(1, 1, self._size, math.ceil(dot + 1.5 * casing + 1))


def _leader_colors(text: Floats, plate: Floats, backdrop: Floats | None) -> tuple[Floats, Floats]:
    """The line takes the text's colour, or the plate's where that stands out more. Its casing takes the other."""
    behind = 1.0 if backdrop is None else srgb_from_linear(backdrop) @ _LUMA  # a transparent clip is often on paper
    if plate[3] < 0.5 * text[3] or abs(text[:3] @ _LUMA - behind) >= abs(plate[:3] @ _LUMA - behind):
        return text, plate
    return np.r_[plate[:3], text[3]], text
