"""Lays flat things, such as layers and captions, over the frames of another source, or under its objects."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from vfxrender.caching import may_reuse
from vfxrender.compose.flat.canvas import Canvas
from vfxrender.compose.flat.marks import Group, Node
from vfxrender.gpu.frames import DeviceSource, Drawn, Part
from vfxrender.gpu.gl.copying import copy_pixels
from vfxrender.gpu.gl.screen import ScreenShader
from vfxrender.gpu.gl.targets import color_target
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.gpu.passes.underlay import UnderlayPass
from vfxrender.gpu.renderer import Renderer


class FlatArt(Protocol):
    """This says what flat things there are in each frame."""

    def samples(self, number: float) -> Sequence[Node]:
        """Gives a tree, in pixels, for each instant that is averaged into the frame."""


class Overlaid(DeviceSource):
    """This source is another with flat things on top. While none shows, its frames are the other's own."""

    def __init__(self, under: DeviceSource, arts: Sequence[FlatArt]) -> None:
        """The `arts` are painted in order."""
        super().__init__(under.scene, under.size, under.timeline.fps, str(under.device.index))
        self._under, self.arts = under, arts
        with self.device.current():
            self._canvas, self._target = Canvas(self.device, self.size), color_target(self.device, self.size)
            self._shader = ScreenShader(self.device, "compose/over.frag")
        self._was_blank: bool | None = None
        self._held: Drawn | None = None

    def hold_under(self, number: float) -> None:
        """From now on only the flat things are drawn, over this one frame of the other source."""
        if not self._held:
            self._held, self._was_blank = self._under.draw(number)._replace(dirty=Tiles.of(self.size)), None

    def parts(self, number: float) -> list[Part]:
        return [Part(self._under, number)]

    def draw(self, number: float) -> Drawn:
        was_blank, self._was_blank = self._was_blank, None  # a frame that fails leaves nothing to build on
        under = self._held or self._under.draw(number)
        dirty = self._canvas.paint(_together([art.samples(number) for art in self.arts])) | under.dirty
        is_blank, self.triangles = self._canvas.is_blank, self._under.triangles
        if not is_blank:
            # The target is out of date wherever frames went by without it.
            stale = dirty if was_blank is False else Tiles.whole(self.size)
            if self.device.profile.copies_textures_quicker and may_reuse() and not under.dirty.empty:
                bare = stale - self._canvas.painted
                for rect in bare:
                    copy_pixels(under.picture, rect, self._target, (rect.x0, rect.y0))
                stale -= bare
            self._shader.draw(self._target, stale, canvas=self._canvas.target, finished=under.picture)
        self._was_blank = is_blank
        dirty = Tiles.whole(self.size) if was_blank is None else dirty
        return under._replace(picture=under.picture if is_blank else self._target, dirty=dirty)


def _together(arts: list[Sequence[Node]]) -> list[Node]:
    """Gives each sample of them all. One that motion blur leaves sharp has only one."""
    return [Group(tuple(art[index % len(art)] for art in arts)) for index in range(max(map(len, arts)))]


class Underlaid(DeviceSource):
    """This source is a stage with flat things between its background and its objects."""

    def __init__(self, stage: Renderer, art: FlatArt) -> None:
        super().__init__(stage.scene, stage.size, stage.timeline.fps, str(stage.device.index))
        self.stage, self.art = stage, art
        self._pass = next(one for one in stage.pipeline.passes if isinstance(one, UnderlayPass))
        with self.device.current():
            self._canvas = Canvas(self.device, self.size)

    def draw(self, number: float) -> Drawn:
        return self.draw_with(self.art.samples(number), number)

    def draw_with(self, samples: Sequence[Node], number: float) -> Drawn:
        """Draws a frame with these things in place of its own."""
        self._pass.show(self._canvas.target, self._canvas.paint(samples))
        drawn, self.triangles = self.stage.draw(number), self.stage.triangles
        return drawn
