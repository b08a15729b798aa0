"""Writes a tree as YAML again, for starter scenes, labels and the manual."""

from __future__ import annotations

import sys
from collections.abc import Iterator

import yaml

from vfxrender.values.nodes import Filled, Mapping, Node, Scalar, Sequence

_WIDTH = 100


def inline(node: Node) -> str:
    """Writes a node on one line, so that it can stand inside brackets. Text gets quotes where it needs them."""
    wrapped = _events(Sequence((node,), node.where))
    events = [yaml.StreamStartEvent(), yaml.DocumentStartEvent(), *wrapped, yaml.DocumentEndEvent()]
    return yaml.emit([*events, yaml.StreamEndEvent()], width=sys.maxsize, allow_unicode=True).strip()[1:-1]


def block(node: Mapping, open_levels: int = 1, indent: str = "") -> list[str]:
    """Writes a line for each key. Nested mappings get their own lines down to `open_levels`, or where they are long."""
    lines = []
    for name, value in node.entries:
        head = f"{indent}{inline(name)}:"
        line = f"{head} {inline(value)}"
        nested = isinstance(value, Mapping) and any(isinstance(inner, Mapping) for _, inner in value.entries)
        if isinstance(value, Mapping) and ((nested and open_levels > 0) or len(line) > _WIDTH):
            lines += [head, *block(value, open_levels - 1, indent + "  ")]
        else:
            lines.append(line)
    return lines


def _events(node: Node) -> Iterator[yaml.Event]:
    if isinstance(node, Filled):
        node = Scalar(node.source, node.where, plain=False)
    if isinstance(node, Scalar):
        # Only double quotes can spell a line break without making one.
        quoted = not node.text.isprintable() or (not node.plain and not _is_surely_text(node.text))
        yield yaml.ScalarEvent(
            None, None, (True, True), "null" if node.empty else node.text, style='"' * quoted or None
        )
    elif isinstance(node, Sequence):
        yield yaml.SequenceStartEvent(None, None, True, flow_style=True)
        for item in node.items:
            yield from _events(item)
        yield yaml.SequenceEndEvent()
    else:
        yield yaml.MappingStartEvent(None, None, True, flow_style=True)
        for entry in node.entries:
            for part in entry:
                yield from _events(part)
        yield yaml.MappingEndEvent()


def _is_surely_text(text: str) -> bool:
    """Tells whether `text` is one word that no YAML reader takes for anything else."""
    resolved = yaml.resolver.Resolver().resolve(yaml.ScalarNode, text, (True, False))
    return resolved.endswith(":str") and text[:1].isalpha() and all(c.isalnum() or c in "._-/" for c in text)
