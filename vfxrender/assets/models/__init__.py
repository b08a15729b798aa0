"""Reads model files into meshes. Each format's reader is imported when it is first needed."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import numpy as np

from vfxrender import limits
from vfxrender.assets.models.source import Source
from vfxrender.files import Files
from vfxrender.geometry.mesh import Mesh

_READERS = {".glb": "gltf.model", ".gltf": "gltf.model", ".obj": "obj", ".ply": "ply", ".stl": "stl"}
SUFFIXES = tuple(_READERS)


def read_model(path: Path, files: Files, warn: Callable[[str], None]) -> Mesh:
    source = Source(path, files, warn)
    reader = import_module(f"{__name__}.{_READERS[path.suffix.lower()]}")
    with np.errstate(all="ignore"):  # numbers that overflow are refused once they are seen not to be finite
        mesh: Mesh = reader.read(source)
    for noun, values in (("position", mesh.positions), ("UV", mesh.uvs), ("UV", mesh.uvs2), ("colour", mesh.colors)):
        if values is not None:
            source.check_numbers(values, f"vertex {noun}")
    if mesh.box.size < 1 / limits.MAGNITUDE:
        raise source.error("has no size: all its vertices are at one place")
    return mesh
