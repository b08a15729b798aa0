"""Finds and rewrites a drawing's declarations, wherever they stand. The cascade itself is left to resvg."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from xml.etree.ElementTree import Element

from vfxrender.errors import quoted

_COLORS = "fill|stroke|color|stop-color|flood-color"
_KEYWORDS = {"none": "none", "transparent": "transparent", "currentcolor": "currentColor"}
_UNREAD = re.compile(r"(?!url|rgb|hsl)[\w-]+\(|.*var\(", re.IGNORECASE)


def rewrite(elements: Iterable[Element], names: str, change: Callable[[str], str | None]) -> None:
    """Changes each value of the properties that the pattern `names` matches, or removes it if `change` gives None."""
    declaration = _declaration(names)

    def changed(found: re.Match[str]) -> str:
        value = change(found[2].strip())
        return "" if value is None else f"{found[1].lower()}:{value}{found[3]}"

    for element in elements:
        for name in [name for name in element.attrib if re.fullmatch(names, name)]:
            if (value := change(element.attrib.pop(name).strip())) is not None:
                element.set(name, value)
        if "style" in element.attrib:
            element.set("style", declaration.sub(changed, element.attrib["style"]))
        if element.tag == "style":
            element.text = declaration.sub(changed, element.text or "")


def declared(elements: Iterable[Element], names: str) -> list[str]:
    """Gives the values of the properties that the pattern `names` matches."""
    values = []
    for element in elements:
        values += [value.strip() for name, value in element.items() if re.fullmatch(names, name)]
        values += [found[2].strip() for found in _declaration(names).finditer(_css(element))]
    return values


def simplify_colors(root: Element, warn: Callable[[str], None]) -> None:
    """resvg paints a newer CSS colour black. So it is respelt, or else removed, which leaves any fallback in force."""
    for element in root.iter():
        blocks = [f"{name}:{value}" for name, value in element.items() if re.fullmatch(_COLORS, name)]
        for block in (*blocks, *_css(element).split("}")):
            given = {name for name in element.attrib if not _UNREAD.match(element.attrib[name])}
            for name, value, _ in _declaration(_COLORS).findall(block):
                if not _UNREAD.match(value.strip()):
                    given.add(name)
                elif name not in given:
                    warn(f"has the colour {quoted(value.strip())}, which is ignored; write it as #rrggbb")
    rewrite(root.iter(), _COLORS, _simple_color)


def _simple_color(value: str) -> str | None:
    if _UNREAD.match(value):
        return None
    if function := re.fullmatch(r"(rgb|hsl)a?\((.*)\)", value.lower()):
        numbers = re.findall(r"[^\s,/]+", function[2].replace("deg", ""))
        if len(numbers) == 4 and re.fullmatch(r"\d+(\.\d*)?%", numbers[3]):
            numbers[3] = str(float(numbers[3][:-1]) / 100)
        return f"{function[1]}{'a' * (len(numbers) == 4)}({','.join(numbers)})"
    return _KEYWORDS.get(value.lower(), value)


def _css(element: Element) -> str:
    return element.text or "" if element.tag == "style" else element.get("style", "")


def _declaration(names: str) -> re.Pattern[str]:
    """Matches a name, its value, and what ends it."""
    return re.compile(rf"(?<![\w.#-])({names})\s*:([^;{{}}!]{{0,500}}+)((?:!\s*important\s*)?(?:;|(?=\}})|$))", re.I)
