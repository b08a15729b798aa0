"""Declares the forms of `mesh` that have round corners: a box, and a card with an image or a video."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from vfxrender.assets.cards import FRAMES, Picture, card
from vfxrender.assets.frames import Framing
from vfxrender.geometry.material import Image
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.rounded import rounded_box
from vfxrender.scene.keys.layers.screens import STEPS_KEY, THEME, TITLE, ImageContent, VideoContent, screen_picture
from vfxrender.scene.keys.layers.steps import Step
from vfxrender.scene.keys.live_pictures import SceneKeys
from vfxrender.values.inputs import ImageFile
from vfxrender.values.kinds import Choice, ListOf, Number
from vfxrender.values.reading import Reading
from vfxrender.values.records import REQUIRED, key
from vfxrender.values.videos import VideoKeys


@dataclass(frozen=True)
class RoundedBox:
    """These keys make a box of a given size, whose edges may be round."""

    box: tuple[float, ...] = key(
        ListOf(Number(0, above=True), 3, 3), REQUIRED, "The width, height and depth of the box."
    )
    radius: float = key(Number(0), 0, "The radius of the rounded edges, up to half of the shortest side.")

    def build(self, reading: Reading) -> Mesh:
        return rounded_box(np.array(self.box), self.radius)


@dataclass(frozen=True, kw_only=True)
class CardKeys:
    """These keys shape a card, whatever it shows. A card is centred, 1 high, and keeps its picture's colours."""

    radius: float | None = key(
        Number(0, 1000), None, "The corner radius, for a picture 1 high. By default it is 0, or set by `frame`."
    )
    depth: float | None = key(
        Number(0, 1000), None, "The thickness of the card. By default it is 0, or set by `frame`."
    )
    frame: str = key(Choice("none", *FRAMES), "none", "A window or a device, built round the picture to fit its shape.")
    title: str | None = key(*TITLE)
    theme: str = key(*THEME)

    def card(self, picture: Picture) -> Mesh:
        return card(picture, self.radius, self.depth, Framing(self.frame, self.title, self.theme))


@dataclass(frozen=True, kw_only=True)
class ImageCard(CardKeys):
    """These keys make a card that shows a still image."""

    image: Image = key(ImageFile(), REQUIRED, "The image file.")
    steps: tuple[Step, ...] = key(*STEPS_KEY)

    def build(self, reading: Reading) -> Mesh:
        return self.card(screen_picture(ImageContent, self, reading) if self.steps else self.image)


@dataclass(frozen=True, kw_only=True)
class VideoCard(CardKeys, VideoKeys):
    """These keys make a card that plays a video."""

    steps: tuple[Step, ...] = key(*STEPS_KEY)

    def build(self, reading: Reading) -> Mesh:
        playback = self.picture(reading)
        return self.card(screen_picture(VideoContent, self, reading, playback=playback) if self.steps else playback)


@dataclass(frozen=True, kw_only=True)
class SceneCard(CardKeys, SceneKeys):
    """These keys make a card that shows a scene."""

    def build(self, reading: Reading) -> Mesh:
        return self.card(self.picture(reading))
