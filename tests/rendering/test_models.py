"""What follows a model's pose and its parts: effects, shadows, framing, children, supports and grass."""

import numpy as np
import pytest
from assets.rigged import animate, arm, cart, saved
from numpy.testing import assert_allclose
from probing import WHITE, draw_items, effect_file
from support import flat, picture, scene_of, silhouette

from vfxrender.gpu.renderer import Renderer
from vfxrender.scene.frame import Frame

BENT = {"clip": "Bend", "time": 1}


def state_at(objects, time=0.0, **keys):
    renderer = Renderer(scene_of(objects=objects, **{"shadows": False} | keys))
    with renderer.device.current():
        return renderer.evaluator.evaluate(Frame(renderer.timeline, time))


@pytest.mark.parametrize("tessellation", ["off", "auto", 3])
def test_effects_run_on_the_pose_and_see_the_rest_position(tmp_path, tessellation):
    code = "void deform(inout Point point, Params params) { point.position.y += 0.5 * point.rest.y; }"
    item = {"mesh": saved(arm(), tmp_path), "animation": BENT, "tessellation": tessellation, "material": WHITE}
    item["effects"] = [effect_file(tmp_path, code, "{space: object}")]
    pixels = picture(flat({"it": item}, height=5))
    assert silhouette(pixels, 5) == pytest.approx((-1, 0.1, 0, 2.1), abs=0.04)


def test_a_posed_model_is_shaded_like_the_same_shape_turned_by_its_keys(tmp_path):
    gltf = animate(cart(), 0, "rotation", [0], [[0, np.sin(0.5), 0, np.cos(0.5)]])
    item = {"mesh": saved(gltf, tmp_path), "effects": [{"displace": {"feature_size": 0.3}}], "tessellation": 16}
    view = {"camera": {"position": [1, 1, 3], "target": [0, 0, 0]}, "ground": {"y": -0.4}}
    posed = picture(objects={"it": item | {"animation": 0}}, **view)
    turned = picture(objects={"it": item | {"rotation": [0, float(np.degrees(1)), 0]}}, **view)
    assert np.abs(posed - turned).mean() < 0.1 < np.abs(posed - picture(objects={"it": item}, **view)).mean()


def test_frames_are_the_same_in_any_order_and_the_whole_swing_is_in_frame(tmp_path):
    scene = scene_of(objects={"it": {"mesh": saved(arm(), tmp_path), "animation": 0}}, motion_blur=1)
    in_order, alone = list(Renderer(scene).frames(range(6, 10))), Renderer(scene).frame(8)
    assert np.array_equal(in_order[2], alone) and not np.array_equal(in_order[1], alone)
    leap = animate(cart(), 0, "translation", [0, 0.5, 0.52, 0.54, 1], [[0, y, 0] for y in (0, 0, 9, 0, 0)])
    state = state_at({"it": {"mesh": saved(leap, tmp_path), "animation": 0}}, 0.52)
    across, up, depth = state.view.local(state.items[0].cloud.points)
    assert (np.abs(up) < depth * state.view.half[1]).all() and np.ptp(across) > 0


def test_a_child_follows_a_joint_and_its_turn_after_effects(tmp_path):
    code = "void deform(inout Point point, Params params) { point.position = point.position.zyx * vec3(1, 1, -1); }"
    holder = {"mesh": saved(arm(), tmp_path), "animation": BENT, "scale": 2, "position": [0, 0, 5]}
    sword = {"mesh": "box", "parent": "a/b/hand.L", "position": [0, 1, 0]}
    assert_allclose(draw_items({"a/b": holder, "sword": sword})[1].cloud.box.center, [-4, 2, 5], atol=1e-5)
    holder["effects"] = [effect_file(tmp_path, code, "{space: object}")]
    assert_allclose(draw_items({"a/b": holder, "sword": sword})[1].cloud.box.center, [0, 2, 9], atol=1e-3)


def test_a_part_is_its_centre_after_effects_and_an_object_of_that_name_wins(tmp_path):
    apart = {"explode": {"pieces": "parts", "progress": 1, "distance": 2}}
    objects = {
        "cart": {"mesh": saved(cart(), tmp_path), "effects": [apart]},
        "cart/body": {"mesh": "box", "position": [0, 7, 0]},
    }
    state = state_at(objects, camera={"target": "cart/wheel.002"})
    assert_allclose([state.target, state.center_of("cart/body")], [[3, 0, 0], [0, 7, 0]], atol=1e-5)


