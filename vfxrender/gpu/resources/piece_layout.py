"""`PieceLayout` says what each column of an object's table of pieces holds. pipeline/piece.glsl reads it."""

from __future__ import annotations

from itertools import count

from vfxrender.effects.assembly import Defines, PieceColumns
from vfxrender.effects.chain import EffectChain
from vfxrender.scene.keys.objects import Object
from vfxrender.scene.keys.pieces.layout import Pieces

# Every table begins with these columns, of four numbers each.
MATRIX = slice(0, 3)  # the rows of world_from_piece
PLACE = 3  # its centre at rest, and its number
LIFE = 4  # its time, its phase, its size in the world, and its Jacobian's step, negative if it is mirrored


class PieceLayout:
    """Numbers the columns of one object's table. Beyond the fixed ones, it has only those that the object needs."""

    def __init__(self, item: Object, pieces: Pieces) -> None:
        free, each = count(LIFE + 1), pieces.each

        def two_columns() -> int:
            return min(next(free), next(free))

        self.tint = next(free) if each.color or each.opacity else 0
        """This column has a piece's colour and opacity. A column that the table lacks is 0."""
        self.shape = two_columns() if pieces.split else 0
        """This is where a piece has its origin in the mesh, and half its extent."""
        self.effects = tuple(
            PieceColumns(
                tuple((name, next(free)) for name in pieces.varying_params(use)),
                two_columns() if _is_measured(item.chain, number, bool(item.posing)) else 0,
            )
            for number, use in enumerate(item.effects)
        )
        self.columns = next(free)
        self.defines: Defines = {"PIECES": 1, "PIECE_TINT": self.tint, "PIECE_SHAPE": self.shape}


def _is_measured(effects: EffectChain, number: int, is_posed: bool) -> bool:
    """Tells whether an effect needs more than the piece's bounds at rest."""
    effect = effects[number]
    has_moved = is_posed or any(effects[earlier].moves for earlier in range(number))
    return effect.has("measure") or (effect.traits.reads_bounds and (has_moved or effect.header.space != "object"))
