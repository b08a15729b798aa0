"""Reads and checks effect files, and lists those that come with vfxrender."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from vfxrender import limits
from vfxrender.effects.code import HOOKS, PICTURE_HOOKS, Code, words_in
from vfxrender.effects.header import HEADER, Header, Param
from vfxrender.effects.preprocessing import blank, preprocessed_effect
from vfxrender.errors import InputError, Problem, Where, quoted, suggestion
from vfxrender.files import Files, local_path
from vfxrender.frozen import frozen
from vfxrender.resources import bundled
from vfxrender.values.nodes import Mapping, Scalar, canonical, parse
from vfxrender.values.reading import Reading

if TYPE_CHECKING:
    from vfxrender.effects.traits import Traits

# A verbose pattern of GLSL's keywords that someone might give to a parameter. It is compiled when first used.
_RESERVED = """
    active|asm|attribute|bool|break|buffer|case|cast|centroid|class|coherent|common|const|continue|default|discard|do
    |double|else|enum|extern|external|false|filter|fixed|flat|float|for|goto|half|highp|if|in|inline|inout|input|int
    |interface|invariant|layout|length|long|lowp|mediump|namespace|noinline|noperspective|out|output|packed|partition
    |patch|precise|precision|public|readonly|resource|restrict|return|row_major|sample|sampler|shared|short|sizeof|smooth
    |static|struct|subroutine|superp|switch|template|this|true|typedef|uint|uniform|union|unsigned|using|varying|void
    |volatile|while|writeonly|[bdfhiu]?vec[234]|d?mat[234](x[234])?|[iu]?(sampler|image)([123]D|Cube|Buffer)\\w*"""
_NEEDS = {"copies": ("copy", "shade_copy"), "props": ("place",), "growth": ("grow",)}
_NEEDS |= {"grains": ("move_grain",), "outlines": ("trace_outline",)}


@frozen
class Effect:
    """An effect is one checked effect file: its header and its GLSL."""

    name: str
    header: Header
    code: Code

    @cached_property
    def params(self) -> dict[str, Param]:
        """Gives the parameters by their canonical names."""
        return {canonical(name): param for name, param in self.header.params.items()}

    @cached_property
    def members(self) -> dict[str, str]:
        """Gives the name that each parameter has in the shader's `Params`."""
        spelled = {canonical(name): name.replace("-", "_") for name in self.header.params}
        return {name: member + "_" * bool(re.fullmatch(_RESERVED, member, re.X)) for name, member in spelled.items()}

    @cached_property
    def traits(self) -> Traits:
        from vfxrender.effects.traits import traits_of

        return traits_of(self.code, self.header.space)

    @property
    def is_builtin(self) -> bool:
        return Path(self.code.where.folder) == bundled("shaders") / "effects"

    @property
    def is_on_picture(self) -> bool:
        """Tells whether it belongs under a scene's `post`, and not under an object's `effects`."""
        return self.header.space == "picture"

    def has(self, *hooks: str) -> bool:
        return any(hook in self.code.hooks for hook in hooks)

    @property
    def derives_mesh(self) -> bool:
        """Tells whether it draws grains or outlines."""
        return bool(self.header.grains or self.header.outlines)

    @property
    def moves(self) -> bool:
        """Tells whether it changes the object's shape in the scene. A clip-space effect does not."""
        return self.header.space != "clip" and self.has("deform", "triangle")


def builtin_names(*, on_picture: bool | None = None) -> list[str]:
    """Gives the names of the built-in effects. `on_picture` selects those on the picture, or those on objects."""
    names = sorted(path.stem for path in (bundled("shaders") / "effects").glob("*.glsl"))
    return [name for name in names if on_picture is None or builtin(name).is_on_picture == on_picture]


@cache
def builtin(name: str) -> Effect:
    if (word := canonical(name)) not in (names := builtin_names()):
        hint = suggestion(word, names) or '; "vfxrender effects" lists them, and the name of your own ends in .glsl'
        raise InputError(f"there is no effect {quoted(name)}{hint}")
    return read_effect(bundled("shaders") / "effects" / f"{word}.glsl", Files())


def named_effect(name: str, folder: str, files: Files) -> Effect:
    """Gives a built-in effect, or reads the user's own file, whose path is relative to `folder`."""
    return read_effect(local_path(name, folder), files) if name.lower().endswith(".glsl") else builtin(name)


def glsl_text(path: Path, files: Files) -> str:
    # Only comments can hold anything but ASCII, so a byte of another encoding does no harm.
    return re.sub(r"\r\n?", "\n", files.read(path, limits.SCENE_BYTES).decode("utf-8-sig", errors="replace"))


