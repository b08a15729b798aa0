"""Translucent surfaces: their order, and how a fade begins."""

from itertools import permutations

import numpy as np
import pytest
from assets.test_gltf import SQUARE, Gltf
from numpy.testing import assert_allclose
from support import flat, picture

from vfxrender.color import linear_from_srgb, srgb_from_linear

COLORS = {"red": (1, 0, 0), "lime": (0, 1, 0), "blue": (0, 0, 1), "white": (1, 1, 1)}


def blended(*nearest_first):
    """The codes of half-opaque layers of these colours over black."""
    light = sum(np.array(COLORS[name]) / 2 ** (depth + 1) for depth, name in enumerate(nearest_first))
    return 255 * srgb_from_linear(light)


def pane(color, z=0.0, turn=0):
    material = {"color": color, "opacity": 0.5, "unlit": True}
    return {"mesh": "plane", "rotation": [90, turn, 0], "position": [0, 0, z], "scale": 1.8, "material": material}


@pytest.mark.parametrize("mesh", ["knot", {"text": "Hello"}], ids=["knot", "text"])
def test_just_under_1_looks_like_1(mesh):
    solid, fading = (picture(objects={"it": {"mesh": mesh, "material": {"opacity": one}}}) for one in (1, 0.99))
    if mesh != "knot":  # text has only its nearest surface, so a hundredth of the backdrop's light comes through
        solid = 255 * srgb_from_linear(0.99 * linear_from_srgb(solid / 255) + 0.01 * linear_from_srgb(picture() / 255))
    assert np.percentile(np.abs(solid - fading).max(axis=2), 99.5) <= 8


def test_a_fading_object_still_hides_its_afterimage():
    item = {"mesh": "knot", "effects": ["afterimage"]}
    solid, fading = (
        picture(objects={"it": item | {"material": {"opacity": one, "unlit": True}}}, shadows=False)
        for one in (1, 0.99)
    )
    assert np.percentile(np.abs(solid - fading).max(axis=2), 97) <= 6  # the line where they cross moves by a pixel


@pytest.mark.parametrize("quality", ["draft", "standard"])
def test_four_panes_that_cross_are_in_order_on_both_sides(quality):
    panes = {color: pane(color, turn=turn) for color, turn in zip(COLORS, (-15, 40, -40, 15), strict=True)}
    pixels = picture(flat(panes, size=40), quality=quality)
    assert_allclose(pixels[20, 12, :3], blended("lime", "white", "red", "blue"), atol=2)
    assert_allclose(pixels[20, 28, :3], blended("blue", "red", "white", "lime"), atol=2)


def test_layers_past_the_fourth_still_show():
    order = ["red", "red", "lime", "lime", "blue", "blue"]
    panes = {f"pane{depth}": pane(color, -0.2 * depth) for depth, color in enumerate(order)}
    assert_allclose(picture(flat(panes, size=40))[20, 20, :3], blended(*order), atol=2)


@pytest.mark.parametrize("order", list(permutations(["red", "lime", "blue"]))[::2])
def test_a_models_panes_do_not_depend_on_their_order_in_the_file(tmp_path, order):
    file, depths = Gltf(), {"red": 0.5, "lime": 0, "blue": -0.5}
    file["meshes"][0]["primitives"] = [
        {"attributes": {"POSITION": file.accessor(SQUARE + np.float32([0, 0, depths[name]]))}, "mode": 5, "material": n}
        for n, name in enumerate(order)
    ]
    plain = {"alphaMode": "BLEND", "doubleSided": True, "extensions": {"KHR_materials_unlit": {}}}
    file["materials"] = [plain | {"pbrMetallicRoughness": {"baseColorFactor": [*COLORS[one], 0.5]}} for one in order]
    (path := tmp_path / "panes.glb").write_bytes(file.binary())
    for z, seen in ((10, ("red", "lime", "blue")), (-10, ("blue", "lime", "red"))):
        pixels = picture(flat({"it": {"mesh": str(path)}}, size=16, position=(0, 0, z)))
        assert_allclose(pixels[8, 5, :3], blended(*seen), atol=2)


def test_the_stripes_of_a_flat_afterimage_overlap_without_speckles():
    card = {"mesh": "plane", "rotation": [90, 25, 0], "material": {"color": "black", "unlit": True}}
    scene = flat({"it": card | {"effects": [{"afterimage": {"color": "white", "offset": 2}}]}}, height=4)
    column_steps = np.abs(np.diff(picture(scene, frame=1)[85:115, :, 0], axis=0))
    assert picture(scene, frame=1)[100, :, 0].max() > 180 and (column_steps > 8).mean() < 0.002


def test_a_fading_object_has_a_depth(tmp_path):
    (path := tmp_path / "near.glsl").write_text(
        "/*---\nspace: picture\n---*/\n"
        "vec4 picture(vec2 uv, Params params) { return vec4(vec3(depth_at(uv) < 9.9), 1); }"
    )
    pixels = picture(flat({"it": {"mesh": "box", "material": {"opacity": 0.5}}}, size=32), post=[str(path)])
    assert (pixels[16, 16, 0], pixels[2, 2, 0]) == (255, 0)
