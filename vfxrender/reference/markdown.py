"""Writes the little Markdown that the reference needs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

GENERATED = "<!-- Written by scripts/reference.py from the declarations in the code. Change those, then run it. -->"


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join(f"| {' | '.join(_cell(text) for text in line)} |" for line in lines)


def page(*paragraphs: str | None) -> str:
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")
