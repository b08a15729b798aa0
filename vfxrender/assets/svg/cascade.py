"""Applies a drawing's CSS once, so that each element has plain values in its own attributes.

resvg knows few selectors, and neither variables, calculations nor the newer colours. After this there are no style
sheets, and only inheritance is left to whoever paints the drawing.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from vfxrender.assets.svg import colors
from vfxrender.assets.svg.expressions import (
    DEGREES,
    MATH,
    InvalidValue,
    Token,
    Variables,
    computed_variables,
    number,
    rewritten,
    split,
    tokens,
    with_variables,
)
from vfxrender.assets.svg.sheets import Declaration, Sheets
from vfxrender.assets.svg.tree import by_id
from vfxrender.errors import quoted

_COLORS = frozenset({"fill", "stroke", "color", "stop-color", "flood-color", "lighting-color", "background-color"})
_KEYWORDS = {"none": "none", "currentcolor": "currentColor"} | {
    word: word for word in ("inherit", "context-fill", "context-stroke")
}
_PRESENTATION = re.compile(
    r"(fill|stroke|stop|flood|font|text|marker|mask|clip|color|transform|background)(-[a-z-]+)?|[a-z]+-(rendering|"
    r"baseline|spacing|mode|color)|opacity|display|visibility|overflow|filter|direction|paint-order|baseline-shift|"
    r"isolation|mix-blend-mode|white-space|line-height|vector-effect"
)
_GEOMETRY = {
    "rect": {"x", "y", "width", "height", "rx", "ry"},
    "circle": {"cx", "cy", "r"},
    "ellipse": {"cx", "cy", "rx", "ry"},
    "image": {"x", "y", "width", "height"},
}
_ONLY_IN_STYLE = "mix-blend-mode", "isolation", "font-kerning", "image-rendering"  # resvg ignores them as attributes
_RESETS = "initial", "unset", "revert", "revert-layer"
_FONT = re.compile(
    r"((?:[\w-]+\s+){0,4}?)([\d.]+(?:[a-z]+|%)|(?:x+-)?(?:small|large)|medium)(?:\s*/\s*(\S+))?\s+(.+)", re.I | re.S
)


class _Context(NamedTuple):
    """This is what an element's values can depend on."""

    variables: Variables = lambda name: None
    color: str = "black"
    is_dark: bool = False
    is_shown: bool = True  # what is only defined may get its variables from a `use`


def apply_styles(root: Element, sheets: Sheets, warn: Callable[[str], None]) -> None:
    """Moves every declaration into an attribute of the elements that it applies to."""
    _Cascade(root, sheets, warn).apply(root, _Context(), is_html=False)
    for parent in root.iter():
        for style in parent.findall("style"):
            style.text = None


