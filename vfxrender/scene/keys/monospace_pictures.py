"""Declares terminals and code as pictures in the world: as a texture or the background, or on a card."""

from __future__ import annotations

from typing import ClassVar

from vfxrender.frozen import frozen_keywords
from vfxrender.geometry.material import LivePicture
from vfxrender.scene.keys.layers.code import CodeContent
from vfxrender.scene.keys.layers.monospace import MonospaceContent
from vfxrender.scene.keys.layers.screens import screen_picture, unframed
from vfxrender.scene.keys.layers.terminal import TerminalContent
from vfxrender.values.kinds import Choice
from vfxrender.values.reading import Reading
from vfxrender.values.records import key
from vfxrender.values.stretches import Moment


@frozen_keywords
class MonospacePicture:
    """Its keys are those of its `kind` of content, apart from those that only a layer has a use for."""

    kind: ClassVar[type[MonospaceContent]]

    fit: str = "cover"
    frame: str = key(Choice("none"), "none", "Only a layer or a card has a frame.")

    def picture(self, reading: Reading) -> LivePicture:
        return screen_picture(unframed(self.kind, self, reading), reading)


@frozen_keywords
class TerminalPicture(MonospacePicture, TerminalContent):
    """This terminal plays on the scene's clock, on which its steps run too."""

    kind = TerminalContent

    start: float = key(Moment(), 0, "The time at which it starts to play. Until then it shows its first screen.")


@frozen_keywords
class CodePicture(MonospacePicture, CodeContent):
    """This code shows as many `rows` as it is given, and scrolls."""

    kind = CodeContent
