"""Finds which faces a peeled layer has and which lie behind it, so that a CPU need not draw the others."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate

import moderngl
import numpy as np

from vfxrender.gpu.draw.faces import Faces

_BINDING, _FLAGS_TO_A_FACE = 0, 4  # as in pipeline/surface/peel.frag


class FaceFlags:
    """While a layer is peeled, each face notes in a storage buffer whether it is on the last one, or behind that."""

    def __init__(self, ctx: moderngl.Context, faces: Sequence[Faces]) -> None:
        numbered = [one for one in faces if one.is_numbered]
        starts = [*accumulate((one.face_count for one in numbered), initial=0)]
        self._ctx, self._buffer = ctx, ctx.buffer(bytes(4 * _FLAGS_TO_A_FACE * max(starts[-1], 1)))
        self._buffer.bind_to_storage_buffer(_BINDING)
        self.first_faces = {one.key: start for one, start in zip(numbered, starts, strict=False)}
        """This gives, by the key of each that can be narrowed, the place of its first face in the buffer."""

    def split(self, faces: Sequence[Faces]) -> tuple[list[Faces], list[Faces]]:
        """Narrows those that were drawn to the faces that are on the last layer, and to those that reach behind it."""
        self._ctx.memory_barrier()
        _, on, behind, both = np.frombuffer(self._buffer.read(), "u4").reshape(-1, _FLAGS_TO_A_FACE).T > 0
        return self._narrowed(faces, on | both), self._narrowed(faces, behind | both)

    def _narrowed(self, faces: Sequence[Faces], kept: np.ndarray) -> list[Faces]:
        firsts = self.first_faces
        return [one.only(kept[firsts[one.key] :][: one.face_count]) if one.key in firsts else one for one in faces]
