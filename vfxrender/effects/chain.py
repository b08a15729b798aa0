"""Tells what an object's effects do and read, taken together."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from vfxrender.effects.effect import Effect

if TYPE_CHECKING:
    from vfxrender.effects.traits import Traits


class EffectChain:
    """A chain is the effects of one object, in order."""

    def __init__(self, effects: Iterable[Effect], *, on_pieces: bool = False) -> None:
        self.on_pieces = on_pieces
        self._effects = effects = tuple(effects)
        self.moves = any(effect.moves for effect in effects)
        self.projects = any(effect.header.space == "clip" and effect.has("deform") for effect in effects)
        """This tells whether an effect moves vertices in clip space, so the object is not drawn where it stands."""
        self.first_triangle_hook = next((n for n, one in enumerate(effects) if one.has("triangle")), len(effects))
        self.shatters = self.first_triangle_hook < len(effects)
        """This tells whether a `triangle` hook takes the mesh apart."""

    @cached_property
    def traits(self) -> Traits:
        """Gives what any of them may do."""
        from vfxrender.effects.traits import together

        return together(effect.traits for effect in self._effects)

    @property
    def moves_with_camera(self) -> bool:
        return self.projects or self.traits.moves_with_camera

    def __iter__(self) -> Iterator[Effect]:
        return iter(self._effects)

    def __len__(self) -> int:
        return len(self._effects)

    def __getitem__(self, number: int) -> Effect:
        return self._effects[number]
