"""Reads the properties of an element whose CSS has been applied: what it inherits, and its lengths."""

from __future__ import annotations

import math
import re
from xml.etree.ElementTree import Element

from vfxrender import limits
from vfxrender.assets.svg.expressions import PIXELS

Style = dict[str, str]
"""A style has an element's attributes and the properties that it inherits. `font-size` is in pixels."""

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_LENGTH = re.compile(rf"\s*({NUMBER})([a-zA-Z]*|%)\s*")
_INHERITED = re.compile(
    r"(fill|stroke|font|marker)(-.*)?|color(-.*)?|clip-rule|visibility|direction|paint-order|writing-mode|line-height|"
    r"text-(anchor|align|decoration|transform)|dominant-baseline|\w+-(spacing|rendering)|white-space|xml:space"
)
_SIZES = {"xx-small": 9, "x-small": 10, "small": 13, "medium": 16, "large": 18, "x-large": 24, "xx-large": 32}
_WEIGHTS = {"normal": 400, "bold": 700, "bolder": 700, "lighter": 300}


def style_of(element: Element, outer: Style) -> Style:
    """Gives the style of an element whose parent, or whose `use`, has the style `outer`."""
    style = {name: value for name, value in outer.items() if _INHERITED.fullmatch(name)}
    for name, value in element.items():
        if value != "inherit" and (name, value) != ("color", "currentColor"):
            style[name] = value
        elif name in outer:
            style[name] = outer[name]
    size, given = font_size(outer), style.get("font-size", "")
    relative = {"smaller": size / 1.2, "larger": size * 1.2}
    style["font-size"] = str((_SIZES | relative).get(given) or abs(length(given, size, size, default=size)))
    return style


def font_size(style: Style) -> float:
    return float(style.get("font-size", 16))


def font_weight(value: str) -> float:
    return min(max(_WEIGHTS.get(value) or length(value, default=400), 1), 1000)


def length(value: str | None, whole: float = 1, em: float = 16, default: float = 0) -> float:
    """Gives a length in pixels, or a plain number. `whole` is what 100% stands for."""
    if not (found := _LENGTH.fullmatch(value[:100] if value else "")):
        return default
    unit = (PIXELS | {"": 1, "%": whole / 100, "em": em, "ex": em / 2}).get(found[2].lower())
    return default if unit is None else _bounded(float(found[1]) * unit)


def lengths(value: str | None, whole: float = 1, em: float = 16) -> list[float]:
    return [length(one, whole, em) for one in (value or "").replace(",", " ").split()]


def numbers(value: str | None) -> list[float]:
    """Reads a list of numbers, which need not have anything between them, as in `1-2.5.5`."""
    return [_bounded(float(one)) for one in re.findall(NUMBER, value or "")]


def link(value: str | None) -> str:
    """Gives the `#name` of `url(#name)`, or nothing."""
    found = re.match(r"""url\(\s*["']?(#[^"')]*)""", value or "")
    return found[1].strip() if found else ""


def _bounded(value: float) -> float:
    return 0.0 if math.isnan(value) else min(max(value, -limits.MAGNITUDE * 1e3), limits.MAGNITUDE * 1e3)
