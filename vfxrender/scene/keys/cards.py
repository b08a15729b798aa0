"""Declares the forms of `mesh` that have round corners: a box, and a card with a picture on it."""

from __future__ import annotations

import numpy as np

from vfxrender.assets.cards import FRAMES, Picture, card
from vfxrender.assets.frames import THEMES, Framing
from vfxrender.frozen import frozen_keywords, frozen_keywords_with_eq, frozen_with_eq
from vfxrender.geometry.material import Image
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.rounded import rounded_box
from vfxrender.scene.keys.insets import picture_of
from vfxrender.scene.keys.layers.screens import (
    STEPS_KEY,
    THEME,
    TITLE,
    ImageContent,
    SceneContent,
    VideoContent,
    screen_picture,
    unframed,
)
from vfxrender.scene.keys.layers.steps import Step
from vfxrender.scene.keys.live_pictures import SceneKeys
from vfxrender.scene.keys.monospace_pictures import CodePicture, MonospacePicture, TerminalPicture
from vfxrender.values.inputs import ImageFile
from vfxrender.values.kinds import Choice, ListOf, Number
from vfxrender.values.reading import Reading
from vfxrender.values.records import REQUIRED, key
from vfxrender.values.videos import VideoKeys

_FRAME = Choice("none", *FRAMES)
_FRAME_DOC = "A window or a device, built round the picture to fit its shape."
_RADIUS = Number(0, 1000), None, "The corner radius, for a picture 1 high. By default it is 0, or set by `frame`."
_DEPTH = Number(0, 1000), None, "The thickness of the card. By default it is 0, or set by `frame`."
_LEAST_HEIGHTS = {"window": 0.4, "browser": 0.4, "laptop": 0.58, "phone": 2.05}
"""A framed screen is at least this high over its width, however few lines of text it shows."""


@frozen_with_eq
class RoundedBox:
    """These keys make a box of a given size, whose edges may be round."""

    box: tuple[float, ...] = key(
        ListOf(Number(0, above=True), 3, 3), REQUIRED, "The width, height and depth of the box."
    )
    radius: float = key(Number(0), 0, "The radius of the rounded edges, up to half of the shortest side.")

    def build(self, reading: Reading) -> Mesh:
        return rounded_box(np.array(self.box), self.radius)


@frozen_keywords_with_eq
class CardKeys:
    """These keys shape a card, whatever it shows. A card is centred, 1 high, and keeps its picture's colours."""

    radius: float | None = key(*_RADIUS)
    depth: float | None = key(*_DEPTH)
    frame: str = key(_FRAME, "none", _FRAME_DOC)
    title: str | None = key(*TITLE)
    theme: str = key(*THEME)

    def card(self, picture: Picture) -> Mesh:
        return card(picture, self.radius, self.depth, Framing(self.frame, self.title, self.theme))


@frozen_keywords_with_eq
class ImageCard(CardKeys):
    """These keys make a card that shows a still image."""

    image: Image = key(ImageFile(), REQUIRED, "The image file.")
    steps: tuple[Step, ...] = key(*STEPS_KEY)

    def build(self, reading: Reading) -> Mesh:
        return self.card(screen_picture(unframed(ImageContent, self, reading), reading) if self.steps else self.image)


@frozen_keywords_with_eq
class VideoCard(CardKeys, VideoKeys):
    """These keys make a card that plays a video."""

    steps: tuple[Step, ...] = key(*STEPS_KEY)

    def build(self, reading: Reading) -> Mesh:
        playback = self.picture(reading)
        guided = self.steps and screen_picture(unframed(VideoContent, self, reading, playback=playback), reading)
        return self.card(guided or playback)


@frozen_keywords_with_eq
class SceneCard(CardKeys, SceneKeys):
    """These keys make a card that shows a scene."""

    def build(self, reading: Reading) -> Mesh:
        if self.frame == "none" or not self.scene.has_alpha:
            return self.card(self.scene)
        content = unframed(SceneContent, self, reading)  # it is laid on paper, or the frame's inside would show
        return self.card(picture_of(content, (self.scene.aspect, 1), reading, THEMES[self.theme].paper))


@frozen_keywords
class _MonospaceCard(MonospacePicture):
    """These keys make a card of a terminal or code. Its frame is light or dark as the text's background is."""

    radius: float | None = key(*_RADIUS)
    depth: float | None = key(*_DEPTH)
    frame: str = key(_FRAME, "window", _FRAME_DOC)

    def build(self, reading: Reading) -> Mesh:
        content = unframed(self.kind, self, reading, least_height=_LEAST_HEIGHTS.get(self.frame, 0))
        framing = Framing(self.frame, content.title, content.frame_theme)
        return card(screen_picture(content, reading), self.radius, self.depth, framing)


@frozen_keywords
class TerminalCard(_MonospaceCard, TerminalPicture):
    """These keys make a card that plays a terminal."""


@frozen_keywords
class CodeCard(_MonospaceCard, CodePicture):
    """These keys make a card that shows code."""
