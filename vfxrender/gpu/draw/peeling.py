"""Depth peeling finds for each MSAA sample the depths of the nearest translucent surfaces, one after another."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import moderngl

from vfxrender.caching import may_reuse
from vfxrender.effects.assembly import Defines
from vfxrender.frozen import frozen
from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.faces import Faces
from vfxrender.gpu.draw.meshes import DEPTH_TESTED, MeshDrawer
from vfxrender.gpu.draw.narrowing import FaceFlags
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.gl.state import RenderState
from vfxrender.gpu.gl.targets import RenderTarget, depth_target, depth_texture
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.quality import Quality
from vfxrender.gpu.records.draw_item import DrawItem

EXACT_LAYERS = 4
IN_FRONT, ON, BEHIND = -1, 0, 1  # the sides of a layer
_UNSEEN = 0.0005  # a share of light that changes no 8-bit code by more than one
_HIDING = 0.25  # from this opacity on, a surface counts for depth of field and for effects on the picture
_FEW = 0.001  # a share of the picture
# Along an outline, front and back merge for a few lone samples. These are not worth shading a whole side again.
_STRAY_SHARE, _STRAY_SAMPLES = 0.001, 200
_MOST_QUERIES = 24  # for one layer; with more draws than that, those of one side share a query


@frozen
class Peel(UniformBlock):
    """These are the uniforms of pipeline/surface/peel.glsl: a layer, and the first and the last of
    its sides to keep.
    """

    prefix = "peel_"

    depth: RenderTarget
    sides: tuple[int, int]


@frozen
class NearestSurface(UniformBlock):
    """These are the uniforms with which peel.glsl drops what lies behind a fading solid's own nearest surface."""

    prefix = "nearest_"

    owners: RenderTarget
    depth: moderngl.Texture
    number: int


Solids = Mapping[DrawItem, NearestSurface]


class PeeledLayer(NamedTuple):
    """This says what to draw for one layer, and the test that keeps only its samples."""

    faces: list[Faces]
    peel: Peel
    is_tested: bool = True  # not if all its faces' samples are known to pass


class Sortable(NamedTuple):
    """This says that sorting is enough, and has what the first layer showed."""

    by_key: Mapping[object, Faces]

    def narrowed(self, faces: Faces) -> Faces:
        """Leaves out the faces that were found to be nowhere translucent."""
        return self.by_key.get(faces.key, faces)


