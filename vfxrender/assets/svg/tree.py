"""An SVG file's XML, measured and pruned before svgelements expands it."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder, tostring
from xml.parsers import expat

from vfxrender import limits
from vfxrender.assets.svg.styles import resolve_styles
from vfxrender.errors import InputError, quoted

_DRAWN = {"svg", "g", "defs", "use", "path", "rect", "circle", "ellipse", "line", "polyline", "polygon"}
_GROUPS = {"a", "switch"}
_LEFT_OUT = {
    "text": "has text, which is left out; convert it to paths",
    "image": "has an image, which is left out",
    "foreignObject": "has HTML, which is left out",
}
_IGNORED = re.compile(
    r"(?<![\w-])(clip-path|mask|filter|stroke-dasharray|marker-(?:start|mid|end)|vector-effect)\s*:\s*(?!none|0\s*;)\S"
)


class Prepared(NamedTuple):
    text: bytes  # only what is drawn, and no link to another file
    page: tuple[float, float] | None  # the view box's size; its corner has become the origin
    gradients: dict[str, list[tuple[str, str]]]  # each stop's colour and opacity, by the gradient's id


def prepared(data: bytes, warn: Callable[[str], None]) -> Prepared:
    root = _parsed(data)
    if root.tag != "svg":
        raise InputError(f"it is not SVG: its root element is {quoted(root.tag)}")
    resolve_styles(root, warn)
    named = {element.get("id", ""): element for element in root.iter()}
    gradients = {name: _stops(element, named) for name, element in named.items() if element.tag.endswith("Gradient")}
    _prune(root, warn)
    for element in root.iter():
        declared = [f"{name}:{value};" for name, value in element.attrib.items() if name != "d"]
        for name in _IGNORED.findall(" ".join(declared)):
            warn(f"uses {name}, which is ignored")
    named = {element.attrib["id"]: element for element in root.iter() if "id" in element.attrib}
    for use in root.iter("use"):
        if not (link := use.get("href", "")).startswith("#") or link[1:] not in named:
            warn(f"refers to {quoted(link)}, which is left out: only shapes in the file itself are followed")
            use.tag = "g"
        elif (symbol := named[link[1:]]).get("symbol") and "viewBox" in symbol.attrib:
            _fit_symbol(use, symbol)
    _Census(named).count(root, ())
    page = _view_box(root)
    if page:
        root.attrib |= {"width": repr(page[2]), "height": repr(page[3]), "x": "0", "y": "0"}
    return Prepared(tostring(root), (page[2], page[3]) if page else None, gradients)


def _parsed(data: bytes) -> Element:
    """Namespace prefixes are dropped from SVG's own elements and from `href`."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    depth = count = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, count
        depth, count = depth + 1, count + 1
        _check(depth, count)
        kept = {"href" if name.endswith(":href") else name: value for name, value in attributes.items()}
        builder.start(tag.removeprefix("svg:"), {k: v for k, v in kept.items() if ":" not in k and k != "xmlns"})

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag.removeprefix("svg:"))

    def entity(name: str, *_: object) -> NoReturn:
        raise InputError(
            f"it declares the XML entity {quoted(name)}, and entities are not followed; save it as plain SVG"
        )

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, entity
    parser.specified_attributes = True
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise InputError(f"it is cut off or is not XML: {error}") from None
    return builder.close()


def _check(depth: int, count: int) -> None:
    if depth > limits.SVG_DEPTH:
        raise InputError(f"its elements nest more than {limits.SVG_DEPTH} deep, which is the limit")
    if count > limits.SVG_ELEMENTS:
        raise InputError(f"it has more than {limits.SVG_ELEMENTS:,} elements with their uses, which is the limit")


def _prune(parent: Element, warn: Callable[[str], None]) -> None:
    kept = []
    for child in parent:
        if child.tag in _LEFT_OUT:
            warn(_LEFT_OUT[child.tag])
        if child.tag == "symbol":  # svgelements would draw it where it is defined
            child.tag, child.attrib["symbol"] = "g", "true"
            kept.append(Element("defs"))
            kept[-1].append(child)
        elif child.tag in _GROUPS or child.tag in _DRAWN:
            child.tag = "g" if child.tag in _GROUPS else child.tag
            kept.append(child)
        else:
            continue
        _prune(child, warn)
    parent[:] = kept


def _view_box(element: Element) -> tuple[float, ...] | None:
    box = _numbers(re.split(r"[\s,]+", element.get("viewBox", "").strip()))
    return box if len(box) == 4 and min(box[2:]) > 0 else None


def _numbers(texts: list[str]) -> tuple[float, ...]:
    """Empty unless all of them are numbers."""
    try:
        values = tuple(float(text.removesuffix("px")) for text in texts)
    except ValueError:
        return ()
    return values if all(abs(value) <= limits.MAGNITUDE for value in values) else ()


def _fit_symbol(use: Element, symbol: Element) -> None:
    """Centres the symbol's view box in the rectangle that the use gives."""
    frame = _numbers(
        [use.get(name, default) for name, default in (("x", "0"), ("y", "0"), ("width", ""), ("height", ""))]
    )
    if frame and (box := _view_box(symbol)):
        scale = min(frame[2] / box[2], frame[3] / box[3])
        x, y = (frame[axis] + frame[axis + 2] / 2 - scale * (box[axis] + box[axis + 2] / 2) for axis in (0, 1))
        use.attrib |= {"x": "0", "y": "0", "transform": f"{use.get('transform', '')} translate({x},{y}) scale({scale})"}


def _stops(gradient: Element, named: dict[str, Element]) -> list[tuple[str, str]]:
    stops = gradient.findall("stop") or named.get(gradient.get("href", "#")[1:], gradient).findall("stop")
    return [(stop.get("stop-color", "black"), stop.get("stop-opacity", "1")) for stop in stops[:256]]


class _Census:
    """Counts elements and the characters of their attributes as `use` multiplies them, and stops at the limits."""

    def __init__(self, named: dict[str, Element]) -> None:
        self.named, self.elements, self.characters = named, 0, 0

    def count(self, element: Element, above: tuple[Element, ...]) -> None:
        if element in above:
            names = [link.attrib["id"] for link in (*above[above.index(element) :], element) if "id" in link.attrib]
            raise InputError(f"its use elements go in a circle: {' -> '.join(names)}")
        self.elements += 1
        self.characters += sum(map(len, element.attrib.values()))
        _check(len(above), self.elements)
        if self.characters > limits.SVG_BYTES:
            raise InputError(f"it has more than {limits.SVG_BYTES:,} bytes with its uses, which is the limit")
        used = [self.named[element.attrib["href"][1:]]] if element.tag == "use" else []
        for child in (*element, *used):
            self.count(child, (*above, element))
