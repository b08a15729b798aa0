"""Finds the `vfx` fences of a Markdown page, however deeply they are indented or quoted."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_OPENING = re.compile(r"(?P<prefix>[ \t>]*(?:(?:[-*+:]|\d+[.)]) +)?)(?P<fence>`{3,}(?=[^`]*$)|~{3,})(?P<info>.*)")
_VFX = re.compile(r"\s*(?:\{\s*\.vfx(?P<a>\s.*)?\}|\.?vfx\s*\{(?P<b>.*)\}|\.?vfx(?P<c>\s.*)?)\s*", re.IGNORECASE)
_OPTION = re.compile(r"""([^\s=]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S*)))?""")


class Fence(NamedTuple):
    """A fence is one `vfx` code block, with the lines of the page that it covers."""

    first: int  # the index of its opening line
    last: int | None  # and of its closing line, if it has one
    prefix: str  # what stands before the opening marks
    options: tuple[tuple[str, str], ...]
    lines: list[str]  # from the opening line to the closing one, without the prefix


def fences(lines: list[str]) -> Iterator[Fence]:
    """Yields a page's `vfx` fences. One that stands inside another fence is passed over."""
    index = 0
    while index < len(lines):
        if opening := _OPENING.fullmatch(lines[index]):
            body, last = _body(lines, index, opening["prefix"], opening["fence"])
            if info := _VFX.fullmatch(opening["info"]):
                given = _OPTION.findall(info["a"] or info["b"] or info["c"] or "")
                options = tuple((name, "".join(value)) for name, *value in given)
                yield Fence(index, last, opening["prefix"], options, [opening["fence"] + opening["info"], *body])
            index = last or index
        index += 1


def _body(lines: list[str], first: int, prefix: str, fence: str) -> tuple[list[str], int | None]:
    margin = re.sub(r"[^>]", " ", prefix.expandtabs(4))
    closing = re.compile(rf" {{0,3}}{fence}{fence[0]}*\s*")
    body = []
    for index in range(first + 1, len(lines)):
        line = lines[index]
        while "\t" in line[: len(margin)]:  # only there: a tab in the scene is the YAML reader's to report
            before, _, after = line.partition("\t")
            line = f"{before}\t".expandtabs(4) + after
        if not line.startswith(margin) and line.strip("> "):
            break
        body.append(line[len(margin) :])
        if closing.fullmatch(body[-1]):
            return body, index
    return body, None
