"""Says by which names a scene may call an element of a drawing."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

_MERMAID_NODE = re.compile(r"(?:^|-)(?:flowchart|state|classId|entity)-(.{1,200})-\d+$")


def names_of(element: Element) -> list[str]:
    """Gives its `id`, and then what its author called it: Graphviz has that in `title`, and Mermaid in two places."""
    own = element.get("id", "")
    node = _MERMAID_NODE.search(own[-300:])
    title = element.findtext("title", "").strip() if element.tag == "g" else ""
    return [name for name in dict.fromkeys((own, title, element.get("data-id"), node and node[1])) if name]
