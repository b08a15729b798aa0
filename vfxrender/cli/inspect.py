"""Defines `vfxrender inspect`, which says what a model holds."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vfxrender.cli import options
from vfxrender.cli.console import errors_as_json, say
from vfxrender.errors import one_line

if TYPE_CHECKING:
    from vfxrender.geometry.mesh import Mesh
    from vfxrender.values.reading import Reading

_DEEPEST_INDENT = 24


def inspect(
    file: Annotated[Path, typer.Argument(help="A model, an SVG or a picture.", readable=False)],
    as_json: options.Json = False,
) -> None:
    """Say what a model holds: its size, parts, animations and material variants. It needs no OpenGL."""
    from vfxrender.document.showcase import read_mesh
    from vfxrender.values.reading import Reading

    with errors_as_json(as_json):
        mesh = read_mesh(file, reading := Reading.new())
        facts = _facts(mesh, reading)
    for warning in dict.fromkeys(reading.log.warnings):
        say(f"warning: {warning.message}")
    text = json.dumps(facts) if as_json else "\n".join(map(one_line, _lines(mesh, facts)))
    print(text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))


def _facts(mesh: Mesh, reading: Reading) -> dict[str, Any]:
    from vfxrender.geometry.material import variant_names
    from vfxrender.scene.keys.posing import read_clip

    names = mesh.hierarchy.clip_names if mesh.hierarchy else ()
    return {
        "triangles": len(mesh.faces),
        "size": [_short(side) for side in mesh.box.extent],
        "parts": [name for name in mesh.part_names if name],
        "animations": [
            {"name": name, "duration": _short(read_clip(mesh.hierarchy, index, reading).duration)}
            for index, name in enumerate(names)
        ],
        "material_variants": variant_names(mesh.materials),
    }


def _short(number: float) -> float:
    """Drops the digits that a file's 32-bit numbers never had."""
    return float(f"{number:.7g}")


def _lines(mesh: Mesh, facts: dict[str, Any]) -> Iterator[str]:
    yield f"triangles: {facts['triangles']:,}"
    yield "size: " + " x ".join(f"{side:.4g}" for side in facts["size"])
    clips = [f"{one['name']} ({one['duration']:.3g} s)" for one in facts["animations"]]
    lists = {"parts": list(_part_tree(mesh)), "animations": clips, "material variants": facts["material_variants"]}
    for title, entries in lists.items():
        yield f"{title}:" if entries else f"{title}: none"
        yield from (f"  {entry}" for entry in entries)


def _part_tree(mesh: Mesh) -> Iterator[str]:
    """Gives each part's name, indented under its parent's."""
    nodes, depths = mesh.hierarchy, {-1: -1}
    for number, name in enumerate(mesh.part_names):
        depths[number] = depths[int(nodes.parents[number])] + 1 if nodes else 0
        if name:
            yield (
                "  " * min(depths[number], _DEEPEST_INDENT) + name + " (joint)" * bool(nodes and nodes.is_joint[number])
            )
