"""Draws a frame of a sketch, and follows its sources down to the things that it shows."""

from __future__ import annotations

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from vfxrender.compose.flat.marks import Group
from vfxrender.compose.flat.plane import Area
from vfxrender.compose.flat.sprites import Raster, Rasteriser
from vfxrender.compose.opening import Context, open_clip
from vfxrender.compose.overlaid import Overlaid, Underlaid
from vfxrender.compose.sequence import Sequence
from vfxrender.findings.flat import FlatSurvey
from vfxrender.findings.sights import Sheet, Sight, raster_of
from vfxrender.findings.solids import StageSurvey
from vfxrender.findings.things import Thing
from vfxrender.gpu.frames import Drawn, Part, pixels_of
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.queries.identities import IdentityQuery
from vfxrender.gpu.renderer import Renderer
from vfxrender.scene.clips.scene import Scene

_SIDE = 360  # pixels along a sketch's shorter side


class Sketch:
    """A sketch is a clip that is drawn small, by the very sources that render it, so it compiles the same GLSL."""

    def __init__(self, scene: Scene, size: Size, device: str) -> None:
        """`size` is that of the output which it stands for."""
        self.share = min(_SIDE / min(size), 1)
        small = max(round(size[0] * self.share), 1), max(round(size[1] * self.share), 1)
        self._source = open_clip(scene, small, Context(scene.fps, device, sketch=self.share))
        self.picture = Area.of(small)
        self._clip, self._rasteriser = Thing.of_clip(scene), Rasteriser()
        self._queries = WeakKeyDictionary[Renderer, IdentityQuery]()

    def sights(self, number: int) -> list[Sight]:
        """Gives all that a frame shows or should show, from the back."""
        self._rasteriser.next_frame()
        with self._source.device.current():
            self._source.draw(number)
            return self._survey(Part(self._source, number), self._clip).sights

    def _survey(self, part: Part, scene: Thing) -> Sheet:
        """Each source has just drawn its frame, so drawing that again costs little."""
        source, number, *_ = part
        flat = FlatSurvey(source, number, scene, self._rasteriser, self._survey)
        parts = source.parts(number)
        if isinstance(source, Overlaid):
            sheet = self._survey(parts[0], scene)
            for art in source.arts:
                flat.paint(art.samples(number)[0], sheet)
            return sheet
        if isinstance(source, Underlaid):
            behind = Sheet(_raster(source.draw_with([Group(())], number)))
            flat.paint(source.art.samples(number)[0], behind)
            picture = _raster(source.draw(number))
            return Sheet(picture, behind.sights + self._objects(source.stage, number, scene, picture))
        picture = _raster(source.draw(number))
        if not parts and isinstance(source, Renderer):
            return Sheet(picture, self._objects(source, number, scene, picture))
        sights = [sight for inner in parts for sight in self._placed(inner, scene)]
        if isinstance(source, Sequence) and len(parts) > 1:
            transition = Sight(scene, picture.box, np.ones(picture.pixels.shape[:2], "f4"), is_passing=True)
            sights = [transition, *(replace(sight, is_passing=True) for sight in sights)]
        return Sheet(picture, sights)

    def _placed(self, part: Part, scene: Thing) -> list[Sight]:
        sights = self._survey(part, scene.part(part.path, part.source.scene) if part.path else scene).sights
        return [sight.shifted(*part.corner) for sight in sights]

    def _objects(self, stage: Renderer, number: float, scene: Thing, picture: Raster) -> list[Sight]:
        if not stage.stage.objects:
            return []
        if stage not in self._queries:
            self._queries[stage] = IdentityQuery(stage.drawer, stage.size)
        return StageSurvey(stage, number, scene, self._queries[stage], picture).sights()


def _raster(drawn: Drawn) -> Raster:
    return raster_of(pixels_of(drawn.picture))
