"""Sets the HTML in a `foreignObject` as SVG text, for Mermaid, draw.io and others write their labels in it.

This is as much of CSS's layout as labels use: blocks, wrapped lines of styled text, backgrounds and centring.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from unicode_segmentation_rs import line_break_units

from vfxrender.assets.svg.fonts import Fonts
from vfxrender.assets.svg.styles import Style, font_size, length, lengths, style_of

_BOLD, _ITALIC, _BLOCK = {"font-weight": "bold"}, {"font-style": "italic"}, {"display": "block"}
_MONO, _STRUCK = {"font-family": "monospace"}, {"text-decoration": "line-through"}
_SMALL, _NONE = {"font-size": "smaller"}, {"display": "none"}
_DEFAULTS: dict[str, Style] = {
    **dict.fromkeys(("div", "body", "html", "section", "li", "table", "tr", "blockquote"), _BLOCK),
    **dict.fromkeys(("b", "strong"), _BOLD),
    **dict.fromkeys(("i", "em"), _ITALIC),
    **dict.fromkeys(("code", "tt", "kbd"), _MONO),
    **dict.fromkeys(("s", "del", "strike"), _STRUCK),
    **dict.fromkeys(("sub", "sup", "small"), _SMALL),
    **dict.fromkeys(("ul", "ol"), _BLOCK | {"margin": "1em 0", "padding-left": "40"}),
    **dict.fromkeys(("style", "script", "head", "title", "desc"), _NONE),
    **{f"h{rank}": _BLOCK | _BOLD | {"font-size": f"{size}em"} for rank, size in enumerate((2, 1.5, 1.17, 1), 1)},
    "p": _BLOCK | {"margin": "1em 0"},
    "u": {"text-decoration": "underline"},
    "pre": _BLOCK | {"font-family": "monospace", "white-space": "pre"},
    "center": _BLOCK | {"text-align": "center"},
}
_NOT_TEXT = {"img", "svg", "canvas", "video", "iframe", "input", "object", "math"}
_CARRIED = "font-family", "font-wanted", "font-weight", "font-style", "letter-spacing", "text-decoration", "visibility"
_KEPT = "id", "class", "transform", "opacity", "display", "clip-path", "mask", "filter"
_PLAIN = {"stroke": "none", "fill-opacity": "1", "text-anchor": "start", "dominant-baseline": "auto"}
_BASELINE = 0.35  # ems below the middle of a line
_SHIFTS = {"sub": 0.25, "sup": -0.4}


class _Word(NamedTuple):
    """A word is text in one style that is never broken, with the spaces after it."""

    text: str
    style: Style
    may_begin_line: bool
    width: float
    ink: float  # its width without those spaces


@dataclass
class _Block:
    """A block holds blocks and paragraphs, one below another."""

    style: Style
    content: list[_Block | list[_Word]] = field(default_factory=list)

    def sides(self, name: str) -> list[float]:
        """Gives its margin or padding at the top, right, bottom and left."""
        em = font_size(self.style)
        given = lengths(self.style.get(name), 0, em)[:4] or [0]
        top, right, bottom, left = (*given, given[1]) if len(given) == 3 else (given * 4)[:4]
        whole = {"top": top, "right": right, "bottom": bottom, "left": left}
        return [length(self.style.get(f"{name}-{side}"), 0, em, value) for side, value in whole.items()]

    def may_wrap(self) -> bool:
        words = (word for one in self.content if not isinstance(one, _Block) for word in one)
        blocks = (one for one in self.content if isinstance(one, _Block))
        return any(word.may_begin_line for word in words) or any(block.may_wrap() for block in blocks)

    def widest(self) -> float:
        """Gives the width that it takes if no line is wrapped."""
        inner = (
            one.widest() if isinstance(one, _Block) else max(map(_width, _lines(one, float("inf"))), default=0)
            for one in self.content
        )
        return max(inner, default=0) + sum(self.sides("margin")[1::2]) + sum(self.sides("padding")[1::2])


def apply_defaults(root: Element) -> None:
    """Gives HTML elements what a browser's own style sheet does, where the drawing's CSS has said nothing."""
    for element in (one for label in root.iter("foreignObject") for one in label.iter()):
        legacy = {"font-family": element.get("face"), "text-align": element.get("align")}
        given = {name: value for name, value in legacy.items() if value}
        element.attrib = _DEFAULTS.get(element.tag, {}) | given | element.attrib


def as_text(label: Element, style: Style, page: tuple[float, float], fonts: Fonts, warn: Callable[[str], None]) -> None:
    """Makes the `foreignObject` a group. `style` is its own, and `page` the size that its percentages are of."""
    x, y, width, height = map(length, map(label.get, ("x", "y", "width", "height")), page * 2)
    body = _Block({})
    _Reader(fonts, warn).read(label, style | {"background-color": "none", "shift": "0"}, body)
    has_height = not label.get("height", "").endswith("%")
    label.tag, label.text = "g", None
    label.attrib = {name: value for name, value in label.items() if name in _KEPT} | {"role": "text"}
    label[:] = []
    if width <= 0 or height <= 0:
        return
    group = SubElement(label, "g", _PLAIN | {"xml:space": "preserve"})
    taken = _place(body, group, 0, 0, width, height)
    # A table was measured to fill the label, in a font of the exporter's. In ours it is centred, and shrunk to fit.
    scale, first = 1.0, body.content[0] if body.content else None
    if isinstance(first, _Block) and first.style["display"].startswith("table") and taken > 0:
        if first.style.get("white-space") == "nowrap" and (widest := body.widest()) > width:
            group[:], scale = [], width / widest
            _place(body, group, 0, 0, widest, height)
        if has_height and taken < 2 * height < 8 * taken:
            y += (height - taken * scale) / 2
    group.set("transform", f"translate({x} {y}) scale({scale})")


class _Reader(NamedTuple):
    """This sorts elements into blocks and words."""

    fonts: Fonts
    warn: Callable[[str], None]

    def read(self, element: Element, style: Style, block: _Block) -> None:
        self._add(element.text or "", style, block)
        for number, child in enumerate(element, 1):
            own = style_of(child, style)
            own["shift"] = str(_SHIFTS.get(child.tag, style["shift"]))
            display = own.setdefault("display", "inline")
            if child.tag in _NOT_TEXT:
                self.warn(f"has HTML with <{child.tag}>, which is left out: only the text of HTML is drawn")
            elif child.tag == "br":
                self._add("\n", own | {"white-space": "pre"}, block)
            elif display == "inline" or (display == "inline-block" and _has_text(element)):
                self.read(child, {"background-color": style["background-color"]} | own, block)
                self._add(" " * (child.tag in ("td", "th")), style, block)
            elif display != "none":
                block.content.append(inner := _Block(own))
                own = own | {"background-color": "none"}
                self._add((f"{number}. " if element.tag == "ol" else "• ") * (child.tag == "li"), own, inner)
                self.read(child, own, inner)
            self._add(child.tail or "", style, block)

    def _add(self, text: str, style: Style, block: _Block) -> None:
        if not block.content or isinstance(block.content[-1], _Block):
            block.content.append([])
        words = block.content[-1]
        assert isinstance(words, list)
        if not style.get("white-space", "").startswith(("pre", "break")):
            text = re.sub(r"[ \t\r\n]+", " ", text)
            text = text if words and words[-1].text[-1] not in " \n" else text.lstrip(" ")
        for number, word in enumerate(line_break_units(text)):
            widths = (self.fonts.width(one, style) for one in (word.strip("\n"), word.rstrip(" \n")))
            may_wrap = style.get("white-space") not in ("nowrap", "pre")
            words.append(
                _Word(word, style, may_wrap and bool(number or (words and words[-1].text[-1] == " ")), *widths)
            )
        if not words:
            block.content.pop()


def _has_text(element: Element) -> bool:
    return any(text and text.strip() for text in (element.text, *(child.tail for child in element)))


def _lines(words: list[_Word], width: float) -> Iterator[list[_Word]]:
    line: list[_Word] = []
    taken = 0.0
    for word in words:
        if line and word.may_begin_line and word.ink and taken + word.ink > width + 0.5:
            yield line
            line, taken = [], 0.0
        line.append(word)
        taken += word.width
        if word.text.endswith("\n"):
            yield line
            line, taken = [], 0.0
    if line:
        yield line


def _width(line: list[_Word]) -> float:
    last = max((index for index, word in enumerate(line) if word.ink), default=0)
    return sum(word.width for word in line[:last]) + line[last].ink


def _share(alignment: str) -> float:
    """Gives the share of the free room that goes before what is aligned."""
    return 0.5 if "center" in alignment else float(alignment.endswith(("end", "right")))


def _place(block: _Block, group: Element, x: float, y: float, room: float, high: float) -> float:
    """Adds the block's elements to `group`, with its top left corner at (x, y), and gives the height that it takes."""
    style, margin, padding = block.style, block.sides("margin"), block.sides("padding")
    em, across = font_size(style), sum(margin[1::2]) + sum(padding[1::2])
    width = length(style.get("width"), room, em, room - across)
    x, y, is_flex = x + margin[3], y + margin[0], style.get("display", "").endswith("flex")
    back, inner = SubElement(group, "g"), SubElement(group, "g")
    left, top, taken, gap = x + padding[3], y + padding[0], 0.0, 0.0
    for one in block.content:
        if not isinstance(one, _Block):
            align = style.get("justify-content", "") if is_flex else one[0].style.get("text-align", "")
            for line in _lines(one, width):
                taken += _set(line, inner, left + (width - _width(line)) * _share(align), top + taken)
            gap = 0
            continue
        own, align = width, style.get("justify-content" if is_flex else "text-align", "")
        if is_flex or one.style["display"] == "inline-block":
            own = min(one.widest(), width) if one.may_wrap() else one.widest()
        taken -= min(gap, one.sides("margin")[0])  # margins that meet count once
        taken += _place(one, inner, left + (width - own) * _share(align), top + taken, own, high)
        gap = one.sides("margin")[2]
    height = length(style.get("height"), high, em, taken)
    if is_flex or style.get("vertical-align") == "middle":
        inner.set("transform", f"translate(0 {(height - taken) * _share(style.get('align-items', 'center'))})")
    height += sum(padding[::2])
    if taken:
        _back(back, style, x, y, width + sum(padding[1::2]), height)
    return height + sum(margin[::2])


