"""Works out what an effect's GLSL may read and change. Nothing else looks into that text to decide what is drawn.

A trait errs on the safe side: it holds wherever the code that a hook can reach names the thing, for any purpose.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from vfxrender.effects.code import Code, words_in
from vfxrender.effects.preprocessing import without_comments
from vfxrender.effects.sources import lines_with_includes
from vfxrender.errors import NOWHERE

_SHAPING_HOOKS = ("measure", "cut", "deform", "triangle")
_PROP_HOOKS = ("place", "shade_prop")
_TIMED_PRODUCT = re.compile(r"(?:[-+*(,=?:<>]|\breturn)(?<!\+\+|--)\s*params\s*\.\s*(\w+)\s*\*\s*clock\s*\.\s*time\b")


class Traits(NamedTuple):
    """These are the traits of one effect, or of several together. Each says what its hooks may do."""

    reads_time: bool = False
    """The object itself changes with the clock. Its props are always given the time."""
    reads_camera: bool = False
    reads_bounds: bool = False
    derives_from_instant: bool = False
    """`derive` reads the clock or other objects."""

    moves_with_time: bool = False
    """This and the next five are about the hooks that decide where the vertices of the object and its copies go."""
    moves_with_camera: bool = False
    moves_by_normal: bool = False
    moves_by_part: bool = False
    moves_by_uv: bool = False
    moves_by_rest: bool = False
    """They read `rest` or `uv`, which stick to the surface when it moves."""
    shapes_with_time: bool = False
    """The clock changes the object's own shape, whatever the parameters are."""
    time_factors: frozenset[str] = frozenset()
    """Otherwise it does so only while one of these members of `Params` is not 0."""

    clips: bool = False
    passes_data: bool = False
    sets: frozenset[str] = frozenset()
    """These are the members of `Surface` to which the shading of the object and its copies may give any value."""
    resets_surface: bool = False
    """That shading may also give every member its plain value."""
    changes_opacity: bool = False
    """This is about the object itself, since copies and props are always blended."""
    blends: bool = False
    """It may leave the object partly opaque, which `discard` alone does not."""
    glows: bool = False

    reads_depth: bool = False
    """This and the next two are about an effect on the picture."""
    blurs: bool = False
    reads_clock: bool = False
    """It may know the time, or the length of the clip."""

    def changes(self, member: str) -> bool:
        """Tells whether a member of `Surface` may differ from the material's."""
        return self.resets_surface or member in self.sets


def together(all_traits: Iterable[Traits]) -> Traits:
    """Gives what any of several effects may do."""
    return Traits(*(reduce(or_, values) for values in zip(Traits(), *all_traits, strict=True)))


@cache
def _library() -> Code:
    text = without_comments("\n".join(lines_with_includes("lib/effect.glsl")))
    return Code(text.replace("\nuniform ", "\n"), NOWHERE)


@cache
def _members(struct: str) -> frozenset[str]:
    return frozenset(re.findall(r"(\w+);", _library().definition(struct)))


