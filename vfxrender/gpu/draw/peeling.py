"""Depth peeling finds for each MSAA sample the depths of the nearest translucent surfaces, one after another."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import moderngl

from vfxrender.effects.assembly import Defines
from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.meshes import DEPTH_TESTED, MeshDrawer
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.gl.state import RenderState
from vfxrender.gpu.gl.targets import RenderTarget, depth_texture
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.records.draw_item import Batch, DrawItem
from vfxrender.gpu.resources.materials import INVISIBLE, OPAQUE

EXACT_LAYERS = 4
IN_FRONT, ON, BEHIND = -1, 0, 1  # the sides of a layer
_UNSEEN = 0.0005  # a share of light that changes no 8-bit code by more than one
_HIDING = 0.25  # from this opacity on, a surface counts for depth of field and for effects on the picture
_FEW = 0.001  # a share of the picture
# Along an outline, front and back merge for a few lone samples. These are not worth shading a whole side again.
_STRAY_SHARE, _STRAY_SAMPLES = 0.001, 200
_MOST_QUERIES = 24  # for one layer; with more draws than that, those of one side share a query


class Faces(NamedTuple):
    """This is one draw call of the transparent pass: the faces of a batch that show one side, or a whole prop."""

    item: DrawItem
    batch: Batch | None = None
    side: Literal["front", "back"] | None = None

    @property
    def is_glass(self) -> bool:
        return bool(self.batch and self.batch.material.transmits)

    @property
    def refracts(self) -> bool:
        """Tells whether it reads the picture behind it. The view is bent and tinted once, where it enters a volume."""
        lobes = self.batch.values.lobes if self.batch and self.is_glass else None
        return lobes is not None and not (self.side == "back" and lobes.thickness[0] > 0)

    @property
    def opacity_range(self) -> tuple[float, float]:
        """Gives the opacities that it draws. The opaque pass has drawn the solid parts of all but glass."""
        return INVISIBLE, 2.0 if self.is_glass else OPAQUE

    @property
    def least_opacity(self) -> float:
        if self.batch is None or self.is_glass or self.batch.material.opacity_varies:
            return 0.0
        return self.batch.values.opacity

    @property
    def fades_as_solid(self) -> bool:
        return bool(self.batch and self.batch.material.fades_as_solid)

    @property
    def solid_defines(self) -> Defines:
        """Gives the defines with which pipeline/surface/peel.glsl tells one fading solid from another."""
        pieces = self.item.renderable.item.pieces
        return {"FADING_SOLID": 1, "FADING_PIECES": bool(pieces and pieces.each.opacity)}

    def depth_defines(self, context: DrawContext) -> Defines:
        """Gives the defines for a draw that needs no more of the material than its holes."""
        material = self.batch.material.defines if self.batch and self.batch.material.opacity_varies else {}
        return {"CLIPS": context.defines.get("CLIPS", 0), **material}

    def culled(self, state: RenderState) -> RenderState:
        return state._replace(cull=self.side and ("front" if self.side == "back" else "back"))


@dataclass(frozen=True, eq=False)
class Peel(UniformBlock):
    """These are the uniforms of pipeline/surface/peel.glsl: a layer, and the first and the last of
    its sides to keep.
    """

    prefix = "peel_"

    depth: RenderTarget
    sides: tuple[int, int]


@dataclass(frozen=True, eq=False)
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


class DepthPeeler:
    """Keeps a depth buffer for each layer, made when a frame first has that many."""

    def __init__(self, drawer: MeshDrawer, size: Size, msaa_samples: int) -> None:
        self._drawer, self._size, self._samples = drawer, size, msaa_samples
        self._targets: list[RenderTarget] = []
        self._queries: list[moderngl.Query] = []

    def layers(self, faces: list[Faces], solids: Solids, context: DrawContext) -> list[PeeledLayer] | None:
        """Gives the layers from the farthest to the nearest. `faces` come farthest first, and stay in that order.

        Whatever is behind the exact layers makes one more, unless too little of its light would get through them.
        None says that they overlap too little to be worth it, as the smoothed edges of holes do.
        """
        passed = 1 - min(one.least_opacity for one in faces)
        sortable = not any(one.batch and (one.is_glass or one.batch.material.is_faded) for one in faces)
        few = _FEW * self._size[0] * self._size[1] * max(self._samples, 1)
        layers: list[PeeledLayer] = []
        most: dict[int, int] = {}  # the most samples that each batch has had in a layer
        behind = None
        for number in range(EXACT_LAYERS + 1):
            if passed**number < _UNSEEN:
                break
            is_rest = number == EXACT_LAYERS
            target = self._target(0 if is_rest else number)
            if not is_rest:
                target.clear(context.region.scissor)
            state = RenderState(depth_write=False) if is_rest else DEPTH_TESTED
            into = replace(context, region=target.region(context.region.scissor))
            counts = self._draw(faces, solids, into, state, behind, "back" if number % 2 else "front")
            if number == 1 and sortable and sum(counts) < min(few, 0.15 * sum(most.values())):
                return None
            owners = [id(one.batch or one.item) for one in faces]
            for owner, count in zip(owners, counts, strict=True):
                most[owner] = max(most.get(owner, 0), count)
            counted = zip(faces, owners, counts, strict=True)
            found = [one for one, owner, count in counted if count > min(_STRAY_SHARE * most[owner], _STRAY_SAMPLES)]
            if not found:
                break
            layers.append(PeeledLayer(found, behind if behind and is_rest else Peel(target, (ON, ON))))
            behind = Peel(target, (BEHIND, BEHIND))
        return layers[::-1]

    def _draw(
        self,
        faces: list[Faces],
        solids: Solids,
        context: DrawContext,
        state: RenderState,
        behind: Peel | None,
        likely: str,
    ) -> list[int]:
        """Draws the depths behind a layer, and gives for each of `faces` at least its samples in the new one.

        The layers of closed shapes are fronts and backs by turns. With the `likely` side drawn first, the other
        passes no depth test, and so is never shaded for this layer.
        """
        nearest_first = faces[::-1]
        sides = [[one for one in nearest_first if (one.side == likely) == first] for first in (True, False)]
        groups = [[one] for side in sides for one in side] if len(faces) <= _MOST_QUERIES else sides
        while len(self._queries) < len(groups):
            self._queries.append(self._drawer.device.ctx.query(samples=True))
        for group, query in zip(groups, self._queries, strict=False):
            with query:
                for one in group:
                    self._draw_behind(one, solids, context, state, behind)
        counts = {id(one): query.samples for group, query in zip(groups, self._queries, strict=False) for one in group}
        return [counts[id(one)] for one in faces]

    def _draw_behind(
        self, faces: Faces, solids: Solids, context: DrawContext, state: RenderState, behind: Peel | None
    ) -> None:
        # No surface that a solid hides can be the nearest of all, so the first layer needs no test.
        inputs: tuple[UniformBlock, ...] = (behind,) if behind else ()
        defines: Defines = {"PEELS": 1, "MSAA_SAMPLES": self._samples} if behind else {}
        if behind and faces.fades_as_solid:
            inputs, defines = (*inputs, solids[faces.item]), defines | faces.solid_defines
        self._draw_depth(faces, replace(context, inputs=inputs), state, defines, faces.opacity_range)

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
        self, faces: Faces, context: DrawContext, state: RenderState, defines: Defines, opacities: tuple[float, float]
    ) -> None:
        item, batch, _ = faces
        defines = defines | faces.depth_defines(context)
        self._drawer.draw(
            item, batch, "surface/peel.frag", context, faces.culled(state), defines, opacity_range=opacities
        )

    def _target(self, number: int) -> RenderTarget:
        device = self._drawer.device
        while len(self._targets) <= number:
            depth = depth_texture(device, self._size, self._samples)
            self._targets.append(RenderTarget(device, device.ctx.framebuffer(depth_attachment=depth)))
        return self._targets[number]
