"""Where objects and the camera are."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from probing import WHITE, draw_items, effect_file, vertices
from support import flat, picture, scene_of, silhouette

import vfxrender
from vfxrender.errors import InputError
from vfxrender.gpu.renderer import Renderer

BARE = {"background": "black", "ground": False, "shadows": False}


def test_rotation_is_about_x_then_y_then_z_and_children_follow():
    objects = {
        "arm": {"rotation": [90, 90, 0], "scale": 2},
        "tip": {"mesh": "box", "parent": "arm", "position": [0, 1, 0]},
    }
    assert_allclose(draw_items(objects)[0].cloud.box.center, [2, 0, 0], atol=1e-9)


@pytest.mark.filterwarnings("error")
def test_a_scale_that_has_died_away_leaves_the_picture_as_without_the_object():
    keys = {"size": "64x48", "ground": False, "camera": {"position": [0, 2, 5], "target": [0, 0, 0]}, "shadows": False}
    speck = {"mesh": "sphere", "scale": 1e-40, "position": [2, 1, 0], "effects": ["twist"]}
    with_it, without = (picture(keys | {"objects": {"a": {"mesh": "box"}} | more}) for more in ({"b": speck}, {}))
    assert np.array_equal(with_it, without)


def test_up_and_fit_come_before_scale(tmp_path):
    (tmp_path / "part.obj").write_text("v 10 0 0\nv 11 2 0\nv 10 0 4\nf 1 2 3\n")
    _, moved = vertices({"mesh": tmp_path / "part.obj", "up": "z", "fit": 2, "scale": [1, 3, 1]})
    assert_allclose([moved.min(axis=0), moved.max(axis=0)], [[-0.25, -3, -0.5], [0.25, 3, 0.5]], atol=1e-6)


def test_a_ball_rests_on_a_slope_and_carries_its_children():
    objects = {
        "ball": {"mesh": "sphere", "position": [1, 50, 0], "rest_on": "slope"},
        "hat": {"mesh": "box", "parent": "ball", "position": [0, 1, 0]},
        "slope": {"mesh": "plane", "scale": 9, "rotation": [0, 0, 30]},
    }
    ball, hat, _ = draw_items(objects)
    assert ball.cloud.box.center[1] == pytest.approx(np.tan(np.pi / 6) + 0.5 / np.cos(np.pi / 6), abs=2e-3)
    assert hat.cloud.box.center[1] == pytest.approx(ball.cloud.box.center[1] + 1)


def test_a_box_rests_on_the_crest_of_a_deformed_surface():
    sea = {"mesh": {"plane": [8, 8]}, "effects": [{"wave": {"amplitude": 0.5, "wavelength": 4, "speed": 0}}]}
    crate = draw_items({"crate": {"mesh": "box", "position": [1, 0, 0], "rest_on": "sea"}, "sea": sea})[0]
    assert crate.cloud.box.low[1] == pytest.approx(0.5, abs=0.01)


def test_rolling_turns_a_quarter_in_a_quarter_of_the_circumference():
    ball = {"mesh": "sphere", "scale": 2, "rolling": True, "position": {"expr": ["t * pi", 0, 0]}}
    matrix = draw_items({"ball": ball}, 0.5)[0].world_from_object
    assert_allclose(matrix[:3, 1], [2, 0, 0], atol=1e-6)


def test_the_field_of_view_is_vertical():
    sheet = {"mesh": "plane", "rotation": [90, 0, 0], "material": WHITE}
    camera = {"position": [0, 0, 2], "target": [0, 0, 0], "fov": 90}
    assert_allclose(silhouette(picture(BARE, camera=camera, objects={"it": sheet}, size="400x200")), [-0.25, 0.25] * 2)


def test_an_orthographic_camera_does_not_see_what_is_behind_it():
    boxes = {
        color: {"mesh": "box", "position": [0, 0, z], "material": {"color": color, "unlit": True}}
        for color, z in (("red", 0), ("blue", 12))
    }
    assert picture(flat(boxes))[100, 100, :3].tolist() == [255, 0, 0]


def test_orbit_goes_from_z_toward_x():
    scene = flat({"it": {"mesh": "box", "scale": 0.2, "position": [0, 0, 0.5], "material": WHITE}})
    scene["camera"]["orbit"] = 90
    assert_allclose(silhouette(picture(scene))[:2], (-0.6, -0.4))


def test_an_offset_follows_a_named_target():
    runner = {"mesh": "box", "position": {"expr": ["9 * t", "t", 0]}, "material": WHITE}
    first, *_, last = vfxrender.frames(
        scene_of(BARE, objects={"it": runner}, camera={"target": "it", "offset": [1, 2, 4]})
    )
    assert first.any() and np.abs(first.astype(int) - last).mean() < 0.01


@pytest.mark.parametrize(
    "camera",
    [
        {},
        {"projection": "orthographic"},
        {"orbit": {"from": 0, "to": 300}},
        {"target": "it"},
        {"elevation": 90},
        "front",
    ],
)
@pytest.mark.parametrize("size", ["160x90", "60x120"])
def test_the_automatic_camera_keeps_the_whole_clip_in_frame(camera, size):
    hopper = {"mesh": "box", "material": WHITE, "position": {"keys": {0: [0, 0, 0], 0.3: [1, 1, 0], 1: [0, 0, 1]}}}
    frames = np.array(list(vfxrender.frames(scene_of(BARE, objects={"it": hopper}, camera=camera, size=size))))
    covered = frames[..., 0].any(axis=0)
    assert not covered[[0, -1]].any() and not covered[:, [0, -1]].any()
    assert max(covered.any(axis=0).mean(), covered.any(axis=1).mean()) > 0.6


@pytest.mark.parametrize(
    "height", [{"keys": {0: 0, 10.2: 0, 10.6: 3, 11: 0}}, {"expr": "3 * exp(-30 * (t - 10.6) ** 2)"}]
)
def test_a_short_leap_stays_in_frame(height):
    box = {"mesh": "box", "position": [0, height, 0]}
    seen = picture(objects={"it": box}, frame=53, duration=30, fps=5, background="black", shadows=False)[..., 0] > 30
    assert seen.sum() > 200 and not seen[0].any()


def test_the_front_of_a_lone_plane_is_its_top():
    seen = picture(objects={"it": {"mesh": "plane"}}, camera="front", background="black", shadows=False)[..., 0] > 30
    assert seen.sum() == pytest.approx((0.94 * 120) ** 2, rel=0.05)


def test_framing_does_not_depend_on_the_frame_rate_or_quality():
    def first(**keys):
        return silhouette(
            picture(BARE, objects={"it": {"mesh": "box", "material": WHITE, "effects": ["door"]}}, **keys)
        )

    assert first(fps=3) == first(fps=60) == pytest.approx(first(quality="draft"), abs=0.02)


def test_frame_start_and_zoom():
    def width(**camera):
        leaver = {"mesh": "box", "material": WHITE, "position": {"expr": ["9 * t", 0, 0]}}
        left, right, *_ = silhouette(picture(BARE, objects={"it": leaver}, camera={"view": "front"} | camera))
        return right - left

    assert width(frame="start") == pytest.approx(2 * 0.94, abs=0.04)
    assert width(frame="start", zoom=0.5) == pytest.approx(0.94, abs=0.04)
    assert width() < 0.4


@pytest.mark.parametrize("effect", ["black_hole", "grass"])
def test_a_tiny_model_and_a_huge_one_give_the_same_picture(effect):
    tiny, huge = (
        picture(objects={"it": {"mesh": "torus", "fit": fit, "effects": [effect]}}, frame=4) for fit in (0.01, 300)
    )
    assert np.abs(tiny - huge).mean() < 1


def test_a_camera_that_meets_its_target_is_named_with_the_time():
    objects = {"it": {"mesh": "box", "parent": "arm"}, "arm": {"position": {"expr": [0, 0, "2 * t"]}}}
    with pytest.raises(InputError, match=r"on its target at 0\.5 s"):
        list(vfxrender.frames(scene_of(BARE, objects=objects, camera={"position": [0, 0, 1], "target": "it"})))


def test_a_scene_with_nothing_to_show_is_its_background():
    assert (picture(background="#123456") == [0x12, 0x34, 0x56, 255]).all()
    shrunk = {"it": {"mesh": "box", "scale": 0, "effects": ["squash"]}}
    assert (next(Renderer(scene_of(background="#123456", objects=shrunk)).frames([0])) == [0x12, 0x34, 0x56, 255]).all()


@pytest.mark.parametrize("follows", [False, True])
def test_a_scene_far_from_the_origin_looks_as_it_does_near_it(follows):
    def shown(x):
        path = {"from": [x, 0, -x], "to": [x + 1, 0, -x]}
        keys = {"lights": [{"type": "point", "position": [x + 2, 3, 2 - x]}], "ground": {"y": -1}}
        keys |= {"camera": {"position": [x, 1, 4 - x], "target": "it"}} if follows else {}
        objects = {"it": {"mesh": "knot", "position": path}}
        assert not scene_of(keys, objects=objects).warnings
        return picture(keys, 3, objects=objects)

    assert np.abs(shown(3e6) - shown(0)).mean() < 0.05


def test_a_far_scene_that_cannot_be_moved_is_warned_of(tmp_path):
    own = effect_file(tmp_path, "void deform(inout Point p, Params params) { p.position.y += 1.0; }", "{space: world}")
    tied = scene_of(objects={"it": {"mesh": "knot", "position": [1e6, 0, 0], "effects": [own]}})
    assert "works in world coordinates" in tied.warnings[0].message
    flying = {"it": {"mesh": "knot", "position": {"from": [0, 0, 0], "to": [1e6, 0, 0]}}}
    followed = scene_of(objects=flying, camera={"offset": [0, 1, 3], "target": "it"})
    assert "what the camera follows travels so far" in followed.warnings[0].message
