"""Declares the forms of `mesh` that have round corners: a box, and a card with an image or a video."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass

import numpy as np

from vfxrender.assets.cards import FRAMES, card
from vfxrender.geometry.material import Image
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.rounded import rounded_box
from vfxrender.values.inputs import ImageFile
from vfxrender.values.kinds import Choice, ListOf, Number
from vfxrender.values.reading import Reading
from vfxrender.values.records import REQUIRED, key
from vfxrender.values.videos import VideoKeys

_RADIUS = Number(0, 1000), None, "The corner radius, for a picture 1 high. By default it is 0, or set by `frame`."
_DEPTH = Number(0, 1000), None, "The thickness of the card. By default it is 0, or set by `frame`."
_FRAME = Choice(*FRAMES), None, "A browser window or a device, built round the picture to fit its aspect ratio."


@dataclass(frozen=True)
class RoundedBox:
    """These keys make a box of a given size, whose edges may be round."""

    box: tuple[float, ...] = key(
        ListOf(Number(0, above=True), 3, 3), REQUIRED, "The width, height and depth of the box."
    )
    radius: float = key(Number(0), 0, "The radius of the rounded edges, up to half of the shortest side.")

    def build(self, reading: Reading) -> Mesh:
        return rounded_box(np.array(self.box), self.radius)


@dataclass(frozen=True)
class ImageCard:
    """These keys make a card that shows a still image."""

    image: Image = key(
        ImageFile(), REQUIRED, "The image file. It becomes a centred card, 1 high, that keeps its colours."
    )
    radius: float | None = key(*_RADIUS)
    depth: float | None = key(*_DEPTH)
    frame: str | None = key(*_FRAME)

    def build(self, reading: Reading) -> Mesh:
        return card(self.image, self.radius, self.depth, self.frame)


@dataclass(frozen=True)
class VideoCard(VideoKeys):
    """These keys make a card that plays a video."""

    _: KW_ONLY
    radius: float | None = key(*_RADIUS)
    depth: float | None = key(*_DEPTH)
    frame: str | None = key(*_FRAME)

    def build(self, reading: Reading) -> Mesh:
        return card(self.playback(reading), self.radius, self.depth, self.frame)
