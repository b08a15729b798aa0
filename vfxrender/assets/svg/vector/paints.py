"""Reads the colours, gradients and strokes of shapes."""

from __future__ import annotations

from itertools import accumulate
from xml.etree.ElementTree import Element

import skia

from vfxrender import limits
from vfxrender.assets.svg.colors import rgba
from vfxrender.assets.svg.expressions import InvalidValue
from vfxrender.assets.svg.styles import Style, length, style_of
from vfxrender.assets.svg.vector.outlines import Size, dashes, from_unit_square, sized, transform

_CAPS = {"round": skia.Paint.kRound_Cap, "square": skia.Paint.kSquare_Cap}
_JOINS = {"round": skia.Paint.kRound_Join, "bevel": skia.Paint.kBevel_Join}
_SPREADS = {"reflect": skia.TileMode.kMirror, "repeat": skia.TileMode.kRepeat}
_BLENDS = "multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light difference exclusion"
BLENDS = {
    name: getattr(skia.BlendMode, "k" + name.title().replace("-", ""))
    for name in (*_BLENDS.split(), "hue", "saturation", "color", "luminosity")
}


def share(value: str | None) -> float:
    """Reads an opacity."""
    return min(max(length(value, default=1), 0), 1)


def color(value: str, style: Style, opacity: str | None = None) -> skia.Color4f | None:
    try:
        red, green, blue, alpha = rgba(style.get("color", "black") if value == "currentColor" else value)
    except InvalidValue:
        return None
    return skia.Color4f(red, green, blue, alpha * share(opacity))


def make_stroke(paint: skia.Paint, style: Style, page: Size) -> bool:
    """Gives the paint the style's stroke, and tells whether that has any width."""
    paint.setStyle(skia.Paint.kStroke_Style)
    paint.setStrokeWidth(width := max(sized(style, "stroke-width", page, 1), 0))
    paint.setStrokeCap(_CAPS.get(style.get("stroke-linecap", ""), skia.Paint.kButt_Cap))
    paint.setStrokeJoin(_JOINS.get(style.get("stroke-linejoin", ""), skia.Paint.kMiter_Join))
    paint.setStrokeMiter(max(length(style.get("stroke-miterlimit"), default=4), 1))
    if effect := dashes(style, page):
        paint.setPathEffect(effect)
    return width > 0


def with_templates(server: Element, named: dict[str, Element]) -> tuple[Style, Element]:
    """Gives a gradient's or pattern's attributes with those that it takes by `href`, and the one that has children."""
    chain = [server]
    while (template := named.get(chain[-1].get("href", ""))) is not None and len(chain) < limits.SVG_DEPTH:
        chain.append(template)
    attributes = {name: value for one in reversed(chain) for name, value in one.items()}
    return style_of(Element("g", attributes), {}), next((one for one in chain if len(one)), server)


def gradient(tag: str, style: Style, holder: Element, box: skia.Rect, page: Size) -> skia.Shader | None:
    """`holder` has the stops, and `box` is the bounding box of what is painted."""
    stops = [style_of(stop, style) for stop in holder.findall("stop")]
    found = (color(stop.get("stop-color", "black"), stop, stop.get("stop-opacity")) for stop in stops)
    colors = [one.toColor() if one else 0 for one in found]
    offsets = list(accumulate((share(stop.get("offset", "0")) for stop in stops), max))
    if len(colors) < 2:
        return skia.Shaders.Color(colors[0]) if colors else None
    matrix = transform(style.get("gradientTransform"))
    if style.get("gradientUnits") != "userSpaceOnUse":
        matrix, page = matrix.postConcat(from_unit_square(box)), (1, 1)
    style = {"x2": "100%", "cx": "50%", "cy": "50%", "r": "50%"} | style
    style = {"fx": style["cx"], "fy": style["cy"]} | style
    rest = colors, offsets, _SPREADS.get(style.get("spreadMethod", ""), skia.TileMode.kClamp), 0, matrix

    def point(x: str, y: str) -> skia.Point:
        return skia.Point(sized(style, x, page), sized(style, y, page))

    if tag == "linearGradient":
        return skia.GradientShader.MakeLinear([point("x1", "y1"), point("x2", "y2")], *rest)
    inner, outer = (max(sized(style, name, page), 0) for name in ("fr", "r"))
    return skia.GradientShader.MakeTwoPointConical(point("fx", "fy"), inner, point("cx", "cy"), outer, *rest)