def read_effect(path: Path, files: Files) -> Effect:
    where, text = Where(str(path), 1, 1, str(path.parent)), glsl_text(path, files)
    opening = re.search(r"/\*[ \t]?---[- \t]*$", text, re.MULTILINE)
    closing = opening and re.compile(r"^[ \t]*-{3,}[ \t]*\*/", re.MULTILINE).search(text, opening.end())
    if not opening or not closing:
        message = "an effect file is UTF-8 text that begins with a YAML header between the lines /*--- and ---*/"
        raise InputError(message, where)
    reading = Reading.new(files)
    first_line = where._replace(line=text.count("\n", 0, opening.start()) + 1)
    node = parse(text[opening.end() : closing.start()], first_line, reading.log.problems)
    try:
        header = HEADER.read(
            Mapping((), where) if isinstance(node, Scalar) and node.empty else node, "the header", reading
        )
        # Blanked, because the header's own text may hold a */.
        code = text[: opening.start()] + blank(text[opening.start() : closing.end()]) + text[closing.end() :]
        known = PICTURE_HOOKS if header.space == "picture" else HOOKS
        effect = Effect(path.stem, header, Code(preprocessed_effect(code, where), where, known))
        reading.log.problems = reading.log.problems or _mistakes(effect, where) or _wrong_defaults(effect, files)
    except InputError as error:
        reading.log.problems += error.located(where)
    if reading.log.problems:
        raise InputError(reading.log.problems)
    return effect


def _wrong_defaults(effect: Effect, files: Files) -> list[Problem]:
    """A user's defaults are judged even where the scene gives a value. A test judges the built-in ones."""
    reading = Reading.new(files)
    for name, param in () if effect.is_builtin else effect.params.items():
        if param.default is not None and not param.auto and param.type not in ("image", "objects"):
            with reading.log.noting(param.default.where):
                param.kind.read(param.default, name, reading)
    return reading.log.problems


def _picture_mistakes(effect: Effect, where: Where) -> Iterator[Problem]:
    code = effect.code
    called = words_in(code.reached_text(PICTURE_HOOKS))
    if not effect.has("picture"):
        yield Problem(f'an effect on the picture needs the hook "{PICTURE_HOOKS["picture"]}"', where)
    for item in code.items:
        if item.signature and (name := item.names[0]) in HOOKS and name not in called:
            yield Problem(
                f"{name} is a hook of effects on objects, not of those on the picture", code.place(item.start)
            )
    for name, param in effect.params.items():
        if param.type == "objects":
            yield Problem(f"{name} cannot list objects, because an effect on the picture sees none", param.where)


def _mistakes(effect: Effect, where: Where) -> list[Problem]:
    header, problems = effect.header, list[Problem]()
    # A misspelled hook is only a warning, unless the effect cannot work without it.
    is_incomplete = not effect.has("picture") if effect.is_on_picture else not effect.code.hooks
    is_incomplete |= any(getattr(header, word) and not effect.has(*hooks) for word, hooks in _NEEDS.items())
    if is_incomplete and (misses := list(effect.code.near_misses())):
        return misses
    if effect.is_on_picture:
        problems += _picture_mistakes(effect, where)
    elif not effect.code.hooks and "picture" in effect.code.names:
        problems.append(Problem("picture is a hook only in an effect whose header says space: picture", where))
    elif not effect.code.hooks:
        hint = "vfxrender owns main(), so write" if "main" in effect.code.names else "write"
        problems.append(Problem(f'this effect has no hook; {hint} one such as "{HOOKS["deform"]}"', where))
    if header.space == "clip" and set(effect.code.hooks) - {"derive", "deform", "shade"}:
        problems.append(Problem("a clip-space effect can only have the hooks derive, deform and shade", where))
    for word, hooks in _NEEDS.items():
        if bool(getattr(header, word)) != effect.has(*hooks):
            problems.append(Problem(f"the header's {word} and the hook {hooks[0]} each need the other", where))
    for name, param in header.params.items():
        if not re.fullmatch(r"(?!gl_)[A-Za-z](?:[-_]?[A-Za-z0-9])*", name):
            problems.append(Problem(f"a parameter's name is letters, digits and _, unlike {quoted(name)}", param.where))
        if param.min is not None and param.max is not None and param.min > param.max:
            problems.append(Problem(f"the parameter {name} has a min above its max", param.where))
        if param.type == "choice" and not param.choices:
            problems.append(Problem(f"the parameter {name} needs its choices", param.where))
    if len(effect.params) < len(header.params):
        problems.append(Problem("two parameters differ only in letter case; rename one", where))
    numbers = [name for name, param in effect.params.items() if param.type in ("float", "int")]
    named = [name for part in (header.copies, header.growth, header.grains) if part for name in vars(part).values()]
    for name in filter(None, (*named, *(param.history for param in header.params.values()))):
        if name not in numbers:
            problems.append(Problem(f"the header names {quoted(name)}, which is not a number parameter", where))
    # Python reads these itself, so the shader cannot be the one to derive them.
    counted = [*vars(header.copies).values()] if header.copies else []
    counted += [header.growth and header.growth.segments, *(param.history for param in header.params.values())]
    for name, param in effect.params.items():
        if param.auto and name in counted:
            problems.append(Problem(f"{name} cannot be auto, because it is needed before the shader runs", param.where))
    return problems
