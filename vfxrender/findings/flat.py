"""Paints a tree of flat things onto a sheet mark by mark, and notes whose each mark is."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vfxrender.compose.flat.glyphs import Glyphs
from vfxrender.compose.flat.marks import Bitmap, Group, Mark, Node, Shape, bounds_of, code
from vfxrender.compose.flat.plane import IDENTITY, Affine, Area
from vfxrender.compose.flat.sprites import Blurred, Raster, Rasteriser, sprites_of
from vfxrender.compose.layers.arrangement import PlacedLayer
from vfxrender.compose.layers.contents.pictures import ScenePixels
from vfxrender.compose.subtitles.art import ShownCue
from vfxrender.findings.entrances import is_fading
from vfxrender.findings.sights import Letters, Sheet, Sight, colors_of
from vfxrender.findings.things import Thing
from vfxrender.gpu.frames import DeviceSource, Part
from vfxrender.scene.keys.captions import Caption
from vfxrender.scene.keys.layers.text import TextContent
from vfxrender.values.instant import Instant

_WHITE = 255, 255, 255, 255


class _Place(NamedTuple):
    """This is what a node takes from the groups round it."""

    thing: Thing
    matrix: Affine = IDENTITY
    clips: tuple[tuple[Shape, Affine], ...] = ()
    is_passing: bool = False
    is_fading: bool = False
    size: float | None = None  # that its glyphs were asked to have, if they are a text's
    cue: str = ""

    @property
    def clip(self) -> Area | None:
        """Gives a box round what its clips leave."""
        boxes = [matrix.bounds(shape.area) for shape, matrix in self.clips]
        return Area(*np.max(boxes, axis=0)[:2], *np.min(boxes, axis=0)[2:]) if boxes else None


class FlatSurvey:
    """Looks into the flat things of one frame of one scene. Blurs and the effects of entrances are left out."""

    def __init__(
        self,
        clip: DeviceSource,
        number: float,
        scene: Thing,
        rasteriser: Rasteriser,
        survey: Callable[[Part, Thing], Sheet],
    ) -> None:
        """`survey` looks into a scene that a layer shows."""
        self._keys, self._scene, self._rasteriser, self._survey = clip.scene, scene, rasteriser, survey
        self._picture, self._layers = Area.of(clip.size), scene.layers(clip.scene.layers)
        self._instant = Instant(clip.timeline, clip.timeline.time_of(number))

    def paint(self, tree: Node, sheet: Sheet) -> None:
        self._node(tree, _Place(self._scene), sheet)

    def _node(self, node: Node, place: _Place, sheet: Sheet) -> None:
        if isinstance(node, Mark):
            return self._mark(node, place, sheet)
        alpha = code(node.opacity)
        own = sheet if alpha == 255 else self._sheet_for(node, place)
        place = self._owned(node.owner, place)._replace(matrix=place.matrix @ node.matrix)
        if node.shadow and not place.is_passing:
            caster = Group(node.children, clip=node.clip, shadow=node.shadow)
            for sprite in sprites_of(caster, place.matrix, self._picture)[:1]:
                if isinstance(sprite.source, Blurred) and sprite.source.tint:
                    own.lay(self._rasteriser.raster(sprite.within(place.clips)))
        if node.clip:
            place = place._replace(clips=(*place.clips, (node.clip, place.matrix)))
        for child in node.children:
            self._node(child, place, own)
        if own is not sheet:
            sheet.lay(own.raster, own.sights, alpha)

    def _sheet_for(self, group: Group, place: _Place) -> Sheet:
        """Gives a sheet just large enough for a group, so that its opacity applies to it as one."""
        box = place.matrix.bounds(bounds_of(group, with_shadows=True)).padded(2) & self._picture
        return Sheet(Raster(Area.of((1, 1)) if box.empty else box.rounded_out()))

    def _owned(self, owner: object, place: _Place) -> _Place:
        """Gives the place of what a group with this owner holds."""
        if isinstance(owner, PlacedLayer):
            content, instant = owner.layer.content, owner.instant
            return place._replace(
                thing=self._layers[owner.layer],
                is_passing=place.is_passing or owner.passing is not None,
                is_fading=place.is_fading or is_fading(owner.layer.opacity, instant),
                size=instant.number(content.size) / (owner.shrinkage or 1)
                if isinstance(content, TextContent)
                else None,
            )
        if isinstance(owner, Caption):
            thing = self._scene.caption(self._keys.captions.index(owner), owner)
            is_passing = owner.opacity_at(self._instant) < 1
            return place._replace(thing=thing, is_passing=is_passing, size=owner.size * self._picture.bottom)
        if isinstance(owner, ShownCue) and self._keys.subtitles:
            return place._replace(thing=self._scene.subtitles(self._keys.subtitles), size=owner.size, cue=owner.text)
        return place

    def _mark(self, mark: Mark, place: _Place, sheet: Sheet) -> None:
        if not (raster := self._raster(mark, place)):
            if not mark.bounds().empty and not (isinstance(mark, Shape) and not (mark.fill or mark.stroke)):
                absence = "outside" if place.matrix.scale else "transparent"
                sheet.sights.append(Sight.blank(place.thing, absence))
            return
        sight = Sight(place.thing, raster.box, raster.pixels[..., 3] * np.float32(1 / 255), place.is_passing)
        if isinstance(mark, Glyphs) and place.size and not place.is_passing:
            sight.letters = self._letters(mark, place, raster.box)
        inner = self._inner(mark, place) if isinstance(mark, Bitmap) else []
        sheet.lay(raster, [sight, *inner])

    def _letters(self, mark: Glyphs, place: _Place, box: Area) -> Letters:
        """Emoji have colours of their own, and so no ink."""
        plain = tuple(one for one in mark.glyphs if not one.font.is_colored(one.id))
        ink, block = Raster(box), Raster(box)
        for into, shown in ((ink, replace(mark, glyphs=plain, color=_WHITE)), (block, _block_of(mark, place))):
            if raster := self._raster(shown, place):
                into.lay(raster)
        letters = Letters(
            ink=colors_of(ink, box)[..., 3],
            with_ink=colors_of(block, box),
            without_ink=np.zeros(ink.pixels.shape, "f4"),
            extent=place.matrix.bounds(mark.bounds()),
            em=mark.size * place.matrix.scale,
            shrinkage=mark.size / (place.size or 1),
            is_fading=place.is_fading,
            cue=place.cue,
        )
        letters.cut_at(self._picture, place.clip)
        return letters

    def _inner(self, mark: Bitmap, place: _Place) -> list[Sight]:
        """Gives the sights of the scene that a bitmap shows, if it is one."""
        if not isinstance(mark.source, ScenePixels) or not (shown := self._raster(Shape(mark.area, _WHITE), place)):
            return []
        mark.source.frames.on_device(mark.number)  # which draws that frame, unless it was the last
        part = mark.source.frames.part(mark.number)
        scale = np.divide(mark.area.size, part.source.size).tolist()
        matrix = place.matrix @ Affine.placing((0, 0), mark.area[:2], scale)
        sights = [one.moved(matrix, shown, self._picture, place.clip) for one in self._survey(part, place.thing).sights]
        for sight in sights:
            sight.is_passing |= place.is_passing
            if sight.letters:
                sight.letters.is_fading |= place.is_fading
        return sights

    def _raster(self, mark: Mark, place: _Place) -> Raster | None:
        """Gives the pixels of a mark alone, if it reaches into the picture and into its clips."""
        sprites, clip = sprites_of(mark, place.matrix, self._picture), place.clip
        if not sprites or (clip and (clip & sprites[0].box).empty):
            return None
        return self._rasteriser.raster(sprites[0].within(place.clips))


def _block_of(mark: Glyphs, place: _Place) -> Shape:
    """Gives a rectangle of the letters' own paint, which covers every pixel that they touch."""
    return Shape(mark.bounds().padded(2 / place.matrix.scale), mark.color)