class _Cascade:
    """This holds what is declared for each element until the values that it depends on are known."""

    def __init__(self, root: Element, sheets: Sheets, warn: Callable[[str], None]) -> None:
        self._root, self._warn = root, warn
        self._declared: dict[Element, list[Declaration]] = {}
        for element, found in sheets.declarations():
            element.attrib.pop("style", None)
            own = [name for name in element.attrib if _PRESENTATION.fullmatch(name) and name != "transform"]
            self._declared[element] = [Declaration(name, element.attrib.pop(name).strip()) for name in own] + found
        named = by_id(root)
        self._targets = {use: named.get(use.get("href", "").strip()) for use in root.iter("use")}
        self._copies = 0

    def apply(self, element: Element, outer: _Context, is_html: bool) -> None:
        declared, children = self._declared[element], list(element)
        own = {name: value for name, value, _ in declared if name.startswith("--")}
        context = outer._replace(variables=computed_variables(own, outer.variables))
        context = context._replace(is_shown=context.is_shown and element.tag not in ("defs", "symbol"))
        values: dict[str, str] = {}
        # Other colours depend on these two.
        for first in ("color-scheme", "color", None):
            for name, value, _ in declared:
                if name == first or (first is None and name not in ("color-scheme", "color") and name not in own):
                    self._declare(values, name, value, context)
            if scheme := values.get("color-scheme"):
                context = context._replace(is_dark="dark" in scheme and "light" not in scheme)
            if values.get("color", "").startswith("#"):
                context = context._replace(color=values["color"])
        for name, value in values.items():
            if is_html or _PRESENTATION.fullmatch(name) or name in _GEOMETRY.get(element.tag, ()):
                element.set(name, value)
        if style := ";".join(f"{name}:{values[name]}" for name in _ONLY_IN_STYLE if name in values):
            element.set("style", style)
        if element.tag == "use":
            self._instantiate(element, context)
        for child in children:
            self.apply(child, context, is_html or element.tag == "foreignObject")

    def _declare(self, values: dict[str, str], name: str, written: str, context: _Context) -> None:
        """A value that is not valid leaves the one before it in force, unless that shows only through a variable."""
        try:
            for longhand, value in _longhands(name, with_variables(written, context.variables)):
                if value.lower() in _RESETS:
                    values.pop(longhand, None)
                else:
                    values[longhand] = _plain(longhand, value, context.color, context.is_dark)
        except InvalidValue:
            if "var(" in written:
                values.pop(name, None)
            if name in ("fill", "stroke") and name not in values and "(" in written and context.is_shown:
                self._warn(f"has the colour {quoted(written)}, which is ignored, since it has no value")

    def _instantiate(self, use: Element, context: _Context) -> None:
        """What a `use` shows takes its variables from the `use`, so if it has any it needs a copy of its own."""
        if (target := self._targets[use]) is None or not self._has_variables(target):
            return
        copy, self._copies = deepcopy(target), self._copies + 1
        for original, twin in zip(target.iter(), copy.iter(), strict=True):
            self._declared[twin], self._targets[twin] = self._declared[original], self._targets.get(original)
            twin.attrib.pop("id", None)
            for name in {declaration.name for declaration in self._declared[twin]} - {"transform"}:
                twin.attrib.pop(name, None)
        copy.set("id", f"vfxrender-use-{self._copies}")
        use.set("href", f"#{copy.get('id')}")
        self.apply(copy, context, is_html=False)
        SubElement(self._root, "defs").append(copy)

    def _has_variables(self, target: Element) -> bool:
        declared = (one.value for element in target.iter() for one in self._declared[element])
        shown = (self._targets[use] for use in target.iter("use"))
        return any("var(" in value for value in declared) or any(
            one is not None and self._has_variables(one) for one in shown
        )


def _longhands(name: str, value: str) -> Iterator[tuple[str, str]]:
    if name == "marker":
        yield from ((f"marker-{place}", value) for place in ("start", "mid", "end"))
    elif name == "background":
        yield "background-color", value
    elif name == "font" and (font := _FONT.fullmatch(value)):
        before = font[1].lower().split()
        yield "font-style", next((word for word in before if word in ("italic", "oblique")), "normal")
        yield "font-weight", next((word for word in before if re.fullmatch(r"bold(er)?|lighter|\d+", word)), "normal")
        yield from (("font-size", font[2]), ("line-height", font[3] or "normal"), ("font-family", font[4]))
    elif name != "font":
        yield name, value


@lru_cache(4096)
def _plain(name: str, value: str, color: str, is_dark: bool) -> str:
    """Gives the value without calculations, and with its colours as hexadecimal digits."""

    def evaluated(function: Token) -> str | None:
        if function.lower_name in colors.FUNCTIONS:
            return colors.spelt(colors.rgba(function.serialize(), color, is_dark))
        return f"{number(function, 1 if 'opacity' in name else None):g}" if function.lower_name in MATH else None

    if name in _COLORS and not value.lower().startswith("url("):
        return _KEYWORDS.get(value.lower()) or colors.spelt(colors.rgba(value, color, is_dark))
    if name == "transform":
        return " ".join(map(_svg_transform, (token for token in tokens(value) if token.type == "function")))
    value = rewritten(tokens(value), evaluated) if "(" in value else value
    return re.sub(r"\b(\d{1,9}\.?\d{0,9})rem\b", lambda size: f"{float(size[1]) * 16:g}", value)


def _svg_transform(function: Token) -> str:
    """Spells one of CSS's transforms as SVG does, which is without units."""
    name, given = function.lower_name, [one for part in split(function.arguments) for one in part]
    if name.startswith(("rotate", "skew")) and any(getattr(one, "unit", "deg") not in DEGREES for one in given):
        raise InvalidValue
    values = [number(one, 1 if name.startswith("scale") else None) for one in given]
    if axis := re.fullmatch(r"(translate|scale)(x|y|3d)", name):
        name, neutral = axis[1], float(axis[1] == "scale")
        values = {"x": [*values, neutral], "y": [neutral, *values], "3d": values[:2]}[axis[2]]
    return f"{ {'skewx': 'skewX', 'skewy': 'skewY'}.get(name, name) }({' '.join(map(str, values))})"
