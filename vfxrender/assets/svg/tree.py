"""Parses an SVG file's XML, and checks it against the limits before resvg expands it."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from vfxrender import limits
from vfxrender.assets.svg.styles import length, numbers
from vfxrender.errors import InputError, quoted

NAMESPACE = "http://www.w3.org/2000/svg"


def parse(data: bytes) -> Element:
    """Gives the root, with entities expanded, no namespaces, and nothing of an editor's own."""
    builder, parser, entities = TreeBuilder(), expat.ParserCreate(), dict[str, str]()
    prefixes: list[str] = []  # of the open elements

    def start(tag: str, attributes: dict[str, str]) -> None:
        prefixes.append(next((name[6:] + ":" for name, value in attributes.items() if _is_ours(name, value)), ""))
        census.add(len(prefixes), attributes)
        kept = {"href" if name.endswith(":href") else name: value for name, value in attributes.items()}
        kept |= {"href": attributes["href"]} if "href" in attributes else {}
        kept = {name: value for name, value in kept.items() if name == "xml:space" or not re.match("xmlns|.*:", name)}
        builder.start(tag.removeprefix(prefixes[0] or "svg:"), kept)

    def end(tag: str) -> None:
        element = builder.end(tag.removeprefix(prefixes[0] or "svg:"))
        element[:] = [child for child in element if ":" not in child.tag]
        prefixes.pop()

    def entity(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None or is_parameter:
            raise InputError(f"its XML entity {quoted(name)} is not plain text, and such entities are not followed")
        entities.setdefault(name, value)

    census = _Census()
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, entity
    parser.EndDoctypeDeclHandler = lambda: _check_entities(entities, data.count(b"&"))
    parser.specified_attributes = True
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise InputError(f"it is cut off or is not XML: {error}") from None
    root = builder.close()
    if root.tag != "svg":
        raise InputError(f"it is not SVG: its root element is {quoted(root.tag)}")
    _Census().add_with_uses(root, (), by_id(root))
    return root


def by_id(root: Element) -> dict[str, Element]:
    """Gives the elements under the links that refer to them, such as `#a`."""
    return {f"#{element.get('id')}": element for element in reversed(list(root.iter())) if "id" in element.attrib}


def view_box(element: Element) -> tuple[float, float, float, float] | None:
    """Gives the x, y, width and height that an `svg` shows of its own space: its `viewBox`, or else its size."""
    box = numbers(element.get("viewBox"))
    if len(box) != 4 or min(box[2:]) <= 0:
        box = [0, 0, *(length(element.get(name), 0) for name in ("width", "height"))]
    return (box[0], box[1], box[2], box[3]) if min(box[2:]) > 0 else None


def _is_ours(attribute: str, value: str) -> bool:
    return attribute.startswith("xmlns:") and value == NAMESPACE


def _check_entities(entities: dict[str, str], references: int) -> None:
    """Refuses entities that could expand past the limit, before any of them is used."""
    sizes: dict[str, int] = {}

    def size(name: str, depth: int) -> int:
        if depth > limits.SVG_DEPTH:
            raise InputError(f"its XML entities go in a circle, or nest more than {limits.SVG_DEPTH} deep")
        if name not in sizes:
            text = entities.get(name, "")
            sizes[name] = len(text) + sum(size(inner, depth + 1) for inner in re.findall(r"&([^&;]+);", text))
        return sizes[name]

    if references * max((size(name, 0) for name in entities), default=0) > limits.SVG_BYTES:
        raise InputError(f"its XML entities could expand to more than {limits.SVG_BYTES:,} bytes, which is the limit")


class _Census:
    """Counts elements and the characters of their attributes, and stops at the limits."""

    def __init__(self) -> None:
        self.elements = self.characters = 0

    def add(self, depth: int, attributes: dict[str, str]) -> None:
        self.elements += 1
        self.characters += sum(len(value) for name, value in attributes.items() if name != "href")
        if depth > limits.SVG_DEPTH:
            raise InputError(f"its elements nest more than {limits.SVG_DEPTH} deep, which is the limit")
        if self.elements > limits.SVG_ELEMENTS:
            raise InputError(f"it has more than {limits.SVG_ELEMENTS:,} elements with their uses, which is the limit")
        if self.characters > limits.SVG_BYTES:
            raise InputError(f"it has more than {limits.SVG_BYTES:,} bytes with its uses, which is the limit")

    def add_with_uses(self, element: Element, above: tuple[Element, ...], named: dict[str, Element]) -> None:
        if element in above:
            names = [link.attrib["id"] for link in (*above[above.index(element) :], element) if "id" in link.attrib]
            raise InputError(f"its use elements go in a circle: {' -> '.join(names)}")
        self.add(len(above), element.attrib)
        link = element.get("href", "").strip()
        for child in (*element, *([named[link]] if element.tag == "use" and link in named else [])):
            self.add_with_uses(child, (*above, element), named)
