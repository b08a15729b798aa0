"""`Sequence` plays shots one after another and keeps only those that are on screen."""

from __future__ import annotations

import gc
from functools import cache, partial
from typing import NamedTuple

from vfxrender.caching import may_reuse
from vfxrender.compose.assembled import Assembled, OpenPart
from vfxrender.compose.effect_transitions import EffectPainter
from vfxrender.compose.shader_transitions import ShaderPainter, mix_shader
from vfxrender.gpu.frames import DeviceSource, Drawn, Part
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.gl.tiles import Tiles
from vfxrender.scene.clips.sequence import ShotSequence, place_of, shots_at
from vfxrender.scene.clips.transitions import ShaderTransition


class _Showing(NamedTuple):
    """This is a shot that is on screen.

    A loop of one shot shows it twice, once as the `tail` that leads into its start.
    """

    shot: int
    tail: bool = False


class Sequence(Assembled):
    """Draws the frames of a scene's `shots`. Between transitions a frame is the shot's own picture, not even copied."""

    def __init__(
        self, scene: ShotSequence, size: Size | None, fps: float | None, device: str, open_part: OpenPart
    ) -> None:
        super().__init__(scene, size, fps, device, open_part)
        self._spans = scene.spans(fps)
        self._sources: dict[_Showing, DeviceSource] = {}
        self._painter: ShaderPainter | EffectPainter | None = None  # of the transition that is on screen
        self._shown: list[_Showing] = []
        with self.device.current():
            # A mistake in a transition's GLSL is reported now, and not after the shots before it have been drawn.
            for part in scene.walk():
                for shot in part.shots if isinstance(part, ShotSequence) else ():
                    if (
                        shot.transition
                        and isinstance(how := shot.transition.how, ShaderTransition)
                        and not how.file.is_builtin
                    ):
                        mix_shader(self.device, how.file, part.has_alpha)

    def parts(self, number: float) -> list[Part]:
        """In a transition the outgoing shot comes first."""
        frames = self._frames_at(number)
        return [
            Part(source, min(frames[showing], source.timeline.frames - 1), f"shots.{showing.shot}")
            for showing, source in zip(frames, map(self._source, frames), strict=True)
        ]

    def _frames_at(self, number: float) -> dict[_Showing, int]:
        *leaving, (index, frame) = shots_at(self._spans, place_of(self.timeline, number))
        return {_Showing(shot, tail=shot == index): own for shot, own in leaving} | {_Showing(index): frame}

    def draw(self, number: float) -> Drawn:
        frames = self._frames_at(number)
        same = list(frames) == self._shown
        if not same:
            self._keep_only(list(frames))
        self._shown = []  # a frame that fails leaves nothing to build on
        shots = [cache(partial(part.source.draw, part.number)) for part in self.parts(number)]
        if self.triangles is None or not may_reuse():
            for shot in shots:
                shot()
        if self.triangles is None:
            self.triangles = sum(source.triangles or 0 for source in self._sources.values())
        if len(shots) == 1:
            drawn = shots[0]() if same else shots[0]()._replace(dirty=Tiles.whole(self.size))
        else:
            incoming, frame = list(frames.items())[-1]
            self._painter = self._painter or self._painter_into(incoming.shot)
            drawn = Drawn(self._painter.draw(shots[0], shots[1], frame), Tiles.whole(self.size))
        self._shown = list(frames)
        return drawn

    def _keep_only(self, shown: list[_Showing]) -> None:
        """Frees the other shots and the last transition, on the device too, before anything new is opened."""
        frees = self._painter is not None or not self._sources.keys() <= set(shown)
        self._sources = {showing: source for showing, source in self._sources.items() if showing in shown}
        self._painter = None
        if frees:
            gc.collect()  # a renderer's parts refer to one another
            self.device.ctx.gc()

    def _source(self, showing: _Showing) -> DeviceSource:
        if showing not in self._sources:
            self._sources[showing] = self.open_part(self._spans[showing.shot].shot.opened(), self.size)
        return self._sources[showing]

    def _painter_into(self, index: int) -> ShaderPainter | EffectPainter:
        transition, frames = self._spans[index].shot.transition, self._spans[index].overlap
        assert transition is not None
        if isinstance(transition.how, ShaderTransition):
            return ShaderPainter(self.device, transition, frames, self.size, has_alpha=self.scene.has_alpha)
        return EffectPainter(self, transition, frames)