def test_parts_are_recoloured_over_the_objects_material_and_hidden_in_time(tmp_path):
    parts = {"wheel*": {"material": {"color": "red"}}, "wheel.001": {"visible": {"keys": {0: True, 0.5: False}}}}
    scene = flat({"it": {"mesh": saved(cart(), tmp_path), "material": WHITE, "parts": parts}}, height=4)
    assert picture(scene)[100, [50, 100, 150], :3].tolist() == [[255, 0, 0], [255, 255, 255], [255, 0, 0]]
    assert silhouette(picture(scene, 5), 4) == pytest.approx((-0.25, 1.25, -0.25, 0.25), abs=0.02)


def test_a_model_rests_by_its_pose_and_on_a_part(tmp_path):
    hanging = {"mesh": saved(arm(), tmp_path), "animation": BENT, "rotation": [0, 0, 90], "rest_on": "table/wheel.001"}
    table = {"mesh": saved(cart(), tmp_path, "cart.glb"), "rotation": [-90, 0, 0], "scale": 20, "position": [20, 0, 0]}
    table["parts"] = {"wheel.002": {"position": [-2, 0, 0.5]}}  # above the wheel that carries it
    assert draw_items({"it": hanging, "table": table})[0].cloud.box.low[1] == pytest.approx(0, abs=2e-3)


def test_the_floor_lies_under_every_step(tmp_path):
    dip = animate(cart(), 0, "translation", [0, 0.5, 1], [[0, 0, 0], [0, -1, 0], [0, 0, 0]])
    assert state_at({"it": {"mesh": saved(dip, tmp_path), "animation": 0}}).floor.y == pytest.approx(-1.25, abs=0.02)


def test_grass_grows_on_the_pose_and_not_on_hidden_parts(tmp_path):
    fur = {"grass": {"height": 0.05, "density": 4000, "root_color": "white", "tip_color": "white", "wind": 0}}
    gltf = animate(cart(), 2, "translation", [0], [[1, 1, 0]])
    item = {"mesh": saved(gltf, tmp_path), "animation": 0, "parts": {"wheel.001": {"visible": False}}, "effects": [fur]}
    item["material"] = {"color": "black", "unlit": True}
    lit = picture(flat({"it": item}, height=4))[..., :3].max(axis=2) > 60
    assert [lit[y - 10 : y + 10, x - 10 : x + 10].any() for x, y in ((50, 100), (150, 100), (150, 50))] == [0, 0, 1]


def test_fitted_spheres_follow_a_narrow_shape(tmp_path):
    def spheres(**keys):
        renderer = Renderer(scene_of(objects={"it": {"mesh": saved(arm(), tmp_path), "animation": BENT} | keys}))
        with renderer.device.current():
            return renderer.evaluator.placer.at(0).spheres("it")

    fitted, (whole,) = spheres(), spheres(collider="sphere")
    assert fitted[:, 3].max() < 0.25 and whole[3] > 0.7
    assert fitted[:, 0].min() < -0.7 and fitted[:, 1].max() < 1.1
    assert not spheres(enabled=False)[:, 3].any()


@pytest.mark.parametrize(("time", "nose"), [(0, [1, 0]), (0.3, [1, 0]), (0.5, [1, 0]), (0.7, [0, -1]), (0.9, [0, -1])])
def test_heading_follows_the_path_and_is_kept_while_standing(time, nose):
    path = {"keys": {0.2: [0, 0, 0], 0.4: [1, 5, 0], 0.6: [1, 5, 0], 0.8: [1, 5, -1]}}
    (item,) = draw_items({"it": {"mesh": "box", "position": path, "heading": "path", "rotation": [0, 0, 90]}}, time)
    assert_allclose(item.world_from_object[[0, 2], 2], nose, atol=1e-6)
    assert item.world_from_object[1, 0] == pytest.approx(1)


def test_a_group_that_is_switched_off_takes_its_children_out_of_the_picture_and_the_framing():
    group = {"enabled": {"keys": {0: True, 0.5: False}}}
    objects = {"a": {"mesh": "box"}, "group": group, "b": {"mesh": "box", "parent": "group", "position": [9, 0, 0]}}
    assert [len(draw_items(objects, time)) for time in (0.4, 0.5)] == [2, 1]
    assert np.array_equal(
        picture(objects=objects | {"group": {"enabled": False}}), picture(objects={"a": objects["a"]})
    )


def test_an_object_that_casts_no_shadow_leaves_the_floor_white():
    def darkened(casts):
        ball = {"mesh": "sphere", "casts_shadow": casts, "material": {"color": "red", "unlit": True}}
        return (picture(objects={"it": ball}, background="white")[..., 0] < 250).sum()

    assert darkened(False) == 0 < darkened(True)
