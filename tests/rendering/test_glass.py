"""Glass: what shows through it, its shadow and its alpha."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import flat, picture, scene_of

from vfxrender.color import linear_from_srgb
from vfxrender.gpu.renderer import Renderer

DARK = [{"type": "ambient", "intensity": 0}]


def before_a_flag(glass, mesh="sphere", **keys):
    """The middle row of a picture of glass in front of a wall that is red on the left and blue on the right."""
    wall = {"mesh": "box", "scale": [4, 4, 0.01]}
    halves = {
        color: wall | {"position": [x, 0, -1.5], "material": {"color": color, "unlit": True}}
        for color, x in (("red", -2), ("blue", 2))
    }
    item = {"mesh": mesh, "material": {"preset": "glass"} | glass} | keys
    return linear_from_srgb(picture(flat(halves | {"it": item}, size=64, lights=DARK))[32, :, :3] / 255)


def test_a_ball_turns_the_view_round_and_a_thin_wall_does_not():
    solid, thin = before_a_flag({}), before_a_flag({"thickness": 0})
    passed = 0.96**2  # what two faces do not reflect
    assert_allclose(solid[[28, 35]], [[0, 0, passed], [passed, 0, 0]], atol=0.03)
    assert_allclose(thin[[28, 35]], [[passed, 0, 0], [0, 0, passed]], atol=0.03)


def test_an_ior_of_1_is_not_there():
    assert_allclose(before_a_flag({"ior": 1})[[20, 30, 33, 44]], [[1, 0, 0]] * 2 + [[0, 0, 1]] * 2, atol=0.02)


def test_a_slanted_slab_shifts_the_view_by_snells_law():
    row = before_a_flag({"thickness": 1}, {"box": [2.4, 2, 0.5]}, rotation=[0, 45, 0])
    inside = np.arcsin(np.sin(np.pi / 4) / 1.5)
    shift = 0.5 * np.sin(np.pi / 4 - inside) / np.cos(inside)
    assert abs((row[:, 0] > row[:, 2]).sum() - 32) == pytest.approx(32 * shift, abs=1)


def test_roughness_blurs_what_is_behind():
    clear, frosted = (before_a_flag({"roughness": one}, "box") for one in (0, 0.5))
    assert clear[30, 2] < 0.02 and frosted[30, 2] > 0.15 and frosted[20, 0] > 0.8


def test_a_volume_absorbs_by_beers_law():
    glass = {"attenuation_color": "#bcbcff", "attenuation_distance": 0.5, "thickness": 1}  # red is halved twice
    assert_allclose(before_a_flag(glass, "box")[[24, 40]], 0.96**2 * np.array([[0.25, 0, 0], [0, 0, 1]]), atol=0.02)


@pytest.mark.parametrize("turn", [90, -90], ids=["front", "back"])
def test_a_sheet_tints_the_backdrop_from_either_side(turn):
    sheet = {"mesh": "plane", "rotation": [turn, 0, 0], "material": {"preset": "glass", "color": "lime"}}
    assert_allclose(
        picture(flat({"it": sheet}, size=64, lights=DARK), background="white")[32, 32], [0, 250, 0, 255], atol=3
    )


def test_on_a_transparent_background_it_is_as_opaque_as_it_is_dark():
    clear, tinted, black = (
        picture(
            flat({"it": {"mesh": "box", "material": {"preset": "glass", "color": one}}}, size=64),
            background="transparent",
        )
        for one in ("white", "red", "black")
    )
    assert 10 < clear[32, 32, 3] < 60 < tinted[32, 32, 3] < 245 < black[32, 32, 3] and clear[2, 2, 3] == 0
    assert tinted[32, 32, 0] > 2 * tinted[32, 32, 1]


@pytest.mark.parametrize("receiver", ["floor", "coloured floor", "object"])
def test_its_shadow_is_lighter_than_a_solid_one_and_has_its_tint(receiver):
    def shadow(material):
        objects = {"it": {"mesh": "box", "position": [-1, 1, 0], "scale": [1, 0.1, 1], "material": material}}
        if receiver == "object":
            objects["table"] = {"mesh": "plane", "scale": 4, "material": {"color": "white", "roughness": 1}}
        ground = {"floor": {"y": 0}, "coloured floor": {"y": 0, "color": "white"}, "object": False}[receiver]
        lights = [{"type": "sun", "direction": [1, -1, 0], "intensity": 0.7}, {"type": "ambient", "intensity": 0.1}]
        scene = flat(objects, size=64, height=4, position=(0, 10, 0.01), lights=lights, background="white")
        return picture(scene, shadows=True, ground=ground, quality="draft")[29:35, 29:35, :3]

    solid, glass = shadow({"color": "red"}), shadow({"preset": "glass", "color": "red"})
    assert (glass[..., 0] > solid[..., 0] + 40).all() and np.abs(glass - solid)[..., 1:].max() < 20
    assert np.ptp(glass, axis=(0, 1)).max() <= 4  # it has no noise


def test_a_frame_alone_equals_the_frame_in_order_when_glass_comes_late():
    ball = {"mesh": "sphere", "material": "frosted_glass", "visible": {"expr": "floor(t / 0.15)"}}
    scene = scene_of(objects={"it": ball, "box": {"mesh": "box", "position": [1, 0, -1]}}, size="96x64", shadows=False)
    in_order = [frame.copy() for frame in Renderer(scene).frames(range(3))]
    assert (in_order[2] == next(Renderer(scene).frames([2]))).all() and (in_order[2] != in_order[0]).any()
