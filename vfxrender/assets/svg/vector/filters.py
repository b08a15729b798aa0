"""Makes Skia's image filters of the filters that shadows, glows and tints are made of."""

from __future__ import annotations

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

import skia
from skia import ColorFilters, ImageFilters

from vfxrender.assets.svg.styles import Style, length, numbers, style_of
from vfxrender.assets.svg.vector.paints import BLENDS, color
from vfxrender.color import LUMINANCE

_OPERATORS = {"over": "kSrcOver", "in": "kSrcIn", "out": "kSrcOut", "atop": "kSrcATop", "xor": "kXor"}
_ONLY_ALPHA = [0.0] * 18 + [1, 0]
_MOST_STEPS = 300  # of a filter's graph as a tree, which is how skia-python copies it


class Unsupported(Exception):
    """Only resvg can paint this."""


class _Result(NamedTuple):
    """This is the picture after some steps. A filter of None is the element itself."""

    filter: skia.ImageFilter | None
    is_linear: bool | None  # None for one that is only black, and so the same in both spaces
    steps: int = 1

    def converted(self, to_linear: bool) -> skia.ImageFilter | None:
        if self.is_linear in (None, to_linear):
            return self.filter
        gamma = ColorFilters.SRGBToLinearGamma() if to_linear else ColorFilters.LinearToSRGBGamma()
        return ImageFilters.ColorFilter(gamma, self.filter)


def of_functions(value: str, style: Style) -> skia.ImageFilter | None:
    """Reads CSS's `blur()` and `drop-shadow()`."""
    result = None
    for name, given in re.findall(r"([\w-]{1,20})\(([^()]*)\)", value):
        sizes = [length(word) for word in given.split() if word[0] in "+-.0123456789"]
        if name == "blur":
            result = ImageFilters.Blur(*[max([0, *sizes])] * 2, input=result)
        elif name == "drop-shadow" and len(sizes) > 1:
            ink = color(
                next((word for word in given.split() if word[0] == "#" or word.isalpha()), "currentColor"), style
            )
            result = ImageFilters.DropShadow(
                *sizes[:2], *[max([0, *sizes[2:]])] * 2, ink.toColor() if ink else 0, result
            )
        else:
            raise Unsupported
    return result


def of_element(element: Element) -> skia.ImageFilter | None:
    outer = style_of(element, {})
    if outer.get("primitiveUnits") == "objectBoundingBox" or not len(element):
        raise Unsupported
    last = _Result(None, False)
    results = {"SourceGraphic": last, "SourceAlpha": _Result(_tinted(_ONLY_ALPHA, None), None)}
    for step in (one for one in element if one.tag.startswith("fe")):
        style = style_of(step, outer)
        names = [one.get("in") for one in step] if step.tag == "feMerge" else [step.get("in")]
        names += [step.get("in2")] * (step.tag in ("feBlend", "feComposite"))
        inputs = [results.get(name or "", last) for name in names]
        steps = 1 + sum(one.steps for one in inputs)
        if steps > _MOST_STEPS or not inputs or not style.keys().isdisjoint(("x", "y", "width", "height")):
            raise Unsupported
        is_linear = step.tag != "feFlood" and style.get("color-interpolation-filters") not in ("sRGB", "auto")
        last = _Result(_step(step, style, [one.converted(is_linear) for one in inputs], is_linear), is_linear, steps)
        results[step.get("result") or "-"] = last
    return last.converted(False)


def _step(step: Element, style: Style, inputs: list[skia.ImageFilter | None], is_linear: bool) -> skia.ImageFilter:
    def pair(name: str, default: float = 0) -> list[float]:
        return [max(one, 0) for one in ((numbers(style.get(name)) or [default]) * 2)[:2]]

    def given(*names: str, default: float = 0) -> list[float]:
        return [length(style.get(name), default=default) for name in names]

    source, operator = inputs[0], style.get("operator", "over")
    flood = color(style.get("flood-color", "black"), style, style.get("flood-opacity")) or skia.Color4f(0, 0, 0, 0)
    match step.tag:
        case "feGaussianBlur":
            return ImageFilters.Blur(*pair("stdDeviation"), input=source)
        case "feOffset":
            return ImageFilters.Offset(*given("dx", "dy"), source)
        case "feFlood":
            return ImageFilters.ColorFilter(ColorFilters.Blend(flood.toColor(), skia.BlendMode.kSrc))
        case "feDropShadow":
            ink = ColorFilters.SRGBToLinearGamma().filterColor(flood.toColor()) if is_linear else flood.toColor()
            return ImageFilters.DropShadow(*given("dx", "dy", default=2), *pair("stdDeviation", 2), ink, source)
        case "feMorphology":
            return (ImageFilters.Dilate if operator == "dilate" else ImageFilters.Erode)(*pair("radius"), source)
        case "feMerge":
            return ImageFilters.Merge([one or ImageFilters.Offset(0, 0) for one in inputs])
        case "feBlend":
            return ImageFilters.Xfermode(BLENDS.get(style.get("mode", ""), skia.BlendMode.kSrcOver), inputs[1], source)
        case "feComposite" if operator in _OPERATORS:
            return ImageFilters.Xfermode(getattr(skia.BlendMode, _OPERATORS[operator]), inputs[1], source)
        case "feComposite" if operator == "arithmetic":
            under = inputs[1] or ImageFilters.Offset(0, 0)
            return ImageFilters.Arithmetic(*given("k1", "k2", "k3", "k4"), True, under, source)
        case "feColorMatrix" if style.get("type", "matrix") == "matrix" and len(numbers(style.get("values"))) == 20:
            return _tinted(numbers(style["values"]), source)
        case "feColorMatrix" if style.get("type") == "saturate":
            kept = pair("values", 1)[0]
            rows = ([kept * (row == at) + (1 - kept) * one for at, one in enumerate(LUMINANCE)] for row in range(3))
            return _tinted([one for row in rows for one in (*row, 0, 0)] + _ONLY_ALPHA[15:], source)
        case "feComponentTransfer" if all(one.get("type") == "linear" and one.tag[-1] in "RGBA" for one in step):
            matrix = [float(at % 6 == 0) for at in range(20)]
            for function in step:
                row = "RGBA".index(function.tag[-1])
                matrix[6 * row], matrix[5 * row + 4] = (
                    length(function.get("slope", "1")),
                    length(function.get("intercept")),
                )
            return _tinted(matrix, source)
    raise Unsupported


def _tinted(matrix: list[float], source: skia.ImageFilter | None) -> skia.ImageFilter:
    return ImageFilters.ColorFilter(ColorFilters.Matrix(matrix), source)
