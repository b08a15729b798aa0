"""An SVG's style sheets and `style` attributes, resolved into plain attributes.

svgelements lets a class beat an id, misreads at-rules and `!important`, and takes any colour that it does not know
for black, all without a word.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from PIL import ImageColor
from svgelements import REGEX_COLOR_HSL, REGEX_COLOR_RGB, REGEX_COLOR_RGB_PERCENT

from vfxrender.errors import quoted

_COLORS = ("fill", "stroke", "color", "stop-color")
_PROPERTY = re.compile(
    r"fill(-opacity|-rule)?|stroke(-opacity|-width|-linecap|-linejoin|-miterlimit|-dasharray)?|stop-(color|opacity)"
    r"|color|opacity|display|visibility|paint-order|transform|[xyd]|c[xy]|r[xy]?|width|height"
    r"|clip-path|mask|filter|marker-(start|mid|end)|vector-effect"
)
_SELECTOR = re.compile(r"\*|[\w-]+|#[\w-]+|[\w-]*\.[\w-]+")
_HEX = re.compile(r"#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})")
_KEYWORDS = {"none": "none", "transparent": "none", "currentcolor": "currentColor"}

_Rank = tuple[bool, int, int]  # importance, specificity, and order in the file
_Declared = dict[str, tuple[_Rank, str]]
_INLINE = 1000


def resolve_styles(root: Element, warn: Callable[[str], None]) -> None:
    """Afterwards each element's attributes hold its own values, and every colour is one that svgelements reads."""
    sheet: dict[str, _Declared] = defaultdict(dict)
    for order, (selectors, block) in enumerate(_rules("\n".join(style.text or "" for style in root.iter("style")))):
        declared = _declared(block, 0, order, warn)
        for selector in map(str.strip, selectors.split(",") if declared else ()):
            if not _SELECTOR.fullmatch(selector):
                warn(f"has the selector {quoted(selector)}, which is ignored; use a class, an id or an element's name")
                continue
            weight = 100 * ("#" in selector) + 10 * ("." in selector) + selector[0].isalpha()
            ranked = {name: ((rank[0], weight, order), value) for name, (rank, value) in declared.items()}
            _cascade(sheet[selector], ranked)
    for element in root.iter():
        own = ";".join(f"{name}:{element.attrib.pop(name)}" for name in _COLORS if name in element.attrib)
        values = _declared(own, -1, 0, warn)
        classes = [f"{tag}.{name}" for name in element.get("class", "").split() for tag in ("", element.tag)]
        for selector in ("*", element.tag, f"#{element.get('id')}", *classes):
            _cascade(values, sheet.get(selector, {}))
        _cascade(values, _declared(element.attrib.pop("style", ""), _INLINE, 0, warn))
        element.attrib |= {name: value for name, (_, value) in values.items()}
        for name in [name for name, value in element.items() if value == "inherit" and _PROPERTY.fullmatch(name)]:
            del element.attrib[name]


def _rules(text: str) -> Iterator[tuple[str, str]]:
    """Selectors with their block. At-rules, which are for a dark theme, print, fonts or animation, are left out."""
    depth, selectors = 0, ""
    for words, brace in re.findall(r"([^{}]*)([{}]|\Z)", _uncommented(text)):
        if brace == "{" and (depth := depth + 1) == 1:
            selectors = words.rpartition(";")[2].strip()
        elif brace == "}" and depth and not (depth := depth - 1) and not selectors.startswith("@"):
            yield selectors, words


def _uncommented(text: str) -> str:
    return re.sub(r"/\*.*?(\*/|\Z)", "", text, flags=re.DOTALL)


def _declared(block: str, weight: int, order: int, warn: Callable[[str], None]) -> _Declared:
    declared: _Declared = {}
    for declaration in _uncommented(block).split(";"):
        name, _, rest = declaration.partition(":")
        name, (written, important, _) = name.strip().lower(), rest.partition("!")
        if not (written := written.strip()) or not _PROPERTY.fullmatch(name):
            continue
        if value := _color(written) if name in _COLORS and written != "inherit" else written:
            _cascade(declared, {name: ((bool(important), weight, order), value)})
        elif name not in declared:  # exporters put an sRGB colour before a wide-gamut one
            warn(f"has the colour {quoted(written)}, which is ignored; write it as #rrggbb")
    return declared


def _cascade(values: _Declared, more: _Declared) -> None:
    values |= {name: value for name, value in more.items() if name not in values or value[0] >= values[name][0]}


def _color(written: str) -> str | None:
    text = written.lower()
    if text.startswith("url("):
        return written
    if len(text) > 100:
        return None
    if text in ImageColor.colormap:
        return "#{:02x}{:02x}{:02x}".format(*ImageColor.getrgb(text))
    if function := re.fullmatch(r"(rgba?|hsla?)\((.*)\)", text):
        text = "{}({})".format(function[1], ",".join(re.findall(r"[^\s,/]+", function[2])))
    forms = _HEX, REGEX_COLOR_RGB, REGEX_COLOR_RGB_PERCENT, REGEX_COLOR_HSL
    return text if any(form.fullmatch(text) for form in forms) else _KEYWORDS.get(text)
