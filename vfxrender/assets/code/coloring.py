"""Colours code with Pygments, which only reads it."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from vfxrender.assets.terminal.palettes import PALETTES
from vfxrender.assets.text.grid import Rgb, Row, Run, cells_of, mixed
from vfxrender.errors import InputError, quoted, suggestion
from vfxrender.frozen import frozen

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_TAB = 4  # cells
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")
_RED, _GREEN, _YELLOW, _BLUE, _PURPLE, _CYAN, _GREY = 1, 2, 3, 4, 5, 6, 8
_KINDS = {
    _RED: "Generic.Deleted Generic.Error Name.Builtin.Pseudo Name.Tag",
    _GREEN: "Literal.String Literal.Scalar Generic.Inserted Generic.Prompt Comment.PreprocFile",
    _YELLOW: "Literal.Number Keyword.Constant Keyword.Type Name.Class Name.Constant Name.Exception Name.Attribute",
    _BLUE: "Name.Function Name.Call Name.Decorator Generic.Heading Generic.Subheading",
    _PURPLE: "Keyword Operator.Word Comment.Preproc Literal.String.Interpol Literal.String.Affix",
    _CYAN: "Operator Name.Builtin Name.Variable Name.Label Literal.String.Escape Literal.String.Regex",
    _GREY: "Comment Generic.Output",
}
"""The themes `dark` and `light` give these kinds of token the colours of a terminal of the same theme."""


class Ink(NamedTuple):
    """This is how one kind of token is written."""

    color: Rgb
    bold: bool = False
    italic: bool = False


@frozen
class CodeTheme:
    """A kind of token that has no ink of its own has its parent's. The kind "" is the root."""

    paper: Rgb
    inks: dict[str, Ink]

    def ink(self, kind: str) -> Ink:
        return self.inks.get(kind) or self.ink(kind.rpartition(".")[0])

    def faint(self, share: float) -> Rgb:
        """Gives a colour between the paper and the plain text."""
        return mixed(self.paper, self.inks[""].color, share)


@lru_cache(16)
def theme_named(name: str) -> CodeTheme:
    """Takes `dark`, `light` or a style of Pygments."""
    if palette := PALETTES.get(name):
        inks = {kind: Ink(palette.indexed(color)) for color, kinds in _KINDS.items() for kind in kinds.split()}
        return CodeTheme(palette.background, inks | {"": Ink(palette.foreground)})
    from PIL.ImageColor import getrgb
    from pygments.styles import get_all_styles, get_style_by_name

    if name not in (names := sorted(get_all_styles())):
        hint = suggestion(name, [*PALETTES, *names]) or "; use dark, light or a style of Pygments, such as monokai"
        raise InputError(f"there is no theme {quoted(name)}{hint}")

    def rgb(code: str) -> Rgb:
        red, green, blue = getrgb(f"#{code.lstrip('#')}")[:3]
        return red, green, blue

    style = get_style_by_name(name)
    paper = rgb(style.background_color or "ffffff")
    plain = PALETTES["light" if sum(paper) > 384 else "dark"].foreground
    inks = {
        ".".join(kind): Ink(rgb(one["color"]) if one["color"] else plain, one["bold"], one["italic"])
        for kind, one in style
        if "Error" not in kind[:1]  # an excerpt or a half-written line often lexes as one
    }
    return CodeTheme(paper, inks)


def check_language(language: str) -> str:
    """Gives the name by which Pygments knows a language, which may also be given as a file's suffix."""
    from pygments.lexers import find_lexer_class_by_name, get_all_lexers
    from pygments.util import ClassNotFound

    try:
        return find_lexer_class_by_name(language).aliases[0]
    except ClassNotFound:
        if found := language_of(f"code.{language.lstrip('.')}", ""):
            return found
    hint = suggestion(language.lower(), [alias for _, aliases, _, _ in get_all_lexers() for alias in aliases])
    raise InputError(f"there is no language {quoted(language)}{hint or '; use a name that Pygments has, or text'}")


def language_of(file_name: str, text: str) -> str | None:
    from pygments.lexers import find_lexer_class_for_filename

    lexer = find_lexer_class_for_filename(file_name, text.replace("\r\n", "\n")[:10_000] or None)
    return lexer.aliases[0] if lexer and lexer.aliases else None


def colored_lines(text: str, language: str, theme: CodeTheme) -> list[Row]:
    """Gives the runs of each line, without the blank lines at the end. Tabs become spaces."""
    from pygments.lexers import get_lexer_by_name

    lexer: Lexer = get_lexer_by_name(language, stripnl=False)
    lines: list[list[Run]] = [[]]
    column = 0
    tokens = lexer.get_tokens(text.rstrip())  # which also ends every line with one line feed
    for (kind, token), (_, following) in pairwise([*tokens, ((), "")]):
        is_call = kind in (("Name",), ("Name", "Other")) and following.startswith("(")  # which Pygments does not tell
        ink = theme.ink("Name.Call" if is_call else ".".join(kind))
        for piece in filter(None, re.split(r"([\t\n])", _CONTROL.sub(" ", token))):
            if piece == "\n":
                lines.append([])
                column = 0
            elif cells := (" ",) * (_TAB - column % _TAB) if piece == "\t" else cells_of(piece):
                lines[-1].append(Run(column, cells, ink.color, None, ink.bold, ink.italic))
                column += len(cells)
    return [tuple(line) for line in (lines if lines[-1] else lines[:-1])]
