"""Reads a scene's file, and merges in the base scenes that it `extends`."""

from __future__ import annotations

import os
import re
from pathlib import Path

from vfxrender import limits
from vfxrender.document.overrides import TAKEN_FIRST, merged_scenes
from vfxrender.errors import InputError, Problem, Where, quoted, suggestion
from vfxrender.files import Files
from vfxrender.resources import bundled
from vfxrender.scene.clips.scene import VERSION
from vfxrender.values.kinds import InputPath
from vfxrender.values.nodes import Mapping, Node, Scalar, Sequence, canonical, parse, repeated
from vfxrender.values.reading import Reading

_READY_MADE = "vfxrender:"
_BASES = ("github", "material")


def parsed(path: Path, files: Files, problems: list[Problem]) -> Node:
    return parse(files.read(path, limits.SCENE_BYTES), Where(str(path), 1, 1, str(path.parent)), problems)


def extended(node: Node, files: Files, problems: list[Problem], chain: tuple[str, ...], depth: int = 0) -> Mapping:
    """Gives the scene with its bases merged in. `chain` has the real paths of the files that are being read."""
    if not isinstance(node, Mapping):
        found = (
            "empty" if isinstance(node, Scalar) and node.empty else "a list" if isinstance(node, Sequence) else "text"
        )
        raise InputError(f"a scene is a mapping with keys such as objects and camera, but this is {found}", node.where)
    version = node.get("version")
    if (
        isinstance(version, Scalar)
        and re.fullmatch(r"[0-9]+(\.[0-9]+)?", version.text)
        and float(version.text) > VERSION
    ):
        message = (
            f"this scene is version {version.text[:20]}, and this vfxrender reads up to version {VERSION}; upgrade it"
        )
        raise InputError(message, version.where)
    for word in (*TAKEN_FIRST, "vars", "table"):
        names = [name for name, _ in node.entries if canonical(name.text) == word]
        problems += [repeated(name, names[0]) for name in names[1:]]
    if (base := node.get("extends")) is None:
        return node
    try:
        if (path := base_path(base)) is None:
            assert isinstance(base, Scalar)
            return merged_scenes(_ready_made(canonical(base.text).removeprefix(_READY_MADE)), node)
        if (real := os.path.realpath(path)) in chain:
            raise InputError(f"extends goes in a circle: {circle(chain, real)}")
        if depth >= limits.EXTENDS_DEPTH:
            raise InputError(f"extends goes more than {limits.EXTENDS_DEPTH} files deep, which is the limit")
        return merged_scenes(extended(parsed(path, files, problems), files, problems, (*chain, real), depth + 1), node)
    except InputError as error:
        own = error.located(base.where)
        if type(base) is Scalar and "$" in base.text and not os.path.exists(os.path.join(base.where.folder, base.text)):
            cure = "to choose a file by a variable, name it in shots or as a layer's scene"
            fault = f"cannot find {quoted(base.text)}, and extends is read before any variable is"
            own = [Problem(f"{fault}; {cure}", base.where)]
        raise InputError([*problems, *own]) from None


def base_path(base: Node) -> Path | None:
    """Gives the file that a value of `extends` names, or None for a ready-made base."""
    if isinstance(base, Scalar) and canonical(base.text).startswith(_READY_MADE):
        return None
    return InputPath().read(base, "extends", Reading.new())


def circle(chain: tuple[str, ...], again: str) -> str:
    """Names the files that lead from `again` back to itself."""
    return " -> ".join(os.path.basename(file) for file in (*chain[chain.index(again) :], again))


def _ready_made(name: str) -> Mapping:
    """Gives a base that comes with vfxrender. It does not count as an input, and `--root` does not apply to it."""
    if name not in _BASES:
        raise InputError(f"there is no ready-made base {quoted(name)}{suggestion(name, _BASES)}")
    base = parse((bundled("scenes") / f"_{name}.yaml").read_bytes(), Where(_READY_MADE + name, 1, 1), [])
    assert isinstance(base, Mapping)
    return base
