"""Shards fill what they are cut from, whether that is watertight or not."""

from dataclasses import replace

import numpy as np
import pytest
from support import scene_of

from vfxrender.geometry import primitives
from vfxrender.geometry.fracture.shards import fractured
from vfxrender.geometry.fracture.solids import PANE_THICKNESS
from vfxrender.geometry.material import Image, Material
from vfxrender.geometry.mesh import face_normals, merge, sums
from vfxrender.geometry.normals import only_used
from vfxrender.transforms import affine
from vfxrender.values.randomness import Dice


def broken(mesh, count=16):
    return fractured(mesh, np.eye(3), count, np.zeros(3), Dice(0))


def volume(mesh):
    return np.linalg.det(mesh.positions[mesh.faces]).sum() / 6


def hollow():
    cavity = primitives.box().transformed(affine(0.8 * np.eye(3)))
    return merge([primitives.box(), replace(cavity, faces=cavity.faces[:, ::-1])])


def text():
    return scene_of({"objects": {"a": {"mesh": {"text": "Bi8"}}}}).objects["a"].mesh


@pytest.mark.parametrize("make", [primitives.box, primitives.torus, hollow, text])
def test_shards_are_closed_and_fill_the_solid(make):
    whole = make()
    mesh, numbers = broken(whole)
    shards, corners = numbers[mesh.faces[:, 0]], mesh.positions[mesh.faces]
    assert numbers.max() == 15 and volume(mesh) == pytest.approx(volume(whole), rel=1e-3)
    assert np.abs(sums(shards, face_normals(mesh.positions, mesh.faces), 16)).max() < 1e-4
    assert np.bincount(shards, np.linalg.det(corners)).min() > 0


def test_a_model_with_holes_and_gaps_is_still_a_solid():
    sphere = primitives.sphere()
    faces = sphere.faces[
        (sphere.positions[sphere.faces][..., 1].min(axis=1) > -0.485) & (np.arange(len(sphere.faces)) % 97 > 0)
    ]
    whole = only_used(replace(sphere, faces=faces))
    apart = whole.remade(
        np.arange(faces.size).reshape(-1, 3), np.arange(len(faces)), lambda values: values[whole.faces.ravel()]
    )
    apart = replace(apart, positions=apart.positions + 1e-4 * Dice(1)(apart.positions.size).reshape(-1, 3))
    for mesh in (whole, apart):
        shards = broken(mesh, 8).mesh
        assert volume(shards) == pytest.approx(volume(whole), rel=0.02) and not shards.is_watertight


def test_an_open_surface_is_a_thin_pane():
    sphere = primitives.sphere()
    bowl = only_used(replace(sphere, faces=sphere.faces[sphere.positions[sphere.faces][..., 1].max(axis=1) <= 0]))
    assert volume(broken(primitives.plane()).mesh) == pytest.approx(PANE_THICKNESS, rel=1e-3)
    assert volume(broken(bowl).mesh) == pytest.approx(np.pi / 2 * PANE_THICKNESS, rel=0.05)


def test_a_cards_picture_stays_in_place_and_goes_right_through():
    mesh = broken(primitives.card(Image(np.zeros((2, 4, 4), np.uint8)))).mesh
    assert mesh.uvs == pytest.approx(mesh.positions[:, :2] / [2, 1] + 0.5, abs=1e-4)


def test_solids_that_share_walls_keep_their_own_materials():
    left, right = (primitives.box().transformed(affine(np.eye(3), np.array([x, 0, 0]))) for x in (-0.5, 0.5))
    mesh = broken(merge([replace(left, materials=(Material(),)), replace(right, materials=(Material(),))])).mesh
    assert mesh.is_watertight and volume(mesh) == pytest.approx(2, rel=0.01)
    assert (mesh.positions[mesh.faces][..., 0] * (2 * mesh.face_materials[:, None] - 1)).min() > -1e-3