def _set(line: list[_Word], group: Element, x: float, top: float) -> float:
    """Adds a line of text, and gives its height."""
    size, height = max((font_size(word.style), _line_height(word.style)) for word in line)
    backs, text = SubElement(group, "g"), SubElement(group, "text")
    span, last = text, None
    for word in line:
        style, em = word.style, font_size(word.style)
        baseline = top + height / 2 + _BASELINE * size + float(style["shift"]) * em
        _back(backs, style, x, baseline - 0.93 * em, word.ink if word is line[-1] else word.width, 1.17 * em)
        if style is not last:
            carried = {name: style[name] for name in _CARRIED if name in style}
            placed = {"x": str(x), "y": str(baseline), "font-size": str(em), "fill": style.get("color", "black")}
            span, last = SubElement(text, "tspan", carried | placed), style
        span.text = (span.text or "") + word.text.strip("\n")
        x += word.width
    return height


def _line_height(style: Style) -> float:
    given, em = style.get("line-height", ""), font_size(style)
    return length(f"{given}em" if given[-1:].isdigit() else given, em, em, 1.17 * em)


def _back(group: Element, style: Style, x: float, y: float, width: float, height: float) -> None:
    if (color := style.get("background-color", "")).startswith("#") and color[7:] != "00" and width > 0:
        radius = length(style.get("border-radius"), height)
        box = {"x": x, "y": y, "width": width, "height": height, "rx": min(radius, height / 2)}
        SubElement(group, "rect", {name: str(value) for name, value in box.items()}, fill=color)
