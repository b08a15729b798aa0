"""Changes values in the text of a YAML file, and leaves every other character as it is."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field

import yaml

from vfxrender.errors import InputError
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
        end = self._line_end(end)
        self._changes.append((end, end, "".join(f"{self._newline}{indent}{line}" for line in lines)))

    def remove(self, mapping: Written, key: Written, value: Written) -> None:
        """Takes one entry out of a mapping."""
        place = next(index for index, child in enumerate(mapping.children) if child is key)
        if not _is_flow(mapping):
            self._changes.append((self._line_start(key.start) - len(self._newline), self._line_end(value.end), ""))
        elif place:
            self._changes.append((mapping.children[place - 1].end, value.end, ""))
        else:
            self._changes.append((key.start, mapping.children[2].start if mapping.children[2:] else value.end, ""))

    def rearrange(self, listed: Written, entries: list[int | Node]) -> None:
        """Gives a list that has entries these instead. An index stands for one that it has, with its comments."""
        first, last = listed.children[0], listed.children[-1]
        if _is_flow(listed) and "#" not in "".join(self._gaps(listed)):
            spans = [(child.start, child.end) for child in listed.children]
            between, dash = self._text[first.end : listed.children[1].start] if spans[1:] else ", ", ""
        elif _is_flow(listed):
            raise InputError("this list has comments between its brackets, so change its entries in the file")
        else:
            head = self._line_start(self._text.rindex("-", 0, first.start))
            ends = [self._line_end(child.end) for child in listed.children]
            starts = [self._above_comments(head), *(end + len(self._newline) for end in ends[:-1])]
            spans, between = list(zip(starts, ends, strict=True)), self._newline
            dash = self._text[head : self._text.index("-", head)] + "- "
            if not entries:
                self._changes.append((starts[0], self._line_end(last.end), f"{dash[:-2]}  []"))
                return
        texts = (self._text[slice(*spans[one])] if isinstance(one, int) else dash + inline(one) for one in entries)
        self._changes.append((spans[0][0], spans[-1][1], between.join(texts)))

    def _gaps(self, listed: Written) -> list[str]:
        edges = [listed.start, *(edge for child in listed.children for edge in (child.start, child.end)), listed.end]
        return [self._text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]

    def _above_comments(self, start: int) -> int:
        """Gives the start of the comment lines that stand right above the line at `start`."""
        while start and self._text[(above := self._line_start(start - 1)) : start].lstrip().startswith("#"):
            start = above
        return start

    def _line_start(self, place: int) -> int:
        return self._text.rfind("\n", 0, place) + 1

    def _line_end(self, end: int) -> int:
        """Gives the end of the line on which a value ends, after any comment."""
        while self._text[end - 1] in "\r\n":  # block text takes the line breaks after it
            end -= 1
        return end + len(re.split(r"[\r\n]", self._text[end:], maxsplit=1)[0])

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
