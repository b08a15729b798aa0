"""Makes resvg quick at spread shadows, for which it would take the square of the radius at every pixel."""

from __future__ import annotations

from collections import defaultdict
from xml.etree.ElementTree import Element

import skia

from vfxrender.assets.svg.document import Document
from vfxrender.assets.svg.styles import link, numbers
from vfxrender.assets.svg.tree import by_id
from vfxrender.assets.svg.vector.building import build
from vfxrender.assets.svg.vector.nodes import Node, union
from vfxrender.assets.svg.vector.outlines import from_unit_square

_HAIR = 1e-6  # as a radius; resvg reads 0 as 1
_REACHES = {"radius": 1, "dx": 1, "dy": 1, "stdDeviation": 4}  # how far a step moves colour, for each unit


def quicken(document: Document) -> None:
    """Spreads along x and then along y, and only as far out as a filter can leave anything."""
    named, users = by_id(document.root), defaultdict[Element | None, list[Node]](list)
    for node in build(document).walk():
        users[named.get(link(node.element.get("filter")))].append(node)
    mentions = [named.get(link(element.get("filter"))) for element in document.root.iter() if element.get("filter")]
    for steps in (one for one in document.root.iter("filter") if one.find("feMorphology") is not None):
        if users[steps] and len({node.element for node in users[steps]}) == mentions.count(steps):
            _tighten(steps, users[steps])
        for index, step in reversed(list(enumerate(steps))):
            if step.tag == "feMorphology" and (radii := numbers(step.get("radius"))) and min(radii) > _HAIR:
                steps.insert(index, Element(step.tag, step.attrib, radius=f"{radii[0]} {_HAIR}", result="vfxrender"))
                step.attrib |= {"in": "vfxrender", "radius": f"{_HAIR} {radii[-1]}"}


def _tighten(steps: Element, users: list[Node]) -> None:
    """A filter that fills its region, as a flood does, keeps it."""
    given = ((numbers(step.get(name, "2" * (step.tag == "feDropShadow"))), name) for step in steps for name in _REACHES)
    reach, needed = sum(max(map(abs, [0, *values])) * _REACHES[name] for values, name in given), []
    for node in users:
        region = node.content_reach.makeOutset(reach, reach)
        if not (node.filter and node.filter.canComputeFastBounds() and region.intersect(node.filter_region)):
            return
        units = skia.Matrix()
        if steps.get("filterUnits") != "userSpaceOnUse" and not from_unit_square(node.box).invert(units):
            return
        needed.append(units.mapRect(region))
    box = union(needed)
    steps.attrib |= {"x": str(box.x()), "y": str(box.y()), "width": str(box.width()), "height": str(box.height())}
