"""Tells what an object's effects do and read, taken together, from the names in their GLSL."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from vfxrender.effects.assembly import with_library_words
from vfxrender.effects.code import HOOKS
from vfxrender.effects.effect import Effect

_VERTEX_HOOKS = ("measure", "cut", "deform", "triangle", "copy")
_PROP_HOOKS = ("place", "shade_prop")


class EffectChain:
    """A chain is the effects of one object, in order.

    A "word" is a name that their hooks can reach. A member keeps its dot, as in `.uv`.
    """

    def __init__(self, effects: Iterable[Effect], *, on_pieces: bool = False) -> None:
        self.on_pieces = on_pieces
        self._effects = effects = tuple(effects)
        self.words = frozenset[str]().union(*(effect.code.mentions(*HOOKS) for effect in effects))
        shaping = (effect for effect in effects if effect.has(*_VERTEX_HOOKS))
        self.vertex_words = frozenset[str]().union(*(one.code.mentions("derive", *_VERTEX_HOOKS) for one in shaping))
        """These are the words of the hooks that decide where vertices go."""
        self.moves_by_rest = not self.vertex_words.isdisjoint((".rest", ".uv"))
        """This tells whether those hooks read `rest` or `uv`, which stick to the surface when it moves."""
        self.moves = any(effect.moves for effect in effects)
        self.projects = any(effect.header.space == "clip" and effect.has("deform") for effect in effects)
        """This tells whether an effect moves vertices in clip space, so the object is not drawn where it stands."""
        self.first_triangle_hook = next((n for n, one in enumerate(effects) if one.has("triangle")), len(effects))
        self.shatters = self.first_triangle_hook < len(effects)
        """This tells whether a `triangle` hook takes the mesh apart."""

        in_vertices = with_library_words(self.vertex_words)
        self.reads_camera = "camera" in with_library_words(self.words)
        own_hooks = [hook for hook in HOOKS if hook not in _PROP_HOOKS]
        own_words = frozenset[str]().union(*(effect.code.mentions(*own_hooks) for effect in effects))
        self.reads_time = _reads_time(with_library_words(own_words))
        """This tells whether the object itself changes with the clock. Its props are always given the time."""
        self.moves_with_camera = self.projects or "camera" in in_vertices
        self.moves_with_time = _reads_time(in_vertices)

    def __iter__(self) -> Iterator[Effect]:
        return iter(self._effects)

    def __len__(self) -> int:
        return len(self._effects)

    def __getitem__(self, number: int) -> Effect:
        return self._effects[number]


def _reads_time(words: frozenset[str]) -> bool:
    """Looks for the clock's `time` and `phase`. Its other members are the same throughout a clip."""
    return "clock" in words and not words.isdisjoint((".time", ".phase"))
