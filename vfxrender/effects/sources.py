"""Reads the GLSL that comes with vfxrender."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from vfxrender.resources import bundled


@cache
def shader_text(name: str) -> str:
    return (bundled("shaders") / name).read_text(encoding="utf-8")


@cache
def lines_with_includes(name: str) -> list[str]:
    """Gives a file's lines, with each file that it includes in its place, once."""
    seen = set()

    def lines(name: str) -> Iterator[str]:
        seen.add(name)
        for line in shader_text(name).splitlines():
            if not line.startswith("#include"):
                yield line
            elif (other := line.split('"')[1]) not in seen:
                yield from lines(other)

    return list(lines(name))


@cache
def stage_macros() -> frozenset[str]:
    """Gives the macros that our own stages test or define, such as `FRAGMENT`. They differ from program to program."""
    files = (path for folder in ("lib", "pipeline") for path in (bundled("shaders") / folder).rglob("*.*"))
    lines = (line for path in files for line in re.findall(r"(?m)^#(?:if|elif|define).*", path.read_text("utf-8")))
    return frozenset(re.findall(r"\b[A-Z]\w+", " ".join(line.partition("//")[0] for line in lines)))
