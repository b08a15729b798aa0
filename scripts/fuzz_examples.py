"""Gives the fuzzer the examples of layers, motion, physics and sound, as scenes with all their files in one folder."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

_SCENES = Path(__file__).parents[1] / "scenes"
_KINDS = "code", "layers", "motion", "physics", "sound", "terminal", "walkthrough"


def _flattened(path: Path) -> bytes:
    """Drops a scene's comments, and the folders of the files that it names."""
    data = path.read_bytes()
    return re.sub(rb"(?m)^ *#.*\n|\.\./(\w+/)*", b"", data) if path.suffix == ".yaml" else data


@cache
def _files() -> dict[str, bytes]:
    return {path.name: _flattened(path) for path in _SCENES.rglob("*.*")}


@cache
def companions(scene: str) -> dict[str, bytes]:
    """Gives the examples' files that a scene names, and those that they name in turn."""
    named = {name: _files()[name] for name in re.findall(r"[\w.]+", scene) if name in _files()}
    for inner in [data for name, data in named.items() if name.endswith(".yaml")]:
        named |= companions(inner.decode())
    return named


def originals() -> list[tuple[str, bytes, str]]:
    """Gives each file's name and content, and the scene itself."""
    scenes = (_flattened(path) for kind in _KINDS for path in sorted((_SCENES / kind).glob("[!_]*.yaml")))
    return [("scene.yaml", data, data.decode()) for data in scenes]
