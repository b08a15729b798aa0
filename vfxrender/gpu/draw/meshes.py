"""Every draw call for an object, a copy or a prop goes through `MeshDrawer`."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import moderngl

from vfxrender.effects.assembly import Defines, baked
from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.detail import coarsened
from vfxrender.gpu.draw.instances import instances_to_draw
from vfxrender.gpu.draw.patches import patch_culling, patch_draws
from vfxrender.gpu.gl.buffers import Buffers
from vfxrender.gpu.gl.device import Device
from vfxrender.gpu.gl.program import Program
from vfxrender.gpu.gl.state import RenderState
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.records.draw_item import Batch, DrawItem
from vfxrender.gpu.records.view import View
from vfxrender.gpu.resources.materials import INVISIBLE

DEPTH_TESTED = RenderState(depth_test=True)
FRONTS, BACKS = DEPTH_TESTED._replace(cull="back"), DEPTH_TESTED._replace(cull="front")
_OTHER_SIDE: dict[Any, Any] = {"front": "back", "back": "front", None: None}


class MeshDrawer:
    """Picks an item's program, sets the state and the uniforms, and draws its triangles or patches."""

    def __init__(self, device: Device, buffers: Buffers) -> None:
        self.device, self._buffers = device, buffers
        self._primitives = device.ctx.query(primitives=True)
        self.triangles: int | None = None
        """While this is a number, the triangles that are drawn inside `counting` are added to it."""

    def color(
        self,
        item: DrawItem,
        batch: Batch | None,
        context: DrawContext,
        state: RenderState,
        defines: Defines | None = None,
        **uniforms: Any,
    ) -> None:
        """Shades one batch of an item, or a prop, which has none. `defines` overrule the pass's and the material's."""
        merged = context.defines | (batch.material.defines if batch else {}) | (defines or {})
        if item.role.kind == "props":  # as a constant, its number lets the compiler drop the other props' code
            merged |= baked(instance=item.inputs.instance.instance)
        self.draw(item, batch, "surface/surface.frag", context, state, merged, **uniforms)

    def draw(
        self,
        item: DrawItem,
        batch: Batch | None,
        fragment_stage: str,
        context: DrawContext,
        state: RenderState,
        defines: Defines,
        **uniforms: Any,
    ) -> None:
        """Draws with any fragment stage in `shaders/pipeline`, which gets only these `defines`."""
        program = item.renderable.shaders.raster(item.role, fragment_stage, defines | self.target_defines(context))
        self._draw(item, batch, program, context, state, uniforms)

    def depth(self, item: DrawItem, batch: Batch, context: DrawContext, state: RenderState, *, holes: bool) -> None:
        """Draws one batch without colour. With `holes` its material's opacity counts."""
        defines = batch.material.defines if holes and batch.material.may_be_translucent else {}
        defines = defines | {"CLIPS": 1} if context.defines.get("CLIPS") else defines
        self.draw(item, batch, "surface/depth.frag", context, state, defines)

    def depth_of_bodies(self, items: Iterable[DrawItem], context: DrawContext, error: float = 0.0) -> None:
        """Draws the depth of the objects that are in view. Copies and props neither cast shadows nor occlude.

        Their shapes may stray by `error` texels of the target, if that takes fewer faces.
        """
        counts_glass = context.raster.stipple and not context.raster.glass_apart
        for given in items:
            if given.is_body and given.is_seen_from(context.view):
                item = coarsened(given, context.view, context.region.viewport.viewport[3], error, is_shaded=False)
                is_solid = self.device.profile.faces_are_slow and item.is_solid_from(context.view)
                for batch in (one for one in item.batches if counts_glass or not one.material.is_clear):
                    if batch.material.opacity_varies or batch.values.opacity > INVISIBLE:
                        culls = is_solid or batch.material.hides_back_faces
                        self.depth(item, batch, context, FRONTS if culls else DEPTH_TESTED, holes=True)

    @contextmanager
    def counting(self, wanted: bool = True) -> Iterator[None]:
        """Counts the triangles of the draws in the block. A pass that draws some twice counts them once."""
        if self.triangles is None or not wanted:
            yield
            return
        with self._primitives:
            yield
        self.triangles += self._primitives.primitives

    def target_defines(self, context: DrawContext) -> Defines:
        """Gives the defines that suit a fragment stage to the target that it draws into."""
        is_late = self.device.profile.prefers_late_depth_test and context.region.framebuffer.samples > 1
        return {"LATE_DEPTH_TEST": 1} if is_late else {}

    def bind(
        self, program: Program, context: DrawContext, state: RenderState, *blocks: UniformBlock, **uniforms: Any
    ) -> None:
        """Sets everything that a draw call depends on."""
        self.device.state.apply(context.region, state._replace(clip_distances=program.clips, srgb=program.blends))
        program.bind(*context.blocks, *blocks, **uniforms)

    def _draw(
        self,
        item: DrawItem,
        batch: Batch | None,
        program: Program,
        context: DrawContext,
        state: RenderState,
        uniforms: dict[str, Any],
    ) -> None:
        pieces, blocks = item.inputs.pieces, (item.inputs, batch.values) if batch else (item.inputs,)
        faces = batch.faces if batch else range(len(item.mesh.faces))
        profile = self.device.profile
        more: tuple[UniformBlock, ...]
        if item.tessellation is None:
            mode, corners, step = moderngl.TRIANGLES, 3, profile.most_queued_faces
            draws, more = [faces[at : at + step] for at in range(0, len(faces), step)], ()
        else:
            culling = patch_culling(item, context.view)
            corners, patches = patch_draws(item, item.tessellation, culling, faces, profile)
            mode, draws, more = moderngl.PATCHES, list(patches), (item.tessellation, culling)
            self.device.ctx.patch_vertices = corners
        # A mirrored object's front faces wind the other way, so mirrored pieces are culled in a draw of their own.
        sides = (item.inputs.instance.handedness,) if pieces is None else pieces.table.sides if state.cull else (0,)
        array, queued = self._buffers.array(item.mesh, program, faces=item.faces), 0.0
        weight = item.tessellation.level**2 if item.tessellation and pieces else 1  # faces that one of the mesh's makes
        for side in sides:
            culled = state._replace(cull=_OTHER_SIDE[state.cull]) if side < 0 else state
            self.bind(program, context, culled, *blocks, *more, piece_side=side, **uniforms)
            for instances in self._instances(item, len(faces) * weight, context.view, state):
                for run in draws:
                    if queued >= profile.most_queued_faces:
                        self.device.ctx.finish()
                        queued = 0
                    array.render(mode, corners * len(run), corners * run.start, instances)
                    queued += len(run) * instances * weight

    def _instances(self, item: DrawItem, faces: float, view: View, state: RenderState) -> Iterator[int]:
        """Sets the instances of each draw call in turn, and gives how many they are."""
        if item.inputs.pieces is None:
            yield 1
            return
        numbers = instances_to_draw(item, view, farthest_first=state.blend is not None)
        most = math.ceil(self.device.profile.most_queued_faces / faces)
        for start in range(0, len(numbers), most):
            self._buffers.set_instances(some := numbers[start : start + most])
            yield len(some)
