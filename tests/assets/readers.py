"""What the tests of the file readers share."""

import io
import tempfile
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from hypothesis import HealthCheck, settings

from vfxrender.errors import InputError, Where
from vfxrender.geometry.mesh import face_normals
from vfxrender.scene.keys.meshes import MeshSource
from vfxrender.values.nodes import from_python
from vfxrender.values.reading import Reading

quick = settings(
    max_examples=30, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
CUBE = np.indices((2, 2, 2)).reshape(3, 8).T.astype(float)
CUBE_QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def read(mesh, files=None):
    """The mesh that a scene's `mesh` gives among these files, and the warnings as one text."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in (files or {}).items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content.encode() if isinstance(content, str) else content)
        reading, made = Reading.new(), None
        with reading.log.noting(where := Where("scene.yaml", 1, 1, folder)):
            made = MeshSource().read(from_python(mesh, where), "mesh", reading)
    if reading.log.problems:
        raise InputError(reading.log.problems)
    assert np.isfinite(made.positions).all()
    assert np.linalg.norm(made.normals, axis=1) == pytest.approx(1, abs=1e-3)
    assert np.array_equal(np.unique(made.faces), np.arange(len(made.positions)))
    return made, "\n".join(map(str, reading.log.warnings))


def model(name, content, others=None):
    return read(name, {name: content} | (others or {}))[0]


def refusal(name, content, others=None):
    with pytest.raises(InputError) as caught:
        model(name, content, others)
    assert Path(name).name in str(caught.value) and "\n" not in str(caught.value)
    return str(caught.value)


def png(pixels, kind="PNG", **options):
    file = io.BytesIO()
    picture = pixels if isinstance(pixels, PIL.Image.Image) else PIL.Image.fromarray(np.array(pixels, np.uint8))
    picture.save(file, kind, **options)
    return file.getvalue()


def area(mesh):
    return np.linalg.norm(face_normals(mesh.positions, mesh.faces), axis=1).sum() / 2


def volume(mesh):
    """Negative if the faces wind inward."""
    return np.linalg.det(mesh.positions[mesh.faces]).sum() / 6


def is_closed(mesh):
    """Whether each edge is met by one that runs the other way between the same two points."""
    corners = np.unique(mesh.positions + 0.0, axis=0, return_inverse=True)[1].ravel()[mesh.faces]
    edges = list(zip(corners.ravel(), np.roll(corners, 1, axis=1).ravel(), strict=True))
    return sorted(edges) == sorted((end, start) for start, end in edges)


def star(radii):
    """A polygon in the plane z = 0, counter-clockwise and mostly concave, and its area."""
    radii, step = np.array(radii, float), 2 * np.pi / len(radii)
    turns = step * np.arange(len(radii))
    points = np.c_[radii * np.cos(turns), radii * np.sin(turns), 0 * turns]
    return points, (radii * np.roll(radii, 1)).sum() * np.sin(step) / 2
