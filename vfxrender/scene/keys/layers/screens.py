"""Declares the contents that are a picture with a shape of its own: an image, a video or a scene."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Self

from vfxrender.assets.frames import title_text
from vfxrender.assets.video.playback import Playback, Video
from vfxrender.geometry.material import Image, LivePicture
from vfxrender.scene.keys.layers.content import Content
from vfxrender.scene.keys.live_pictures import INSET, SCENE_DOC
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
THEME = Choice("light", "dark"), "light", "The colours of its frame."


@dataclass(frozen=True, eq=False, kw_only=True)
class ScreenContent(Content):
    """A screen is a picture that is scaled into its layer's box, and may have a frame round it."""

    fit: str = key(
        Choice("contain", "cover"), "contain", "With both `width` and `height`: shows all of it, or fills the box."
    )
    frame: str = key(Choice(*FRAMES), "none", "A window or a device round it. It is part of the layer's box.")
    title: str | None = key(*TITLE)
    theme: str = key(*THEME)


@dataclass(frozen=True, eq=False, kw_only=True)
class ImageContent(ScreenContent):
    """This is a still image."""

    image: Image = key(ImageFile(), REQUIRED, "The image file.")


@dataclass(frozen=True, eq=False, kw_only=True)
class VideoContent(ScreenContent, PlaybackKeys):
    """This video starts when its layer does."""

    video: Video = key(VideoFile(), REQUIRED, "The video file. To hear its sound, list it under `audio` as well.")
    playback: Playback | None = None

    def finished(self, reading: Reading) -> Self:
        keys = VideoKeys(video=self.video, start=0, speed=self.speed, trim=self.trim, loop=self.loop, where=self.where)
        return replace(self, playback=keys.picture(reading, self.where))


@dataclass(frozen=True, eq=False, kw_only=True)
class SceneContent(ScreenContent):
    """This scene is drawn at its layer's size."""

    scene: LivePicture = key(INSET, REQUIRED, SCENE_DOC)
