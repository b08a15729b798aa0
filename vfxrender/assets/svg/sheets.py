"""Reads a drawing's style sheets, and finds the declarations that apply to each element."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import tinycss2

from vfxrender import limits
from vfxrender.assets.svg.expressions import Token, split
from vfxrender.errors import InputError

_MEDIA = re.compile(r"(only )?(all|screen)|\( ?prefers-(color-scheme ?: ?light|[\w-]+ ?: ?no-preference) ?\)")


class Declaration(NamedTuple):
    """A declaration gives one property a value."""

    name: str
    value: str
    is_important: bool = False


class Sheets:
    """These are the rules of all the `style` elements of a drawing."""

    def __init__(self, root: Element) -> None:
        self.font_faces: list[dict[str, str]] = []
        """This has the descriptors of each `@font-face`."""
        self._root = root
        self._rules: list[tuple[Sequence[Token], list[Declaration]]] = []
        for style in root.iter("style"):
            if style.get("type", "") in ("", "text/css") and _holds(style.get("media", "all")):
                self._read(tinycss2.parse_stylesheet(style.text or "", skip_comments=True))

    def declarations(self) -> Iterator[tuple[Element, list[Declaration]]]:
        """Gives each element with what its rules and its `style` declare, from the weakest to the strongest."""
        for element, found in self._matches() if self._rules else ((one, []) for one in self._root.iter()):
            found += _inline(element.get("style", ""))
            yield element, sorted(found, key=lambda declaration: declaration.is_important)

    def _read(self, rules: Sequence[Token]) -> None:
        for rule in rules:
            if rule.type == "qualified-rule":
                self._rules.append((rule.prelude, _declarations(rule.content)))
            elif rule.type == "at-rule" and rule.content:
                kind, condition = rule.lower_at_keyword, _text(rule.prelude).lower()
                if kind == "font-face":
                    self.font_faces.append({name: value for name, value, _ in _declarations(rule.content)})
                elif (kind == "media" and _holds(condition)) or (
                    kind in ("supports", "layer") and not condition.startswith("not")
                ):
                    self._read(tinycss2.parse_rule_list(rule.content, skip_comments=True))

    def _matches(self) -> Iterator[tuple[Element, list[Declaration]]]:
        import cssselect2

        steps = 0

        def charge(count: int) -> None:
            nonlocal steps
            if (steps := steps + count) > limits.SVG_STYLE_STEPS:
                excess = f"matching its style sheets takes more than {limits.SVG_STYLE_STEPS:,} steps"
                raise InputError(f"{excess}, which is the limit")

        class Counted(cssselect2.ElementWrapper):  # type: ignore[misc]
            """A selector can take exponential time, so every element that it looks at is counted."""

            def __getattribute__(self, name: str) -> Any:
                charge(1)
                return super().__getattribute__(name)

            @property
            def previous_siblings(self) -> Iterator[Counted]:  # the library's recurses once for each sibling
                sibling = self
                while (sibling := sibling.previous) is not None:
                    yield sibling

        matcher = cssselect2.Matcher()
        for prelude, declarations in self._rules:
            try:
                selectors = cssselect2.compile_selector_list(prelude)
            except (cssselect2.SelectorError, SyntaxError, MemoryError):  # the last two for one that is very long
                continue
            for selector in selectors:
                if not selector.pseudo_element:
                    matcher.add_selector(selector, declarations)
        for wrapper in Counted.from_xml_root(self._root).iter_subtree():
            charge(len(matcher.other_selectors))
            found = [one for *_, declarations in matcher.match(wrapper) for one in declarations]
            charge(len(found))
            yield wrapper.etree_element, found


def _holds(query: str) -> bool:
    """Tells whether a media query holds for a screen with a light theme. One about sizes never does."""
    choices = (re.split(r" and ", " ".join(choice.lower().split()) or "all") for choice in query.split(","))
    return any(all(map(_MEDIA.fullmatch, conditions)) for conditions in choices)


@lru_cache(1024)
def _inline(style: str) -> list[Declaration]:
    return _declarations(style)


def _declarations(block: str | Sequence[Token]) -> list[Declaration]:
    found = tinycss2.parse_blocks_contents(block, skip_comments=True)
    return [
        Declaration(one.name if one.name.startswith("--") else one.lower_name, _text(one.value), one.important)
        for one in found
        if one.type == "declaration" and split(one.value) != [[]]
    ]


def _text(found: Sequence[Token]) -> str:
    try:
        return str(tinycss2.serialize(found)).strip()
    except TypeError:  # a stray bracket or quote
        return ""
