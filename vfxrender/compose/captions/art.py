"""`CaptionArt` gives the marks of the captions that show in each frame. Lengths are in pixels."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from vfxrender.analysis.caption_layout import corners, fitted_plates, optical_size
from vfxrender.assets.text.plates import Plate
from vfxrender.caching import may_reuse
from vfxrender.compose.captions.leaders import Leader, Leaders, Pointer
from vfxrender.compose.flat.glyphs import colored
from vfxrender.compose.flat.marks import Group, Node, Paint, Shape, rgba
from vfxrender.compose.flat.plane import Affine, Area
from vfxrender.gpu.frames import DeviceSource
from vfxrender.scene.keys.captions import Caption
from vfxrender.values.instant import Instant

if TYPE_CHECKING:
    from vfxrender.gpu.renderer import Renderer

_CORNER = 0.42  # ems


class CaptionArt:
    """This is the `FlatArt` of one scene's captions at one size. Motion blur leaves them sharp."""

    def __init__(self, captions: tuple[Caption, ...], clip: DeviceSource, stage: Renderer | None) -> None:
        """They lie on the frames of `clip`, and labels point into `stage`."""
        self._captions, self._size, self._timeline = captions, clip.size, clip.timeline
        self._plates = fitted_plates(captions, clip.size)
        self._starts, self._ends = (
            self._timeline.key_times(np.array(times))
            for times in zip(*((one.start, one.end) for one in captions), strict=True)
        )
        has_labels = stage and any(one.points_at for one in captions)
        self._pointer = (
            Pointer(stage, captions, [one.extent() for one in self._plates]) if stage and has_labels else None
        )

    def samples(self, number: float) -> list[Node]:
        frame = Instant(self._timeline, self._timeline.time_of(number))
        is_near = (self._starts - 1e-6 <= frame.clock) & (frame.clock <= self._ends + 1e-6) | (not may_reuse())
        shown = {
            index: share
            for index in np.flatnonzero(is_near).tolist()
            if (share := self._captions[index].opacity_at(frame))
        }
        pointing = self._pointer.at(frame, shown) if self._pointer else {}
        plates = {
            index: self._plate(index, frame)
            for index in shown
            if index in pointing or not self._captions[index].points_at
        }
        extents = {index: plate.extent() for index, plate in plates.items()}
        places, nodes, leaders = corners(self._captions, extents, frame, self._size), list[Node](), []
        for index, plate in plates.items():
            caption, link, extent = self._captions[index], pointing.get(index), extents[index]
            if link and link.center is not None:
                places[index] = np.round(link.center - np.divide(extent, 2), 0 if link.is_still else 3)
            ink = rgba(frame.value(caption.color), shown[index])
            fill = rgba(frame.value(caption.background), shown[index] * frame.number(caption.background_opacity))
            paints: list[Paint | None] = [
                rgba(frame.value(one.color)) if one.color else (*ink[:3], 255) for one in caption.text.spans
            ]
            corner, radius = tuple(places[index].tolist()), _CORNER * plate.size
            text = Group(colored(plate.glyphs(), plate.size, paints), Affine.moving(*corner), opacity=shown[index])
            nodes.append(Group((shape := Shape(Area.of(extent, corner), fill, radius), text), owner=caption))
            if link:
                leaders.append(Leader.of(shape, link, ink, fill, plate.size))
        return [Group((*[Leaders(tuple(leaders))] * bool(leaders), *nodes))]

    def _plate(self, index: int, frame: Instant) -> Plate:
        caption = self._captions[index]
        return self._plates[index]._replace(
            text=caption.setting(frame, optical_size(caption)).of(caption.text_at(frame))
        )