class DepthPeeler:
    """Keeps a depth buffer for each layer, made when a frame first has that many."""

    def __init__(self, drawer: MeshDrawer, size: Size, quality: Quality) -> None:
        self._drawer, self._size, self._samples, self._quality = drawer, size, quality.msaa_samples, quality
        self._targets: list[RenderTarget] = []
        self._queries: list[moderngl.Query] = []
        self._query = drawer.device.ctx.query(samples=True)

    def layers(
        self, faces: list[Faces], solids: Solids, context: DrawContext, *, is_single: bool
    ) -> list[PeeledLayer] | Sortable:
        """Gives the layers from the farthest to the nearest. `faces` come farthest first, and stay in that order.

        Whatever is behind the exact layers makes one more, unless too little of its light would get through them.
        `Sortable` says that they overlap too little to be worth it, as the smoothed edges of holes do.
        `is_single` says that there is known to be nothing behind the first layer.
        """
        passed = 1 - min(one.least_opacity for one in faces)
        sortable = not any(one.batch and (one.is_glass or one.batch.material.is_faded) for one in faces)
        few = _FEW * self._size[0] * self._size[1] * max(self._samples, 1)
        layers: list[PeeledLayer] = []
        most: dict[int, int] = {}  # the most samples that each batch has had in a layer
        behind = None
        # Glass takes the place of what it refracts, so of layers that are drawn together only the nearest would show.
        only_glass = self._quality.glass_layers and all(one.is_glass and one.is_solid for one in faces)
        exact = self._quality.glass_layers if only_glass else 1 if is_single else EXACT_LAYERS
        for number in range(exact if only_glass or is_single else exact + 1):
            if passed**number < _UNSEEN:
                break
            is_rest = number == exact
            target = self._target(0 if is_rest else number)
            if not is_rest:
                target.clear(context.region.scissor)
            into = replace(context, region=target.region(context.region.scissor))
            flags = FaceFlags(self._drawer.device.ctx, faces) if self._narrows(faces, behind) else None
            state = RenderState(depth_write=False) if is_rest else DEPTH_TESTED
            counts = self._draw(faces, solids, into, state, behind, flags, "back" if number % 2 else "front")
            if flags:
                on, rest = flags.split(faces)
                # A steep face can be on two layers that all but touch. Once dropped, it is only on the first.
                faces = rest if is_rest or not behind or self._quality.drops_peeled_faces else faces
                if layers:
                    drawn = {one.key for one in layers[-1].faces}
                    layers[-1] = layers[-1]._replace(faces=[one for one in on if one.key in drawn])
            if number == 0:
                sorted_instead = Sortable({one.key: one for one in faces})
            if number == 0 and sortable and self._quality.sorts_faces and sum(counts) < few:
                return sorted_instead
            if number == 1 and sortable and sum(counts) < min(few, 0.15 * sum(most.values())):
                return sorted_instead
            owners = [id(one.batch or one.item) for one in faces]
            for owner, count in zip(owners, counts, strict=True):
                most[owner] = max(most.get(owner, 0), count)
            counted = zip(faces, counts, owners, strict=True)
            found = [one for one, count, owner in counted if count > min(_STRAY_SHARE * most[owner], _STRAY_SAMPLES)]
            if not found:
                break
            layers.append(PeeledLayer(found, behind if behind and is_rest else Peel(target, (ON, ON))))
            behind = Peel(target, (BEHIND, BEHIND))
        return layers[::-1]

    def unpeeled(self, faces: list[Faces], context: DrawContext) -> list[PeeledLayer] | None:
        """Gives the two layers of glass that is one shell deep, as a ball or a block is, or else None.

        Occlusion queries without MSAA find that out in a fraction of the time that peeling takes.
        """
        pays = self._quality.sorts_faces and self._drawer.device.profile.pixels_are_slow
        if not (pays and all(one.is_glass and one.is_solid for one in faces)):
            return None
        fronts, backs = ([one for one in faces if one.side == side] for side in ("front", "back"))
        self._plain.clear()
        into = replace(context, region=self._plain.region(context.region.scissor))
        tested = DEPTH_TESTED._replace(depth_write=False)

        def passing(some: list[Faces], state: RenderState) -> int:
            with self._query:
                for one in some:
                    self._draw_behind(one, {}, into, state)
            return self._query.samples

        # No front may lie behind the nearest one, and no back in front of it.
        strays = _STRAY_SHARE * passing(fronts, DEPTH_TESTED)
        if not strays or passing(fronts, tested._replace(passes_behind=True)) > strays:
            return None
        if passing(backs, tested) > strays:
            return None
        self._target(0).clear(context.region.scissor)
        return [PeeledLayer(some, Peel(self._target(0), (IN_FRONT, ON)), False) for some in (backs, fronts) if some]

    @cached_property
    def _plain(self) -> RenderTarget:
        return depth_target(self._drawer.device, self._size)

    def _narrows(self, faces: list[Faces], behind: Peel | None) -> bool:
        """Before the first layer only holes can leave faces out."""
        has_holes = any(one.batch and one.batch.material.opacity_varies for one in faces)
        pays = self._drawer.device.profile.flags_faces and len(faces) <= _MOST_QUERIES
        return pays and may_reuse() and bool(behind or has_holes)

    def _draw(
        self,
        faces: list[Faces],
        solids: Solids,
        context: DrawContext,
        state: RenderState,
        behind: Peel | None,
        flags: FaceFlags | None,
        likely: str,
    ) -> list[int]:
        """Draws the depths behind one layer, and gives for each of `faces` at least its samples in the next.

        The layers of closed shapes are fronts and backs by turns. With the `likely` side drawn first, the other
        passes no depth test, and so is never shaded for this layer.
        """
        groups = [[one for one in faces[::-1] if (one.side == likely) == first] for first in (True, False)]
        if len(faces) <= _MOST_QUERIES:
            groups = [[one] for one in chain(*groups)]
        firsts = flags.first_faces if flags else {}
        while len(self._queries) < len(groups):
            self._queries.append(self._drawer.device.ctx.query(samples=True))
        for group, query in zip(groups, self._queries, strict=False):
            with query:
                for one in group:
                    self._draw_behind(one, solids, context, state, behind, firsts.get(one.key))
        counts = {id(one): query.samples for group, query in zip(groups, self._queries, strict=False) for one in group}
        return [counts[id(one)] for one in faces]

    def _draw_behind(
        self,
        faces: Faces,
        solids: Solids,
        context: DrawContext,
        state: RenderState,
        behind: Peel | None = None,
        first_face: int | None = None,
    ) -> None:
        """With `first_face`, the faces set their flags from that place on."""
        # No surface that a solid hides can be the nearest of all, so the first layer needs no test.
        inputs: tuple[UniformBlock, ...] = (behind,) if behind else ()
        defines: Defines = {"PEELS": 1, "MSAA_SAMPLES": self._samples} if behind else {}
        defines |= {} if first_face is None else {"FLAGS_FACES": 1}
        if behind and faces.fades_as_solid:
            inputs, defines = (*inputs, solids[faces.item]), defines | faces.solid_defines
        self._draw_depth(faces, replace(context, inputs=inputs), state, defines, faces.opacity_range, first_face)

    def add_depth(self, faces: list[Faces], context: DrawContext) -> None:
        """Draws the depth of those that hide or refract much of what is behind them, as if they were opaque."""
        for one in faces:
            if one.batch is None or not (one.batch.material.opacity_varies or one.batch.values.opacity >= _HIDING):
                continue
            if one.is_glass and not one.batch.material.is_volume:  # the view is through it, but for its solid parts
                self._drawer.depth(one.item, one.batch, context, one.culled(DEPTH_TESTED), holes=True)
            else:
                self._draw_depth(one, context, DEPTH_TESTED, {}, (_HIDING, 2))

    def _draw_depth(
        self,
        faces: Faces,
        context: DrawContext,
        state: RenderState,
        defines: Defines,
        opacities: tuple[float, float],
        first_face: int | None = None,
    ) -> None:
        if faces.face_count:
            defines, state = defines | faces.depth_defines(context), faces.culled(state)
            self._drawer.draw(
                *faces.drawn,
                "surface/peel.frag",
                context,
                state,
                defines,
                opacity_range=opacities,
                first_face=first_face,
            )

    def _target(self, number: int) -> RenderTarget:
        device = self._drawer.device
        while len(self._targets) <= number:
            depth = depth_texture(device, self._size, self._samples)
            self._targets.append(RenderTarget(device, device.ctx.framebuffer(depth_attachment=depth)))
        return self._targets[number]
