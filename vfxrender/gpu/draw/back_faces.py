"""Finds the back faces of a solid that show, so that the others need not be shaded.

With multisampling, llvmpipe shades even the fragments that fail the depth test. So a solid's front faces are drawn
first, and its back faces then go through occlusion queries, which shade nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import moderngl

from vfxrender.caching import may_reuse
from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.meshes import BACKS, FRONTS, MeshDrawer
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.gl.state import RenderState
from vfxrender.gpu.gl.targets import RenderTarget
from vfxrender.gpu.records.draw_item import Batch, DrawItem
from vfxrender.gpu.records.frame_state import FrameState
from vfxrender.gpu.resources.materials import OPAQUE

_PIXELS_TO_A_FACE = 2
_PIXELS_TO_A_QUERY = 256  # shading this many takes less time than waiting for a query
_RUNS, _FACES_TO_A_RUN = 8, 800  # a batch is tested in up to this many runs, each of at least this many faces
# The offset keeps rounding from letting a few samples through along every outline.
_IN_FRONT = BACKS._replace(depth_write=False, polygon_offset=(1 / 64, 2.0))

Tested = tuple[DrawItem, Batch]


class BackFaceTest:
    """Runs the occlusion queries for the back faces of one picture."""

    def __init__(self, drawer: MeshDrawer, size: Size) -> None:
        self._drawer, self._pixels = drawer, size[0] * size[1]
        self._queries: list[moderngl.Query] = []

    def are_hidden(self, item: DrawItem, state: FrameState) -> bool:
        """Tells without a query that none shows: it is a solid that nothing can turn inside out or cut open."""
        keeps_shape = not (item.renderable.effects.moves or item.renderable.item.posing)
        is_cut = state.view.eye[1] <= state.clip_below and item.safe_box.low[1] < state.clip_below
        pays = self._drawer.device.profile.faces_are_slow
        return pays and keeps_shape and not is_cut and item.is_solid_from(state.view)

    def to_test(self, item: DrawItem, state: FrameState) -> list[Batch]:
        """Gives the opaque batches whose back faces are drawn only where a query finds that they show."""
        if self.are_hidden(item, state) or not self.pays_for(item, len(state.visible)):
            return []
        return [batch for batch in item.batches if _has_opaque_backs(batch)]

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

    def in_front(self, item: DrawItem, batch: Batch, context: DrawContext, drawn: RenderTarget) -> list[Batch]:
        """Gives the runs of faces that have a pixel's worth of back faces in front of the depth in `drawn`."""
        context = replace(context, region=drawn.region(context.region.scissor))
        (counts,) = self._counted([(item, batch)], context, _IN_FRONT, holes=False)
        is_enough = sum(count for _, count in counts) >= max(drawn.framebuffer.depth_attachment.samples, 1)
        return [run for run, count in counts if count and is_enough]

    def draw_depth(self, tested: Sequence[Tested], context: DrawContext) -> list[list[Batch]]:
        """Draws both sides of these into a small depth pre-pass. Gives for each the runs whose backs show in that."""
        for item, batch in tested:
            self._drawer.depth(item, batch, context, FRONTS, holes=True)
        return [[run for run, count in one if count] for one in self._counted(tested, context, BACKS, holes=True)]

    def _counted(
        self, tested: Sequence[Tested], context: DrawContext, state: RenderState, *, holes: bool
    ) -> list[list[tuple[Batch, int]]]:
        """Gives the runs of each, with their samples that pass. It waits for the answers only once."""
        runs = [_runs(item, batch) for item, batch in tested]
        while len(self._queries) < sum(map(len, runs)):
            self._queries.append(self._drawer.device.ctx.query(samples=True))
        queries = iter(self._queries)
        for (item, _), own in zip(tested, runs, strict=True):
            for run in own:
                with next(queries):
                    self._drawer.depth(item, run, context, state, holes=holes)
        queries = iter(self._queries)
        return [[(run, next(queries).samples) for run in own] for own in runs]


def _has_opaque_backs(batch: Batch) -> bool:
    material = batch.material
    is_opaque = not material.may_blend if material.opacity_varies else batch.values.opacity >= OPAQUE
    return is_opaque and not (material.transmits or material.culls_back_faces)


def _runs(item: DrawItem, batch: Batch) -> list[Batch]:
    if item.renderable.plan.stage == "tube":  # which is always drawn whole
        return [batch]
    faces = batch.faces
    step = max(-(-len(faces) // _RUNS), _FACES_TO_A_RUN)
    return [batch._replace(faces=faces[start : start + step]) for start in range(0, len(faces), step)]
