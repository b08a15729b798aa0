"""The scene that stands in when a model, a drawing or a picture is rendered without one."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from vfxrender.assets import images, models, video
from vfxrender.effects.effect import named_effect
from vfxrender.errors import InputError, Where, quoted
from vfxrender.files import Files
from vfxrender.geometry.mesh import Mesh
from vfxrender.scene.document import Document
from vfxrender.scene.meshes import MeshSource
from vfxrender.values.kinds import Reading
from vfxrender.values.nodes import Scalar, from_python

_SUFFIXES = (*models.SUFFIXES, *images.SUFFIXES, *video.SUFFIXES, ".svg")
_FLAT = 0.08  # a model no deeper than this share of its width or height would vanish from the side
_EFFECT_FLAG = Where("--effect")


def open_scene_or_mesh(path: Path, effects: Sequence[str] = (), files: Files | None = None) -> Document:
    """Opens a scene file. For any file that `mesh` takes, it makes a scene that shows it off with the `effects`."""
    files = files or Files()
    if path.suffix.lower() in _SUFFIXES:
        return _showcase(path, effects, files)
    if effects:
        advice = "list the effects under its object's effects"
        raise InputError(f"--effect is for a model, an SVG or a picture, and {quoted(str(path))} is a scene; {advice}")
    return Document.open(path, files)


def read_mesh(path: Path, reading: Reading) -> Mesh:
    """Reads a file as a scene's `mesh` would. Its problems have no place, since they name the file."""
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"cannot read {quoted(str(path))} as a mesh; it must end in one of {', '.join(_SUFFIXES)}")
    mesh = MeshSource().read(Scalar(str(path), Where()), "mesh", reading)
    if reading.problems:
        raise InputError(reading.problems)
    return mesh


def _showcase(path: Path, effects: Sequence[str], files: Files) -> Document:
    suffix, reading = path.suffix.lower(), Reading(files)
    hero: dict[str, Any] = {"mesh": {"svg": str(path)} if suffix == ".svg" else str(path)}
    scene: dict[str, Any] = {"duration": 4, "loop": True, "output": _output(path), "objects": {"hero": hero}}
    for name in effects:
        try:
            is_on_picture = named_effect(name, ".", files).is_on_picture
        except InputError as error:
            raise InputError(error.located(_EFFECT_FLAG)) from None
        (scene.setdefault("post", []) if is_on_picture else hero.setdefault("effects", [])).append(name)

    is_flat = suffix not in models.SUFFIXES
    if not is_flat:
        mesh = read_mesh(path, reading)
        width, height, depth = mesh.box.extent
        is_flat = suffix != ".stl" and depth <= _FLAT * min(width, height)
        hero |= {"fit": 1, "up": "z" if suffix == ".stl" else "y"}  # as CAD programs and 3D printers have it
        if mesh.hierarchy and mesh.hierarchy.clip_names:
            hero["animation"] = mesh.hierarchy.clip_names[0]
    if is_flat and "effects" in hero:
        scene["camera"] = {"elevation": 10, "orbit": -8}
    elif is_flat:
        scene["camera"] = {"elevation": 8, "orbit": -26}  # which undoes the automatic camera's own turn
        hero["rotation"] = [0, {"expr": "22 * sin(tau * phase)"}, 0]
    elif "effects" not in hero:
        scene["camera"] = {"orbit": {"from": 0, "to": 360}}
    return replace(Document.of(from_python(scene, Where(str(path))), path.stem, files, []), read_before=reading)


def _output(path: Path) -> str:
    """Gives the default output, which for a video in the current folder must not be the video itself."""
    usual = f"{path.stem}.mp4"
    is_itself = os.path.exists(usual) and os.path.exists(path) and os.path.samefile(usual, path)
    return "{name}-clip.mp4" if is_itself else "{name}.mp4"
