"""Declares the contents that are a picture with a shape of its own: an image, a video or a scene."""

from __future__ import annotations

import math
from dataclasses import fields, replace
from typing import Any, Self, TypeVar

from vfxrender.assets.frames import title_text
from vfxrender.assets.video.playback import Playback, Video
from vfxrender.errors import InputError
from vfxrender.frozen import frozen_keywords
from vfxrender.geometry.material import Image, LivePicture
from vfxrender.scene.keys.insets import INSET, SCENE_DOC, picture_of
from vfxrender.scene.keys.layers.content import Content
from vfxrender.scene.keys.layers.steps import STEPS, Step, in_order
from vfxrender.scene.keys.layers.subjects import Subject
from vfxrender.values.inputs import ImageFile
from vfxrender.values.kinds import Choice, Text
from vfxrender.values.nodes import Node
from vfxrender.values.reading import Reading
from vfxrender.values.records import REQUIRED, key
from vfxrender.values.videos import PlaybackKeys, VideoFile, VideoKeys

FRAMES = ("none", "window", "browser", "phone")


class _Title(Text):
    """Reads a title, whose characters the bundled fonts must have."""

    def read(self, node: Node, name: str, reading: Reading) -> str:
        ((text, fonts),) = title_text(title := super().read(node, name, reading)).spans
        fonts.require(text)
        return title


TITLE = _Title(), None, "The title of a `window`, or the address of a `browser`."
THEME = Choice("light", "dark"), "light", "The colours of its frame, and of the screen behind a transparent picture."
STEPS_KEY = STEPS, list[str](), "[Zooms, highlights, clicks and other steps](steps.md) that guide the eye over it."
_SLACK = 0.5  # by which a region may pass its source's edge, since a size need not be whole


@frozen_keywords
class ScreenContent(Content):
    """A screen is a picture that is scaled into its layer's box, and may have a frame round it."""

    fit: str = key(
        Choice("contain", "cover"), "contain", "With both `width` and `height`: shows all of it, or fills the box."
    )
    frame: str = key(Choice(*FRAMES), "none", "A window or a device round it. It is part of the layer's box.")
    title: str | None = key(*TITLE)
    theme: str = key(*THEME)
    steps: tuple[Step, ...] = key(*STEPS_KEY)
    mark_scale: float = 1.0  # of labels, cursors and key caps

    @property
    def extent(self) -> tuple[float, float]:
        """Gives the source's size in its own units."""
        raise NotImplementedError

    @property
    def is_opaque(self) -> bool:
        """Tells whether the source covers all of its area."""
        return False

    def with_steps_placed(self, reading: Reading) -> Self:
        for code in filter(None, (step.code for step in self.steps if not hasattr(self, "code"))):
            reading.log.refuse("this step changes code, so it belongs to a layer or a card that has code", code.where)
        return replace(self, steps=in_order(self.steps, self.placed, reading)) if self.steps else self

    def placed(self, word: str, subject: Subject, step: Step) -> Step:
        """Gives the step with the place of what that key of it names. Raises InputError if the source lacks that."""
        if not subject.box:
            raise InputError(f"lines and find are for terminals and code; give {word} in the source's pixels")
        (left, top, right, bottom), (width, height) = subject.box, self.extent
        if min(left, top) < 0 or right > width + _SLACK or bottom > height + _SLACK:
            is_point = left == right
            place = (
                f"is at [{left:g}, {top:g}]"
                if is_point
                else f"runs from [{left:g}, {top:g}] to [{right:g}, {bottom:g}]"
            )
            form = "; a region is [x, y, width, height]" * (not is_point)
            raise InputError(f"{word} {place}, outside its source of {width:g} by {height:g} pixels{form}")
        return step


@frozen_keywords
class ImageContent(ScreenContent):
    """This is a still image."""

    image: Image = key(ImageFile(), REQUIRED, "The image file.")

    @property
    def extent(self) -> tuple[float, float]:
        height, width = self.image.pixels.shape[:2]
        return width, height

    @property
    def is_opaque(self) -> bool:
        """Not even this may depend on pixels that are hidden."""
        return not (any(step.hide for step in self.steps) or self.image.has_alpha)


@frozen_keywords
class VideoContent(ScreenContent, PlaybackKeys):
    """This video starts when its layer does."""

    video: Video = key(VideoFile(), REQUIRED, "The video file. To hear its sound, list it under `audio` as well.")
    playback: Playback | None = None

    @property
    def extent(self) -> tuple[float, float]:
        return self.video.size[1] * self.video.aspect, self.video.size[1]

    @property
    def is_opaque(self) -> bool:
        return not self.video.has_alpha

    def finished(self, reading: Reading) -> Self:
        if self.playback:  # it is a card's
            return self
        keys = VideoKeys(video=self.video, start=0, speed=self.speed, trim=self.trim, loop=self.loop, where=self.where)
        return replace(self, playback=keys.picture(reading, self.where))


@frozen_keywords
class SceneContent(ScreenContent):
    """This scene is drawn at its layer's size."""

    scene: LivePicture = key(INSET, REQUIRED, SCENE_DOC)
    steps: tuple[Step, ...] = ()  # a scene has a camera and layers of its own

    @property
    def is_opaque(self) -> bool:
        return not self.scene.has_alpha


AnyScreen = TypeVar("AnyScreen", bound=ScreenContent)


def unframed(kind: type[AnyScreen], keys: object, reading: Reading, **others: Any) -> AnyScreen:
    """Gives the finished content of a card or a texture, whose `keys` include that kind's own."""
    given: dict[str, Any] = {one.name: getattr(keys, one.name) for one in fields(kind) if hasattr(keys, one.name)}
    given |= {"fit": "cover", "frame": "none", **others}
    return kind(**given).finished(reading).with_steps_placed(reading)


def screen_picture(content: ScreenContent, reading: Reading) -> LivePicture:
    """A point is a share of the screen's shorter side here, and a card seldom fills the picture. So marks grow."""
    content = replace(content, mark_scale=1.2 * math.sqrt(max(content.extent) / min(content.extent)))
    return picture_of(content, content.extent, reading, "black" if content.is_opaque else "transparent")
