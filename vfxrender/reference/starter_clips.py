"""Copies a bundled example, with the files that it reads, so that it stands alone in the user's folder."""

from __future__ import annotations

import re
from pathlib import Path

import yaml

from vfxrender.resources import bundled

EXAMPLES = {
    "title": "layers/headline.yaml",
    "sting": "physics/sting.yaml",
    "terminal": "terminal/acted.yaml",
    "walkthrough": "walkthrough/walkthrough.yaml",
    "diagram": "layers/diagram.yaml",
    "release": "release/release.yaml",
    "table": "table/launch_week.yaml",
}
_EXTENDS = re.compile(r"^extends: (.*)\n", re.MULTILINE)
_FILE_NAME = re.compile(r"[\w./-]+\.\w+")


def starter_clip(kind: str) -> dict[str, bytes]:
    """Gives each file's contents by its name, the scene first. All names begin with `kind`, to spare the user's own."""
    return _copied(bundled("scenes") / EXAMPLES[kind], f"{kind}.yaml", kind)


def _copied(source: Path, name: str, kind: str) -> dict[str, bytes]:
    if source.suffix != ".yaml":
        return {name: source.read_bytes()}
    text, others = _without_base(source), dict[str, bytes]()
    for token in reversed(list(yaml.scan(text))):
        if not isinstance(token, yaml.ScalarToken) or not _FILE_NAME.fullmatch(token.value):
            continue
        if (file := source.parent / token.value).is_file():
            assert token.start_mark and token.end_mark
            others |= _copied(file, copy := f"{kind}-{file.name}", kind)
            text = text[: token.start_mark.index] + copy + text[token.end_mark.index :]
    return {name: text.encode(), **dict(sorted(others.items()))}


def _without_base(source: Path) -> str:
    """Writes the base's keys, each of which is one line, in place of `extends`. The examples' outputs are left out."""
    text = source.read_text("utf-8")
    skipped = ("#", "output:", *(f"{word}:" for word in yaml.safe_load(text)))

    def inherited(found: re.Match[str]) -> str:
        lines = (source.parent / found[1]).read_text("utf-8").splitlines(keepends=True)
        return "".join(line for line in lines if not line.startswith(skipped))

    return _EXTENDS.sub(inherited, text)
