"""Finds the sights of a stage's objects in one frame."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from vfxrender.arrays import Floats, Mask
from vfxrender.compose.flat.plane import Area
from vfxrender.compose.flat.sprites import Raster
from vfxrender.findings.entrances import is_fading, is_passing
from vfxrender.findings.sights import Letters, Sight, colors_of, window
from vfxrender.findings.things import Thing
from vfxrender.gpu.queries.identities import IdentityQuery
from vfxrender.gpu.records.draw_item import DrawItem
from vfxrender.gpu.renderer import Renderer

_SEEN_THROUGH = 0.3  # the alpha that stands for any translucent object
_SURROUNDINGS = 0.12  # ems round a solid letter, which are its background
_MOST_POINTS = 2000
_SPECK = 0.05  # pixels across, under which an object has been scaled away


class StageSurvey:
    """Looks at the objects of one frame, which has been drawn as `picture`."""

    def __init__(self, stage: Renderer, number: float, scene: Thing, query: IdentityQuery, picture: Raster) -> None:
        self._stage, self._query, self._picture = stage, query, picture
        self._state = state = stage.state(stage.timeline.time_of(number))
        self._placement, self._items = state.world.objects, defaultdict[str, list[DrawItem]](list)
        for item in state.visible:
            self._items[item.renderable.name].append(item)
        names = [name for name in self._placement.placer.bodies if self._placement.is_visible(name)]
        self._things = {name: scene.object(name, stage.stage.objects[name]) for name in [*names, *self._items]}
        self._numbers = {name: number for number, name in enumerate(self._things, 1)}
        bodies = [(self._numbers[item.renderable.name], item) for item in state.visible if item.is_body]
        self._solids = query.of(state, bodies, solid=True)

    def sights(self) -> list[Sight]:
        """Texts come last, since what hides them is already missing from their alpha."""
        return sorted(map(self._sight, self._things), key=lambda sight: sight.letters is not None)

    def _sight(self, name: str) -> Sight:
        thing, item, items = self._things[name], self._stage.stage.objects[name], self._items[name]
        passing = is_passing(item, self._placement.instant) or bool(self._placement.shards(name))
        solid = self._solids.numbers == self._numbers[name]
        is_text = bool(item.mesh and item.mesh.lettering and not item.repeat and not passing)
        if not items:
            return Sight.blank(thing, "outside" if len(self._placement.shape(name).cloud.kept) else "transparent")
        if solid.any() and not is_text:
            return Sight(thing, box := _box_round(solid), solid[window(box, self._picture.box)].astype("f4"), passing)
        alone = self._query.of(
            self._state, [(1, one) for one in items if one.role.kind in ("body", "copies")], solid=False
        )
        whole = alone.numbers > 0
        shown = solid | (whole & (alone.depths <= self._solids.depths))
        if not whole.any():
            return self._of_points(thing, items, passing)
        body = next((one for one in items if one.is_body), None)
        em = self._em(body) if body and is_text else 0.0
        box = _box_round(whole).padded(reach := round(_SURROUNDINGS * em) + 1) & self._picture.box
        at = window(box, self._picture.box)
        sight = Sight(
            thing, box, np.maximum(solid[at], shown[at] * _SEEN_THROUGH).astype("f4"), passing, None, "covered"
        )
        if body and em:
            sight.letters = self._letters(body, whole[at], box, em, reach)
            if len(hiders := self._solids.numbers[whole & ~shown]):
                sight.letters.hidden_by = list(self._things.values())[np.bincount(hiders).argmax() - 1]
        return sight

    def _letters(self, body: DrawItem, ink: Mask, box: Area, em: float, reach: int) -> Letters:
        item, colors = body.renderable.item, colors_of(self._picture, box)
        assert item.mesh and item.mesh.lettering
        bare = (~ink)[..., None].astype("f4")
        around = _box_sums(np.concatenate([colors * bare, bare], axis=2), reach)
        points = self._state.view.in_picture(body.cloud.kept, self._stage.size)
        fades = item.material.opacity, item.each.opacity if item.each else None
        letters = Letters(
            ink=ink.astype("f4"),
            with_ink=colors,
            without_ink=np.where(around[..., 4:] > 0, around[..., :4] / np.maximum(around[..., 4:], 1), 0),
            extent=Area(*points.min(axis=0), *points.max(axis=0)),
            em=em,
            shrinkage=item.mesh.lettering.size,
            is_fading=any(is_fading(one, self._placement.instant) for one in fades),
        )
        letters.cut_at(self._picture.box)
        return letters

    def _em(self, body: DrawItem) -> float:
        """Gives the pixels to an em of a text, as if it faced the camera."""
        mesh, view = body.renderable.item.mesh, self._state.view
        assert mesh and mesh.lettering
        height = np.linalg.norm((body.world_from_object @ mesh.lettering.matrix)[:3, 1]) * mesh.lettering.size
        depths = view.local(body.cloud.corners)[2] if view.perspective else np.ones(1)
        return min(float(height / (2 * view.half[1] * np.abs(depths).mean())), 1) * self._stage.size[1]

    def _of_points(self, thing: Thing, items: list[DrawItem], passing: bool) -> Sight:
        """An object that has no pixel of its own may be too fine for the sketch, or show only what its effects add."""
        state, size = self._state, self._stage.size
        shown, absence = np.zeros(size[::-1], bool), "transparent"
        for points in self._fine_points(items):
            clip = np.c_[points, np.ones(len(points))] @ state.view.clip_from_world.T
            inside = (np.abs(clip[:, :3]) < clip[:, 3:]).all(axis=1)
            x, y, depths = (clip[inside, :3] / clip[inside, 3:] * (0.5, -0.5, 0.5) + 0.5).T
            rows, columns = (y * size[1]).astype(int), (x * size[0]).astype(int)
            free = (depths <= self._solids.depths[rows, columns]) & (points[inside, 1] > state.clip_below)
            shown[rows[free], columns[free]], absence = True, "covered" if inside.any() else "outside"
        if not shown.any():
            return Sight.blank(thing, absence)
        box = _box_round(shown)
        return Sight(thing, box, shown[window(box, self._picture.box)] * np.float32(_SEEN_THROUGH), passing)

    def _fine_points(self, items: list[DrawItem]) -> Iterator[Floats]:
        for item in items:
            points = item.cloud.kept[:: len(item.cloud.kept) // _MOST_POINTS + 1]
            is_whole = not any(one.material.opacity_varies or not one.values.opacity for one in item.batches)
            adds = item.role.kind not in ("body", "copies") or item.renderable.roles("growth")
            if len(points) and (is_whole or adds) and item.cloud.box.size > _SPECK * self._pixel_size:
                yield points

    @property
    def _pixel_size(self) -> float:
        """Gives the width of a pixel at the camera's target, in the world."""
        return 2 * self._stage.analysis.span / max(self._stage.size)


def _box_round(mask: Mask) -> Area:
    rows, columns = (np.flatnonzero(mask.any(axis=axis)).tolist() for axis in (1, 0))
    return Area(columns[0], rows[0], columns[-1] + 1, rows[-1] + 1)


def _box_sums(values: Floats, reach: int) -> Floats:
    """Gives for each pixel the sum of those that are at most `reach` away, across and down."""
    for _ in range(2):
        sums = np.pad(values, ((reach + 1, reach), (0, 0), (0, 0))).cumsum(axis=0, dtype="f8")
        values = (sums[2 * reach + 1 :] - sums[: -2 * reach - 1]).swapaxes(0, 1)
    return values.astype("f4")
