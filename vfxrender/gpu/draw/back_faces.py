"""Finds the back faces of a solid that show, so that the others need not be shaded.

With multisampling, llvmpipe shades even the fragments that fail the depth test. So a solid's front faces are drawn
first, and its back faces then go through occlusion queries, which shade nothing.
"""

from __future__ import annotations

from dataclasses import replace

from vfxrender.caching import may_reuse
from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.draw.meshes import DEPTH_TESTED, MeshDrawer
from vfxrender.gpu.gl.rect import Size
from vfxrender.gpu.gl.state import RenderState
from vfxrender.gpu.gl.targets import RenderTarget
from vfxrender.gpu.records.draw_item import Batch, DrawItem

_PIXELS_TO_A_FACE = 2
_PIXELS_TO_A_QUERY = 256  # shading this many takes less time than waiting for a query
_RUNS, _FACES_TO_A_RUN = 8, 500  # a batch is tested in up to this many runs, each of at least this many faces
_NEAREST = DEPTH_TESTED._replace(depth_write=False, cull="front")
# The offset keeps rounding from letting a few samples through along every outline.
_IN_FRONT = _NEAREST._replace(polygon_offset=(1 / 64, 2.0))


class BackFaceTest:
    """Runs the occlusion queries for the back faces of one picture."""

    def __init__(self, drawer: MeshDrawer, size: Size) -> None:
        self._drawer, self._pixels = drawer, size[0] * size[1]
        self._query = drawer.device.ctx.query(samples=True)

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
        depth = drawn.framebuffer.depth_attachment
        context = replace(context, region=drawn.region(context.region.scissor))
        return self._runs(item, batch, context, _IN_FRONT, max(depth.samples, 1))

    def nearest(self, item: DrawItem, batch: Batch, context: DrawContext, pre_pass: RenderTarget) -> list[Batch]:
        """Does the same more cheaply, with a small depth pre-pass that has both sides of every face in it."""
        return self._runs(item, batch, replace(context, region=pre_pass.region()), _NEAREST, 1)

    def _runs(self, item: DrawItem, batch: Batch, context: DrawContext, state: RenderState, least: int) -> list[Batch]:
        def passing(run: Batch) -> int:
            with self._query:
                self._drawer.depth(item, run, context, state, holes=False)
            return self._query.samples

        if passing(batch) < least:
            return []
        faces = batch.faces
        step = max(-(-len(faces) // _RUNS), _FACES_TO_A_RUN)
        runs = [batch._replace(faces=faces[start : start + step]) for start in range(0, len(faces), step)]
        return runs if len(runs) == 1 else [run for run in runs if passing(run)]
