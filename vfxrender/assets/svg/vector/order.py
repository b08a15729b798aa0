"""Decides in what order a drawing builds up.

Exporters write things in the order in which they overlap: Mermaid has all the edges before the nodes, and matplotlib
has the frame after the data. So the order is read from what the things are, and from where they lie.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats, Mask
from vfxrender.assets.svg.names import names_of
from vfxrender.assets.svg.vector.arrows import Arrows, on_page
from vfxrender.assets.svg.vector.nodes import Node, union

_MOST_ITEMS = 2000  # more than these keep the file's order, since each is compared with all the others
_NEAR = 0.08  # of the drawing's diagonal: how far from a node an edge may end
_POINTS = 17  # along an edge
_AS_ONE = "xtick_", "ytick_", "legend_"  # groups of matplotlib's


class Unit(NamedTuple):
    """A unit is the nodes that come in together."""

    nodes: tuple[Node, ...]
    is_edge: bool = False  # of a graph
    inlet: tuple[float, float] | None = None  # where on the page the flow of a graph enters it


@dataclass(eq=False)
class _Item:
    """An item is a named group or a lone shape, with what has been found to belong to it."""

    nodes: list[Node]
    box: Floats  # left, top, right and bottom, on the page
    is_text: bool = False
    line: Floats | None = None  # points along it, if it is an edge
    edges: list[tuple[_Item, _Item]] = field(default_factory=list)  # those that leave it, each with its target
    inlet: tuple[float, float] | None = None


def in_order(drawing: Node, arrows: Arrows, backdrop: Node | None) -> list[Unit]:
    found = [node for node in _innermost(drawing, by_groups=True) if _shapes(node) - {backdrop}]
    if len(found) == 1:  # such as an editor's only layer
        found = [node for node in _innermost(drawing, by_groups=False) if node is not backdrop]
    found = [one for node in found for one in _without(node, backdrop)]
    owners: dict[Node, _Item] = {}
    for node in found:
        if (rider := arrows.riders.get(node)) and rider.node in owners:
            owners[rider.node].nodes.append(node)
        else:
            owners[node] = _item(node, arrows, is_examined=len(found) <= _MOST_ITEMS)
    items = list(owners.values())
    if any(node.element.get("id") == "axes_1" for node in drawing.parts()):
        items = _as_a_plot(items)
    elif 1 < len(items) <= _MOST_ITEMS:
        is_sequence = drawing.element.get("aria-roledescription") == "sequence"
        items = _with_labels(items, is_sequence)
        items = sorted(items, key=lambda one: (round(one.box[1]), one.box[0])) if is_sequence else _as_a_graph(items)
    edges = {edge for item in items for edge, _ in item.edges}
    return [Unit(tuple(item.nodes), item in edges, item.inlet) for item in items]


def _shapes(node: Node) -> set[Node]:
    return {one for one in node.walk() if one.marks}


def _without(node: Node, backdrop: Node | None) -> list[Node]:
    if not backdrop or node not in backdrop.lineage():
        return [node]
    return [one for child in node.children for one in _without(child, backdrop)]


def _innermost(group: Node, by_groups: bool) -> Iterator[Node]:
    """Gives the named groups that hold no other, and the shapes that are in none of those."""
    for node in group.children:
        is_whole = not node.is_group or node.is_text or node.element.get("id", "").startswith(_AS_ONE)
        named = (one for one in node.parts() if one.is_group and names_of(one.element) and _shapes(one))
        if is_whole or (by_groups and names_of(node.element) and next(named, None) is None):
            yield from [node] if _shapes(node) else []
        else:
            yield from _innermost(node, by_groups)


def _item(node: Node, arrows: Arrows, is_examined: bool) -> _Item:
    item = _Item([node], np.array(tuple(node.page_box)))
    plain = [
        shape
        for shape in (_shapes(node) if is_examined else ())
        if not any(one.is_label or one in arrows.riders for one in shape.lineage())
    ]
    item.is_text = is_examined and not plain
    if plain and all(shape in arrows.lines for shape in plain):
        shape = max(plain, key=lambda shape: (arrows.lines[shape].length, *shape.page_box))
        item.line = on_page(shape, arrows.lines[shape].points(_POINTS))
    return item


def _distances(point: Floats, boxes: Floats) -> Floats:
    return np.linalg.norm(np.minimum(np.maximum(point, boxes[:, :2]), boxes[:, 2:]) - point, axis=1)


def _bodies(items: list[_Item]) -> tuple[list[_Item], list[_Item]]:
    """Gives the items that are neither text nor an edge: those that hold no other, and then those that do."""
    bodies = [item for item in items if not item.is_text and item.line is None]
    boxes = np.array([body.box for body in bodies]).reshape(-1, 4)
    frames = {body: None for body in bodies if _is_inside(boxes, body.box).any()}
    return [body for body in bodies if body not in frames], list(frames)


def _is_inside(boxes: Floats, outer: Floats) -> Mask:
    return np.asarray(((boxes[..., :2] > outer[:2]) & (boxes[..., 2:] < outer[2:])).all(axis=-1))


def _with_labels(items: list[_Item], has_lifelines: bool) -> list[_Item]:
    """Gives each text that has no `id` to the item with its `data-id`, the body round it, or the nearest edge."""
    bodies = sorted(_bodies(items)[0], key=lambda body: (body.box[2:] - body.box[:2]).prod())
    edges = [item for item in items if item.line is not None and not (has_lifelines and item.box[0] == item.box[2])]
    boxes = np.array([body.box for body in bodies]).reshape(-1, 4)
    lines = np.array([edge.line for edge in edges]).reshape(-1, _POINTS, 2)
    by_key = {item.nodes[0].element.get("data-id"): item for item in items if not item.is_text}
    kept = []
    for item in items:
        element, center = item.nodes[0].element, (item.box[:2] + item.box[2:]) / 2
        owner = by_key.get(element.get("data-id", "")) if item.is_text else None
        if item.is_text and not owner and not (item.nodes[0].is_group and names_of(element)):
            to_bodies, to_edges = _distances(center, boxes), np.linalg.norm(lines - center, axis=2).min(axis=1)
            if len(bodies) and not to_bodies.min():
                owner = bodies[to_bodies.argmin()]
            elif len(edges) and to_edges.min() < 2.5 * (item.box[3] - item.box[1]):
                owner = edges[to_edges.argmin()]
        if owner:
            owner.nodes += item.nodes
        else:
            kept.append(item)
    return kept


def _as_a_graph(items: list[_Item]) -> list[_Item]:
    """Puts the nodes and edges in the order of the flow, and a frame before what it holds. The rest stay put."""
    bodies, frames = _bodies(items)
    if len(bodies) < 2:
        return items
    whole = union([item.nodes[0].page_box for item in items])
    boxes, near = np.array([body.box for body in bodies]), _NEAR * np.hypot(whole.width(), whole.height())
    arriving: dict[_Item, int] = {}
    for edge in (item for item in items if item.line is not None):
        assert edge.line is not None
        ends = [_distances(point, boxes) for point in edge.line[[0, -1]]]
        if max(end.min() for end in ends) <= max(near, np.linalg.norm(edge.line[0] - edge.line[-1]) / 2):
            source, target = (bodies[end.argmin()] for end in ends)
            source.edges.append((edge, target))
            arriving[source] = arriving.get(source, 0)
            arriving[target] = arriving.get(target, 0) + (source is not target)
    ordered: dict[_Item, None] = {}
    for item in _flow([body for body in bodies if body in arriving], arriving):
        ordered |= dict.fromkeys([*(one for one in frames if item in arriving and _is_inside(item.box, one.box)), item])
    following = iter(ordered)
    return [next(following) if item in ordered else item for item in items]


def _flow(nodes: list[_Item], arriving: dict[_Item, int]) -> Iterator[_Item]:
    """Goes breadth first from the nodes that no edge arrives at, or from the first one if they all lie in circles."""
    seen: set[_Item] = set()
    for first in sorted(nodes, key=lambda node: bool(arriving[node])):
        queue = deque([] if first in seen else [first])
        seen.add(first)
        while queue:
            yield (node := queue.popleft())
            for edge, target in node.edges:
                assert edge.line is not None
                node.inlet = node.inlet or tuple((node.box[:2] + node.box[2:] - edge.line[0]).tolist())  # its far side
                target.inlet = target.inlet or tuple(edge.line[-1].tolist())
                yield from (edge, target)
                queue += [target] * (target not in seen)
                seen.add(target)


def _as_a_plot(items: list[_Item]) -> list[_Item]:
    """In each of matplotlib's axes: the panel, its frame, the ticks and titles, the data, and then notes and legend."""
    panels: dict[Node | None, list[_Item]] = {}
    for item in items:
        axes = next((one for one in item.nodes[0].lineage() if one.element.get("id", "").startswith("axes_")), None)
        panels.setdefault(axes or item.nodes[0], []).append(item)
    ordered = []
    for panel, *rest in panels.values():
        ranks = {item: _rank(item, panel.box) for item in rest}
        frame = [node for item in rest if ranks[item] == 0 for node in item.nodes]
        ordered += [panel, *[_Item(frame, panel.box)] * bool(frame)]
        ordered += sorted((item for item in rest if ranks[item]), key=ranks.__getitem__)
    return ordered


def _rank(item: _Item, panel: Floats) -> int:
    names = [one.element.get("id", "") for one in item.nodes[0].lineage()]
    if any(name.startswith("matplotlib.axis") for name in names):
        return 1
    if names[0].startswith("legend"):
        return 4
    if any(node.clips for node in item.nodes[0].walk()):  # only data is cut to the panel
        return 2
    is_inside = _is_inside(np.tile((item.box[:2] + item.box[2:]) / 2, 2), panel + np.array([0.1, 0.1, -0.1, -0.1]))
    return 3 if is_inside else 1 if item.is_text else 0
