"""Finds the back faces of a solid that show, so that the others need not be shaded.

With multisampling, llvmpipe shades even the fragments that fail the depth test. So a solid's front faces are drawn
first, and its back faces then go through occlusion queries, which shade nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import moderngl
import numpy as np

from vfxrender.caching import Cache, may_reuse
from vfxrender.gpu.draw.context import DrawContext, RasterUniforms
from vfxrender.gpu.draw.meshes import BACKS, FRONTS, MeshDrawer
from vfxrender.gpu.gl.rect import Size, reduced
from vfxrender.gpu.gl.state import RenderState
from vfxrender.gpu.gl.targets import RenderTarget, depth_target
from vfxrender.gpu.records.draw_item import Batch, DrawItem
from vfxrender.gpu.records.frame_state import NO_FLOOR, FrameState
from vfxrender.gpu.records.view import Camera, View
from vfxrender.gpu.resources.materials import OPAQUE

_ROWS = 360  # of the target in which an item is tested alone
_PIXELS_TO_A_FACE = 2
_PIXELS_TO_A_QUERY = 256  # shading this many takes less time than waiting for a query
_RUNS, _FACES_TO_A_RUN = 8, 800  # a batch is tested in up to this many runs, each of at least this many faces
# The offset keeps rounding from letting a few samples through along every outline.
_IN_FRONT = BACKS._replace(depth_write=False, polygon_offset=(1 / 64, 2.0))

Tested = tuple[DrawItem, Batch]


class BackFaceTest:
    """Runs the occlusion queries for the back faces of one picture."""

    def __init__(self, drawer: MeshDrawer, size: Size) -> None:
        self._drawer, self._size, self._pixels = drawer, size, size[0] * size[1]
        self._in_front = dict[str, Cache[list[range]]]()  # by object
        self._queries: list[moderngl.Query] = []

    def are_hidden(self, item: DrawItem, state: FrameState) -> bool:
        """Tells without a query that none shows: it is a solid, and the floor has not cut it open."""
        is_cut = state.view.eye[1] <= state.clip_below and item.safe_box.low[1] < state.clip_below
        pays = self._drawer.device.profile.faces_are_slow
        return pays and not is_cut and item.is_solid_from(state.view)

    def to_test(self, item: DrawItem, state: FrameState) -> list[Batch]:
        """Gives the opaque batches whose back faces are drawn only where a query finds that they show."""
        if self.are_hidden(item, state) or not self.pays_for(item, len(state.visible)):
            return []
        return [batch for batch in item.batches if _is_opaque(batch) and not batch.material.culls_back_faces]

    def pays_for(self, item: DrawItem, crowd: int) -> bool:
        """Tells whether its back faces are probably hidden, and finding that out is quicker than drawing them.

        `crowd` is the number of items in the picture.
        """
        box, pieces = item.mesh.box, item.inputs.pieces
        mesh = item.faces or (item.mesh if pieces else item.deformation.feedback_mesh)
        faces = len(mesh.faces) * (pieces.copies if pieces else 1)
        is_thick = float(box.extent.min()) > 0.02 * box.size
        is_cheap = (
            self._drawer.device.profile.shades_hidden_fragments
            and max(faces * _PIXELS_TO_A_FACE, crowd * _PIXELS_TO_A_QUERY) < self._pixels
        )
        return is_cheap and is_thick and not item.renderable.effects.shatters and may_reuse()

    def in_front(self, item: DrawItem, batch: Batch, state: FrameState, clips: object) -> list[Batch]:
        """Gives the runs of faces that have back faces in front of their item's own front faces.

        `clips` says whether the floor cuts it. The answer holds for as long as the item and the camera stay the same.
        """
        depths = state.view.local(item.safe_box.corners)[2]
        near = max(state.view.near, float(depths.min()) - 0.01 * float(np.ptp(depths)))
        view = replace(state.view, near=near, far=near + 1.1 * float(np.ptp(depths)) + 1e-3 * abs(near))
        if item.renderable.effects.projects:  # which may move it in depth too
            view = state.view
        kept = self._in_front.setdefault(item.renderable.name, Cache(len(item.batches)))
        number = next(index for index, one in enumerate(item.batches) if one is batch)
        shown = kept.get(self._tested_alone, item, number, view, state.rays, state.clip_below if clips else None)
        return [batch._replace(faces=faces) for faces in shown]

    def _tested_alone(
        self, item: DrawItem, number: int, view: View, camera: Camera, clip_below: float | None
    ) -> list[range]:
        self._own_depth.clear()
        raster = RasterUniforms(through_camera=True, clip_below=NO_FLOOR if clip_below is None else clip_below)
        context = DrawContext(self._own_depth.region(), view, camera, raster, {"CLIPS": clip_below is not None})
        for batch in filter(_is_opaque, item.batches):
            self._drawer.depth(item, batch, context, FRONTS, holes=True)
        (counts,) = self._counted([(item, item.batches[number])], context, _IN_FRONT)
        return [run.faces for run, count in counts if count]

    @cached_property
    def _own_depth(self) -> RenderTarget:
        return depth_target(self._drawer.device, reduced(self._size, _ROWS, step=0.5))

    def draw_depth(self, tested: Sequence[Tested], context: DrawContext) -> list[list[Batch]]:
        """Draws both sides of these into a small depth pre-pass. Gives for each the runs whose backs show in that."""
        for item, batch in tested:
            self._drawer.depth(item, batch, context, FRONTS, holes=True)
        return [[run for run, count in one if count] for one in self._counted(tested, context, BACKS)]

    def _counted(
        self, tested: Sequence[Tested], context: DrawContext, state: RenderState
    ) -> list[list[tuple[Batch, int]]]:
        """Gives the runs of each, with their samples that pass. It waits for the answers only once."""
        runs = [_runs(item, batch) for item, batch in tested]
        while len(self._queries) < sum(map(len, runs)):
            self._queries.append(self._drawer.device.ctx.query(samples=True))
        queries = iter(self._queries)
        for (item, _), own in zip(tested, runs, strict=True):
            for run in own:
                with next(queries):
                    self._drawer.depth(item, run, context, state, holes=True)
        queries = iter(self._queries)
        return [[(run, next(queries).samples) for run in own] for own in runs]


def _is_opaque(batch: Batch) -> bool:
    material = batch.material
    is_opaque = not material.may_blend if material.opacity_varies else batch.values.opacity >= OPAQUE
    return is_opaque and not material.transmits


def _runs(item: DrawItem, batch: Batch) -> list[Batch]:
    if item.renderable.plan.stage == "tube":  # which is always drawn whole
        return [batch]
    faces = batch.faces
    step = max(-(-len(faces) // _RUNS), _FACES_TO_A_RUN)
    return [batch._replace(faces=faces[start : start + step]) for start in range(0, len(faces), step)]
