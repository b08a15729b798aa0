"""`Faces` is what one draw call of the transparent pass draws."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal, NamedTuple

from vfxrender.arrays import Mask
from vfxrender.effects.assembly import Defines
from vfxrender.gpu.draw.context import DrawContext
from vfxrender.gpu.gl.buffers import FaceList
from vfxrender.gpu.gl.state import RenderState
from vfxrender.gpu.records.draw_item import Batch, DrawItem
from vfxrender.gpu.resources.materials import INVISIBLE, OPAQUE

_MOST_NUMBERS = 200_000  # llvmpipe draws this many faces in one call, and so numbers them in one series


class Faces(NamedTuple):
    """This is one draw call of the transparent pass: the faces of a batch that show one side, or a whole prop."""

    item: DrawItem
    batch: Batch | None = None
    side: Literal["front", "back"] | None = None
    subset: FaceList | None = None  # of the batch's faces, if only these can show

    @property
    def key(self) -> object:
        """This is the same whichever subset is left."""
        return self.item, id(self.batch), self.side

    @property
    def drawn(self) -> tuple[DrawItem, Batch | None]:
        """Gives the item and the batch that draw only the subset."""
        if not (self.batch and self.subset):
            return self.item, self.batch
        return replace(self.item, faces=self.subset), self.batch._replace(faces=range(self.face_count))

    @property
    def face_count(self) -> int:
        return len(self.subset.faces if self.subset else self.batch.faces if self.batch else self.item.mesh.faces)

    @property
    def is_numbered(self) -> bool:
        """Tells whether the triangles that are rasterised are the very faces of the batch, each of them once."""
        item, batch = self.item, self.batch
        if batch is None or not self.face_count or self.face_count > _MOST_NUMBERS:
            return False
        has_geometry_stage = item.renderable.effects.shatters or batch.material.resolved.is_wireframe
        return not (item.tessellation or item.inputs.pieces or has_geometry_stage)

    def only(self, kept: Mask) -> Faces:
        """Narrows it down further."""
        item, batch = self.drawn
        assert batch is not None
        return self._replace(
            subset=FaceList((item.faces or item.mesh).faces[batch.faces.start : batch.faces.stop][kept])
        )

    @property
    def is_glass(self) -> bool:
        return bool(self.batch and self.batch.material.transmits)

    @property
    def is_solid(self) -> bool:
        """Tells whether it is fully there all over: it neither fades nor has holes."""
        return bool(self.batch and not self.batch.material.opacity_varies and self.batch.values.opacity >= OPAQUE)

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
