"""Changes values in the text of a YAML file, and leaves every other character as it is."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field

import yaml

from vfxrender.values.nodes import Mapping, Node, Scalar
from vfxrender.values.writing import inline


@dataclass
class Written:
    """This is a value as it stands in the text. An alias has no children, whatever it stands for."""

    event: yaml.Event
    start: int
    end: int  # after its last character, and before any comment
    children: list[Written] = field(default_factory=list)  # for a mapping, its keys and values in turn

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.event, yaml.MappingStartEvent)

    @property
    def is_list(self) -> bool:
        return isinstance(self.event, yaml.SequenceStartEvent)

    @property
    def entries(self) -> dict[str, Written]:
        pairs = zip(self.children[::2], self.children[1::2], strict=True) if self.is_mapping else ()
        return {getattr(name.event, "value", ""): value for name, value in pairs}


class YamlText:
    """Collects changes to a document, and then gives its new text."""

    def __init__(self, text: str) -> None:
        self._text, self._changes = text, list[tuple[int, int, str]]()
        self._newline = "\r\n" if "\r\n" in text else "\n"
        open_values = [Written(yaml.StreamStartEvent(), 0, 0)]
        for event in yaml.parse(text, yaml.SafeLoader):
            if isinstance(event, yaml.NodeEvent):
                open_values[-1].children.append(value := Written(event, *_span(event)))
                open_values += [value] * isinstance(event, yaml.CollectionStartEvent)
            elif isinstance(event, yaml.CollectionEndEvent):
                value = open_values.pop()
                value.end = _span(event)[1] if _is_flow(value) else value.children[-1].end
                if self._is_bare_pair(value):
                    value.end = value.children[-1].end
        self.root = open_values[0].children[0]

    def replace(self, old: Written, new: Node) -> None:
        start, text, anchor = old.start, inline(new), getattr(old.event, "anchor", None)
        if isinstance(new, Scalar) and getattr(old.event, "style", None) == '"' and text.startswith("'"):
            text = json.dumps(new.text, ensure_ascii=False)
        if anchor and not isinstance(old.event, yaml.AliasEvent):
            text = f"&{anchor} {text}"
        if old.is_list and not _is_flow(old):  # its dashes may be indented no further than its key
            if len(old.children) == len(items := getattr(new, "items", ())):
                for child, item in zip(old.children, items, strict=True):
                    self.replace(child, item)
                return
            text = f"  {text}"
        is_blank = start == old.end and self._text[start - 1] != " "
        self._changes.append((start, old.end, " " * is_blank + text))

    def add(self, mapping: Written, entries: Mapping) -> None:
        """Puts new entries after a mapping's last, in its own style."""
        lines = [f"{inline(name)}: {inline(value)}" for name, value in entries.entries]
        end = mapping.children[-1].end if mapping.children else mapping.end - 1
        if _is_flow(mapping):
            is_bare = self._is_bare_pair(mapping)
            self._changes.append((end, end, ", " * bool(mapping.children) + ", ".join(lines) + "}" * is_bare))
            self._changes += [(mapping.start, mapping.start, "{")] * is_bare
            return
        first_key = mapping.children[0].event.start_mark
        indent = " " * (first_key.column if first_key else 0)
        while self._text[end - 1] in "\r\n":  # block text takes the line breaks after it
            end -= 1
        rest = re.compile(r"[^\r\n]*").match(self._text, end)
        end = rest.end() if rest else end
        self._changes.append((end, end, "".join(f"{self._newline}{indent}{line}" for line in lines)))

    def changed(self) -> str:
        """Changes at one place keep their order, so an inner mapping's new entries must be added before an outer's."""
        pieces, done = [], 0
        for start, end, new in sorted(self._changes, key=lambda change: change[0]):
            pieces += [self._text[done:start], new]
            done = end
        return "".join([*pieces, self._text[done:]])

    def _is_bare_pair(self, value: Written) -> bool:
        """In a list in brackets, a mapping of one entry may stand without braces."""
        return value.is_mapping and _is_flow(value) and bool(value.children) and value.children[0].start == value.start


def _span(event: yaml.Event) -> tuple[int, int]:
    assert event.start_mark and event.end_mark
    return event.start_mark.index, event.end_mark.index


def _is_flow(value: Written) -> bool:
    return bool(getattr(value.event, "flow_style", False))
