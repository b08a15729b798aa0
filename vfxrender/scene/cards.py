"""The forms of `mesh` that have round corners: a box, and a card with an image or a video."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from vfxrender.assets.cards import FRAMES, card
from vfxrender.geometry.material import Image
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.rounded import rounded_box
from vfxrender.values.inputs import ImageFile
from vfxrender.values.kinds import Choice, ListOf, Number, Reading
from vfxrender.values.records import REQUIRED, key
from vfxrender.values.videos import VideoKeys

_RADIUS = Number(0, 1000), None, "Of the picture's corners; the picture is 1 high. By default 0, or the frame's own."
_DEPTH = Number(0, 1000), None, "From front to back. By default 0, or the frame's own."
_FRAME = Choice(*FRAMES), None, "A window or a device, built round the picture at its own aspect."


@dataclass(frozen=True)
class RoundedBox:
    """A box of a given size."""

    box: tuple[float, ...] = key(ListOf(Number(0, above=True), 3, 3), REQUIRED, "Its width, height and depth.")
    radius: float = key(Number(0), 0, "Of its edges; at most half of its shortest side.")

    def build(self, reading: Reading) -> Mesh:
        return rounded_box(np.array(self.box), self.radius)


@dataclass(frozen=True)
class ImageCard:
    """A card that shows a still image."""

    image: Image = key(ImageFile(), REQUIRED, "The file. It comes out 1 high and centred, in its own colours.")
    radius: float | None = key(*_RADIUS)
    depth: float | None = key(*_DEPTH)
    frame: str | None = key(*_FRAME)

    def build(self, reading: Reading) -> Mesh:
        return card(self.image, self.radius, self.depth, self.frame)


@dataclass(frozen=True, kw_only=True)
class VideoCard(VideoKeys):
    """A card that plays a video."""

    radius: float | None = key(*_RADIUS)
    depth: float | None = key(*_DEPTH)
    frame: str | None = key(*_FRAME)

    def build(self, reading: Reading) -> Mesh:
        return card(self.playback(reading), self.radius, self.depth, self.frame)
