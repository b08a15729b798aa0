"""Hands uniforms to a fragment stage as flat inputs, which llvmpipe reads many times as quickly.

A fragment stage names the uniforms that are worth it in lines of `#pragma flat NAME...`. The vertex stage then reads
them, and passes them on in its function `pass_flat_outputs`, which is otherwise empty.
"""

from __future__ import annotations

import re

PREFIX = "passed_"
"""In the vertex stage the uniform's name begins with this."""
_OUTPUTS = "void pass_flat_outputs() {}"
_MOST_SLOTS = 18  # of the 32 that there are between two stages
_WANTED = re.compile(r"^#pragma flat (.*)", re.M)
_NUMBER = re.compile(r"^#define (\w+) (\d+)$", re.M)
_DECLARATION = re.compile(r"^uniform (\w+) (\w+)(?:\[(\w+)\])?;", re.M)


def with_flat_inputs(vertex: str, fragment: str) -> tuple[str, str]:
    """Rewrites the texts of two stages that follow one another. Every line keeps its number."""
    wanted, room = " ".join(_WANTED.findall(fragment)).split(), _MOST_SLOTS * (_OUTPUTS in vertex)
    lengths, declarations, statements = {name: int(value) for name, value in _NUMBER.findall(fragment)}, [], []

    def rewritten(found: re.Match[str]) -> str:
        nonlocal room
        kind, name, length = found.groups()
        count = lengths.get(length, 0) if length else 1
        slots = count * (int(kind[3]) if kind.startswith("mat") else 1)
        if name not in wanted or not 0 < slots <= room:
            return found[0]
        room, brackets = room - slots, f"[{count}]" if length else ""
        declarations.append(f"uniform {kind} {PREFIX}{name}{brackets}; flat out {kind} {name}{brackets};")
        statements.append(f"{name} = {PREFIX}{name};")
        return f"flat in {kind} {name}{brackets};"

    fragment = _DECLARATION.sub(rewritten, fragment) if wanted else fragment
    return vertex.replace(
        _OUTPUTS, f"{' '.join(declarations)} void pass_flat_outputs() {{ {' '.join(statements)} }}"
    ), fragment
