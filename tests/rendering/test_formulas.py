"""Each effect against its formula, worked out here in NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from probing import WHITE, draw_items, sat, vertices
from support import flat, picture, silhouette

MOVED = {"mesh": "knot", "position": [1, 2, -1], "rotation": [20, 30, 0], "scale": [1, 2, 1.5]}


@pytest.mark.parametrize("progress", [0.3, 0.75, 1])
def test_squash(progress):
    rest, moved = vertices(MOVED | {"effects": [{"squash": {"progress": progress, "bulge": 0}}]})
    top, height = rest[:, 1].max(), np.ptp(rest[:, 1])
    rest[:, 1] -= height * sat(progress - sat((top - rest[:, 1]) / height))
    assert_allclose(moved, rest, atol=1.1e-3 * height)


def test_squash_between_given_heights():
    rest, moved = vertices(
        {"mesh": "knot", "effects": [{"squash": {"progress": 0.5, "bulge": 0, "top": 1, "bottom": -1}}]}
    )
    assert_allclose(moved[:, 1], np.minimum(rest[:, 1], 0), atol=1e-3)


@pytest.mark.parametrize("direction", [[0, 1, 0], [2, 0, -1]])
def test_door(direction):
    rest, moved = vertices(MOVED | {"effects": [{"door": {"progress": 0.3, "direction": direction}}]})
    way = np.array(direction) / np.linalg.norm(direction)
    along = rest @ way
    rise = np.ptp(along) * sat(0.6 - (along.max() - along) / np.ptp(along))
    assert_allclose(moved, rest + rise[:, None] * way, atol=1e-4)


def test_door_cuts_away_what_is_past_the_top():
    box = {"mesh": "box", "material": WHITE, "effects": [{"door": {"progress": 0.7, "glow": 0}}]}
    assert_allclose(silhouette(picture(flat({"box": box}))), (-0.5, 0.5, -0.1, 0.5), atol=0.011)


def test_black_hole():
    hole = np.array([4, 3, 0])
    rest, moved = vertices(MOVED | {"effects": [{"black_hole": {"progress": 0.4, "position": hole, "swirl": 0}}]})
    away = np.linalg.norm(rest - hole, axis=1, keepdims=True)
    assert_allclose(moved, rest + (hole - rest) * sat(0.8 - (away - away.min()) / np.ptp(away)), atol=1e-4)


def test_black_hole_along_an_axis_and_its_swirl_keeps_distances():
    hole = np.array([4, 3, 0])
    params = {"progress": 0.4, "position": hole, "direction": "x"}
    rest, straight = vertices(MOVED | {"effects": [{"black_hole": params | {"swirl": 0}}]})
    share = sat(0.8 - (rest[:, :1].max() - rest[:, :1]) / np.ptp(rest[:, 0]))
    assert_allclose(straight, rest + (hole - rest) * share, atol=1e-4)
    swirled = vertices(MOVED | {"effects": [{"black_hole": params | {"swirl": 300}}]})[1]
    assert_allclose(np.linalg.norm(swirled - hole, axis=1), np.linalg.norm(straight - hole, axis=1), atol=1e-4)
    assert np.abs(swirled - straight).max() > 0.3


def test_afterimage():
    params = {"strength": 2, "direction": [0, 1, 0], "offset": 0.3, "shake": 0.4, "speed": 0.5, "stripes": 4}
    body, copy = draw_items({"it": {"mesh": "box", "effects": [{"afterimage": params}]}}, 0.4)
    rest, w = body.mesh.positions, 2 * np.pi * 0.5 * 0.4
    clear = np.abs(rest[:, 0] * 4 - np.round(rest[:, 0] * 4)) > 1e-3  # a point on a border may go with either stripe
    rise = 2 * (0.3 * np.cos(w) + 0.4 * (np.floor(rest[:, 0] * 4) % 2) * np.sin(w) / 2)
    assert clear.sum() > 20
    assert_allclose(copy.cloud.points[clear], (rest + rise[:, None] * [0, 1, 0])[clear], atol=1e-5)
    assert_allclose(body.cloud.points, rest)


@pytest.mark.parametrize(("loop", "places"), [(False, [0.5, 0.2, 0, 0]), (True, [0.5, 0.2, 0.9, 0.6])])
def test_a_trail_shows_the_past_and_wraps_in_a_loop(loop, places):
    ball = {"mesh": "box", "position": {"expr": ["t", 0, 0]}, "effects": [{"afterimage": {"copies": 3, "delay": 0.3}}]}
    assert_allclose([form.cloud.box.center[0] for form in draw_items({"it": ball}, 0.5, loop=loop)], places, atol=1e-5)


@pytest.mark.parametrize("angle", [40, 90, 180, -60])
def test_fold(angle):
    rest, moved = vertices({"mesh": "plane", "effects": [{"fold": {"angle": angle, "crease": 0.1, "radius": 0}}]})
    past, turn = np.maximum(0.1 - rest[:, 0], 0), np.radians(angle)
    assert_allclose(moved, rest + np.c_[past - past * np.cos(turn), past * np.sin(turn), 0 * past], atol=1e-3)
    assert np.abs(rest[:, 0] - 0.1).min() < 1e-3  # the two triangles were cut along the crease


def test_a_double_fold_raises_both_sides_of_a_card_toward_z(tmp_path):
    Image.new("RGB", (20, 10)).save(tmp_path / "card.png")
    fold = {"angle": 30, "double": True, "radius": 0, "direction": "y"}
    rest, moved = vertices({"mesh": tmp_path / "card.png", "effects": [{"fold": fold}]})
    assert_allclose(moved, np.c_[rest[:, 0], rest[:, 1] * np.cos(np.pi / 6), np.abs(rest[:, 1]) / 2], atol=1e-3)


def test_a_rounded_fold_keeps_the_length_of_the_sheet():
    rest, moved = vertices({"mesh": "plane", "effects": [{"fold": {"angle": 180, "radius": 0.05}}]})
    assert_allclose(moved[rest[:, 0] == -0.5][:, :2], [[0.5, 0.1]] * 2, atol=1e-4)


def test_stacked_folds_leave_only_the_outer_side_showing():
    folds = [{"fold": {"angle": 180, "radius": 0} | more} for more in ({}, {"direction": "z"}, {"crease": 0.25})]
    sheet = {"mesh": "plane", "material": {"color": "red", "back_color": "white", "unlit": True}, "effects": folds}
    pixels = picture(flat({"sheet": sheet}, position=(0, 5, 0)))
    assert_allclose(silhouette(pixels), (0.25, 0.5, -0.5, 0), atol=0.011)
    assert (pixels[103:147, 128:147, :3] == 255).all()


def test_spherify():
    rest, moved = vertices(
        {"mesh": "box", "position": [1, 0, 0], "effects": [{"spherify": {"progress": 0.6, "radius": 2}}]}
    )
    offset = rest - [1, 0, 0]
    assert_allclose(
        moved, rest + 0.6 * (2 * offset / np.linalg.norm(offset, axis=1, keepdims=True) - offset), atol=3e-3
    )


def test_displace_keeps_sixteen_bits_and_its_height_is_in_world_units(tmp_path):
    Image.fromarray(np.tile(30000 + np.arange(64, dtype=np.uint16), (4, 1))).save(tmp_path / "ramp.png")
    rest, moved = vertices(
        {"mesh": "plane", "scale": 4, "effects": [{"displace": {"height": 2, "map": tmp_path / "ramp.png"}}]}
    )
    codes = 30000 + np.clip((rest[:, 0] / 4 + 0.5) * 64 - 0.5, 0, 63)
    assert_allclose(moved, rest + np.outer(2 * codes / 65535, [0, 1, 0]), atol=1e-5)


def test_twist():
    rest, moved = vertices({"mesh": "box", "effects": [{"twist": {"angle": 90, "direction": "y"}}]})
    turned = (rest[:, 2] + 1j * rest[:, 0]) * np.exp(1j * np.pi / 2 * rest[:, 1])
    assert_allclose(moved, np.c_[turned.imag, rest[:, 1], turned.real], atol=1e-5)


def test_bend_puts_a_sheet_on_a_circle():
    rest, moved = vertices({"mesh": "plane", "effects": [{"bend": {"angle": 180, "direction": "x"}}]})
    turn = np.pi * rest[:, 0]
    assert_allclose(moved, np.c_[np.sin(turn) / np.pi, (1 - np.cos(turn)) / np.pi, rest[:, 2]], atol=1e-4)


def test_a_wave_travels_and_a_pin_holds_its_first_edge():
    wave = {"amplitude": 0.2, "wavelength": 0.4, "speed": 2}
    rest, moved = vertices({"mesh": "plane", "effects": [{"wave": wave}]}, 0.1)
    assert_allclose(moved[:, 1], 0.2 * np.sin(2 * np.pi * ((rest[:, 0] + 0.5) / 0.4 - 0.2)), atol=1e-4)
    rest, moved = vertices({"mesh": "plane", "effects": [{"wave": wave | {"pin": True}}]}, 0.1)
    assert not moved[rest[:, 0] == -0.5, 1].any() and np.ptp(moved[:, 1]) > 0.3


def test_a_rate_is_rounded_to_whole_cycles_in_a_loop():
    sheet = {"mesh": "plane", "effects": [{"wave": {"speed": 2.3}}]}
    assert_allclose(vertices(sheet, 0.5, loop=True)[1], vertices(sheet, 0, loop=True)[1], atol=1e-5)


def test_melt_ends_as_a_wide_puddle_on_the_floor():
    _, moved = vertices({"mesh": "box", "effects": [{"melt": {"progress": 1}}]})
    assert moved[:, 1].min() == pytest.approx(-0.5, abs=0.01)
    assert np.ptp(moved[:, 1]) < 0.12 and np.ptp(moved[:, 0]) > 1.2


def test_shards_fly_along_their_normals_and_fall():
    params = {"progress": 1, "distance": 2, "gravity": 0.5, "spin": 0, "shrink": 0, "scatter": 0}
    rest, moved = vertices({"mesh": "box", "tessellation": 1, "effects": [{"explode": params}]})
    normals = np.repeat(np.trunc(2.001 * rest.reshape(-1, 3, 3).mean(axis=1)), 3, axis=0)
    assert_allclose(moved, rest + 2 * normals - [0, 0.5, 0], atol=1e-5)


def test_shards_stay_rigid_as_they_tumble():
    rest, moved = vertices(MOVED | {"effects": [{"explode": {"progress": 0.6, "shrink": 0}}]})
    before, after = (np.diff(points.reshape(-1, 3, 3), axis=1) for points in (rest, moved))
    assert_allclose(np.linalg.norm(after, axis=2), np.linalg.norm(before, axis=2), atol=1e-5)
    assert np.abs(after - before).mean() > 0.01


def test_parts_move_apart_whole(tmp_path):
    corners = "".join(f"o part{x}\nv {x} 0 0\nv {x} 1 0\nv {x} 0 1\nf -3 -2 -1\n" for x in (-2, 1, 2))
    (tmp_path / "parts.obj").write_text(corners)
    effect = {"explode": {"pieces": "parts", "progress": 0.5, "distance": 4}}
    rest, moved = vertices({"mesh": tmp_path / "parts.obj", "effects": [effect]})
    assert_allclose(moved, rest * [2, 1, 1], atol=1e-5)


def test_each_effect_sees_the_bounds_that_the_last_one_left():
    twice = [{"squash": {"progress": 0.5, "bulge": 0}}] * 2
    assert vertices({"mesh": "box", "effects": twice})[1][:, 1].max() == pytest.approx(-0.25, abs=2e-3)


def test_a_deformer_after_explode_acts_on_the_shards():
    blast = {"explode": {"progress": 1, "distance": 1, "gravity": 0, "spin": 0, "shrink": 0, "scatter": 0}}
    _, moved = vertices({"mesh": "box", "effects": [blast, {"squash": {"progress": 0.5, "bulge": 0}}]})
    assert_allclose([moved[:, 1].min(), moved[:, 1].max()], [-1.5, 0], atol=2e-3)


def test_objects_that_share_a_mesh_deform_each_in_its_own_space():
    effects = [{"squash": {"progress": 0.5, "bulge": 0}}]
    low, high = draw_items(
        {"a": {"mesh": "box", "effects": effects}, "b": {"mesh": "box", "position": [3, 5, 0], "effects": effects}}
    )
    assert_allclose([low.cloud.box.high[1], high.cloud.box.high[1]], [0, 5], atol=1e-3)
