"""Describes an object's pieces at one instant, as a table with a row for each that every shader stage can read."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.caching import Immutable
from vfxrender.frozen import frozen
from vfxrender.geometry.outline import extremes
from vfxrender.gpu.gl.textures import DataTexture, Textures
from vfxrender.gpu.gl.uniforms import UniformBlock
from vfxrender.gpu.resources.piece_layout import LIFE, MATRIX

_WIDTH = 4096  # of the texture, as pipeline/piece.glsl has it
_LARGEST = 16
CLOUD_POINTS = 100_000  # about the most that stand for all the pieces of one object


@frozen
class PieceTable(Immutable):
    """The table holds the numbers that `PieceLayout` describes. They are uploaded when a shader first reads them."""

    textures: Textures
    values: Floats  # (columns, pieces, 4)
    middle: Floats  # the centre of a piece in its own space

    @cached_property
    def world_from_piece(self) -> Floats:
        """Gives each piece's matrix, as (pieces, 3, 4)."""
        return self.values[MATRIX].swapaxes(0, 1)

    @cached_property
    def centers(self) -> Floats:
        """Gives where the pieces are in the world, before their effects."""
        return (self.values[MATRIX].reshape(-1, 4) @ np.array([*self.middle, 1], "f4")).reshape(3, -1).T

    @property
    def sizes(self) -> Floats:
        return self.values[LIFE, :, 2]

    @cached_property
    def sides(self) -> tuple[int, ...]:
        """Gives the handednesses that occur: 1, and -1 for a mirrored piece."""
        mirrored = self.values[LIFE, :, 3] < 0
        return (1,) * (not mirrored.all()) + (-1,) * bool(mirrored.any())

    def representatives(self, most: int) -> Ints:
        """Gives about `most` rows that stand for all: the outermost, the largest and evenly picked ones."""
        rows = len(self.sizes)
        if rows <= max(most, _LARGEST):
            return np.arange(rows)
        largest = np.argpartition(self.sizes, -_LARGEST)[-_LARGEST:]
        return np.unique(np.r_[extremes(self.centers), largest, np.linspace(0, rows - 1, most).astype(int)])

    @cached_property
    def _texture(self) -> DataTexture:
        texels = self.values.reshape(-1, 4)
        width = min(len(texels), _WIDTH)
        padding = np.zeros((-len(texels) % width, 4), "f4")
        return DataTexture(self.textures, np.concatenate([texels, padding]).reshape(-1, width, 4))

    def use(self, unit: int) -> None:
        self._texture.use(unit)


@frozen
class PieceUniforms(UniformBlock):
    """These are the uniforms of pipeline/piece.glsl."""

    prefix = "piece_"

    table: PieceTable
    rows: int  # fewer than `total` where only some pieces are worked out, for the clip's bounds
    total: int
    shapes: int  # how many rows one instance of the object's mesh draws
    period: float  # the time at which a piece's phase is 1

    @property
    def copies(self) -> int:
        return self.rows // self.shapes

    def some_copies(self, points_in_a_copy: int) -> Ints:
        """Gives the copies whose points stand for all in the bounds. Only in a crowd are any left out."""
        # A sample is padded by up to two vertices, which must not leave a copy out of a complete one.
        most = CLOUD_POINTS // max(points_in_a_copy - 2, 1)
        if most >= self.copies:
            return np.arange(self.copies)
        return np.unique(self.table.representatives(max(most, 1) * self.shapes) // self.shapes)