class _Reach:
    """This is the code that some hooks can reach. `"camera" in reach` looks for a name, and `".uv"` for a member."""

    def __init__(self, code: Code, hooks: Iterable[str]) -> None:
        """`derive` runs before each of the others, so it counts with them."""
        present = [hook for hook in hooks if hook in code.hooks]
        self.text = code.reached_text([*present, "derive"] if present else ())
        self._words = words_in(self.text)
        # Macros are left only where the compiler has to expand them. Then any word may turn out to be anything.
        macros = "\n".join(re.findall(r"#\s*define\b.*", self.text))
        self.has_macros, self._pastes = bool(macros), "##" in macros
        if macros:
            self._words = {dot + word.lstrip(".") for word in self._words for dot in ("", ".")}
        self._constructed = set(re.findall(r"\b(\w+)\s*\(", self.text)) | words_in(macros)
        if "Point" in self._constructed:
            self._words |= {".clip", ".data"}
        if self._words:  # `pixel_size` brings in `camera`, for instance
            through_library = words_in(_library().reached_text(self._words, hooks_only=False))
            self._words |= {word for word in through_library if not word.startswith(".")}

    def __contains__(self, word: str) -> bool:
        return self._pastes or word in self._words

    @property
    def reads_time(self) -> bool:
        """Looks for the clock's `time` and `phase`. Its other members are the same throughout a clip."""
        return "clock" in self and (".time" in self or ".phase" in self)

    @property
    def surface_members(self) -> frozenset[str]:
        """Gives the members of `Surface` that it names. A member of a variable of another type does not count."""
        if not self.text:
            return frozenset()
        if "Surface" in self._constructed or self._pastes:
            return _members("Surface")
        if self.has_macros:
            return frozenset(member for member in _members("Surface") if f".{member}" in self)
        others = "|".join(["Params", *re.findall(r"\bstruct\s+(\w+)", self.text)])
        holders = set(re.findall(rf"\b(?:{others})\s+(\w+)", self.text)) - self._surfaces()
        accesses = re.findall(r"(\w*)\s*\.\s*(?=(\w+))", self.text)
        return _members("Surface") & {member for holder, member in accesses if holder not in holders}

    def _surfaces(self) -> set[str]:
        """Gives every name that is declared as a `Surface` somewhere."""
        names = set[str]()
        for rest in re.findall(r"\bSurface\b(?=([^;{]*))", self.text):
            while (flat := re.sub(r"\([^()]*\)|\[[^][]*\]", " ", rest)) != rest:
                rest = flat
            names.update(re.findall(r"(?:^|,)\s*(\w+)\s*(?=[,=)]|$)", rest))
        return names

    def time_factors(self) -> frozenset[str]:
        """Gives the parameters that the time is multiplied by, if it is used in no other way and they never change."""
        factors = _TIMED_PRODUCT.findall(self.text)
        members = re.findall(r"\.\s*([A-Za-z_]\w*)", self.text)
        is_plain = not self.has_macros and "Params" not in self._constructed
        is_plain &= set(re.findall(r"\b(\w+)\s+params\b", self.text)) <= {"Params", "return"}
        is_only_use = members.count("time") + members.count("phase") == len(factors)
        is_only_use &= all(members.count(factor) == factors.count(factor) for factor in factors)
        return frozenset(factors if is_plain and is_only_use else ())


def traits_of(code: Code, space: str) -> Traits:
    whole = _Reach(code, code.hooks)
    own = _Reach(code, code.hooks.keys() - _PROP_HOOKS)
    vertices, shape = _Reach(code, (*_SHAPING_HOOKS, "copy")), _Reach(code, _SHAPING_HOOKS)
    shading, own_shading = _Reach(code, ("shade", "shade_copy")), _Reach(code, ("shade",))
    derive = _Reach(code, ("derive",))
    time_factors = shape.time_factors() if shape.reads_time else frozenset()
    # A hole that `discard` makes is no different from one that has no opacity.
    makes_holes = "opacity" in own_shading.surface_members or "discard" in own_shading
    return Traits(
        reads_time=own.reads_time,
        reads_camera="camera" in whole or (space == "clip" and makes_holes),
        reads_bounds="bounds" in whole,
        derives_from_instant=any(word in derive for word in ("clock", "listed_spheres", "age_of", ".first_age")),
        moves_with_time=vertices.reads_time,
        moves_with_camera="camera" in vertices,
        moves_by_normal=".normal" in vertices,
        moves_by_part=".part" in vertices,
        moves_by_uv=".uv" in vertices,
        moves_by_rest=".uv" in vertices or ".rest" in vertices,
        shapes_with_time=shape.reads_time and not time_factors,
        time_factors=time_factors,
        clips=".clip" in whole,
        passes_data=".data" in whole,
        sets=shading.surface_members,
        resets_surface="plain_surface" in shading,
        changes_opacity=makes_holes or "plain_surface" in own_shading,
        blends="opacity" in own_shading.surface_members or "plain_surface" in own_shading,
        glows=".emissive" in whole or ".glow" in whole or "emissive" in shading.surface_members,
        reads_depth="depth_at" in whole,
        blurs="blurred_at" in whole,
        reads_clock="clock" in whole,
    )
