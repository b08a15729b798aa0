"""Reads any CSS colour as sRGB, as a browser with a light theme does."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from tinycss2.color4 import parse_color

from vfxrender.assets.svg.expressions import InvalidValue, Token, number, split, tokens, words

if TYPE_CHECKING:
    from coloraide import Color

Rgba = tuple[float, float, float, float]

# For each function: its colour space, the names of its channels, what 100% of each is, and that over coloraide's unit.
_Notation = tuple[str, str, tuple[float, ...], tuple[float, ...]]
_SAME = 1, 1, 1
_NOTATIONS: dict[str, _Notation] = {
    **dict.fromkeys(("rgb", "rgba"), ("srgb", "rgb", (255, 255, 255), (255, 255, 255))),
    **dict.fromkeys(("hsl", "hsla"), ("hsl", "hsl", (360, 100, 100), (1, 100, 100))),
    "hwb": ("hwb", "hwb", (360, 100, 100), (1, 100, 100)),
    "lab": ("lab", "lab", (100, 125, 125), _SAME),
    "lch": ("lch", "lch", (100, 150, 360), _SAME),
    "oklab": ("oklab", "lab", (1, 0.4, 0.4), _SAME),
    "oklch": ("oklch", "lch", (1, 0.4, 360), _SAME),
}
FUNCTIONS = frozenset({*_NOTATIONS, "color", "color-mix", "light-dark"})


@lru_cache(4096)
def rgba(text: str, current: str = "black", is_dark: bool = False) -> Rgba:
    """`current` is what `currentColor` stands for. A colour outside sRGB is clipped."""
    if len(found := words(tokens(text))) != 1:
        raise InvalidValue
    try:
        if (plain := parse_color(found[0])) is None and found[0].type != "function":
            raise InvalidValue  # such as `none`, which is too common to import coloraide for
        if plain and not isinstance(plain, str) and plain.space in ("srgb", "hsl", "hwb"):
            channels = [*plain.to("srgb").coordinates, plain.alpha]  # without importing coloraide
        else:
            channels = _color(found[0], current, is_dark).convert("srgb")[:]
    except (ValueError, KeyError, IndexError, TypeError, AttributeError, ArithmeticError):
        raise InvalidValue from None
    red, green, blue, alpha = (min(max(0.0, channel or 0.0), 1.0) for channel in channels)
    return red, green, blue, alpha


def spelt(color: Rgba) -> str:
    """Gives the colour in a way that resvg reads."""
    return "#" + bytes(int(channel * 255 + 0.5) for channel in color[: 3 if color[3] == 1 else 4]).hex()


def _color(token: Token, current: str, is_dark: bool) -> Color:
    from coloraide import Color

    if token.type != "function":
        return Color(current if token.serialize().lower() == "currentcolor" else token.serialize())
    parts = split(token.arguments)
    if token.lower_name == "light-dark":
        light, dark = parts
        return _color((dark if is_dark else light)[0], current, is_dark)
    if token.lower_name == "color-mix":
        return _mixed(parts, current, is_dark)
    found = [one for part in parts for one in part if one != "/"]
    origin = None
    if found[0].serialize().lower() == "from":
        origin, found = _color(found[1], current, is_dark), found[2:]
    if token.lower_name == "color":
        space = _space(found.pop(0))
        notation: _Notation = space, "xyz" if space.startswith("xyz") else "rgb", _SAME, _SAME
    else:
        notation = _NOTATIONS[token.lower_name]
    space, letters, wholes, units = notation
    names = {"alpha": origin.alpha() if origin else 1.0}
    if origin:
        channels = zip(letters, origin.convert(space).coords(nans=False), units, strict=True)
        names |= {letter: channel * unit for letter, channel, unit in channels}
    *given, alpha = found if len(found) == 4 else (*found, None)
    values = [number(one, whole, names) / unit for one, whole, unit in zip(given, wholes, units, strict=True)]
    return Color(space, values, names["alpha"] if alpha is None else number(alpha, 1, names))


def _space(name: Token) -> str:
    return "xyz-d65" if name.lower_value == "xyz" else str(name.lower_value)


def _mixed(parts: list[list[Token]], current: str, is_dark: bool) -> Color:
    method = parts.pop(0)[1:] if len(parts) == 3 else tokens("oklab")
    colors, shares = [], []
    for part in parts:
        share = next((one for one in part if one.type == "percentage" or getattr(one, "name", "") == "calc"), None)
        colors.append(_color(next((one for one in part if one is not share), None), current, is_dark))
        shares.append(None if share is None else number(share, 1))
    first, second = shares
    first = first if first is not None else 0.5 if second is None else 1 - second
    second = second if second is not None else 1 - first
    hue = method[1].lower_value if method[1:] else "shorter"
    mixed = colors[0].mix(colors[1], second / (first + second), space=_space(method[0]), hue=hue)
    return mixed.set("alpha", mixed.alpha() * min(first + second, 1))
