"""What follows a model's pose and its parts: effects, shadows, framing, children, supports and grass."""

import numpy as np
import pytest
from assets.rigged import QUARTER_ABOUT_Z, animate, arm, cart, saved
from numpy.testing import assert_allclose
from probing import WHITE, draw_items, effect_file
from support import flat, picture, scene_of, silhouette

from vfxrender.effects.effect import builtin_names
from vfxrender.gpu.renderer import Renderer

BENT = {"clip": "Bend", "time": 1}


def state_at(objects, time=0.0, **keys):
    renderer = Renderer(scene_of(objects=objects, **{"shadows": False} | keys))
    with renderer.device.current():
        return renderer.state(time)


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
    assert_allclose([state.target, state.world.objects.deformed_center("cart/body")], [[3, 0, 0], [0, 7, 0]], atol=1e-5)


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
            return renderer.world(0).objects.spheres("it")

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


def bent_and_baked(folder):
    """The arm at the end of its swing, and a model that has that shape at rest."""
    baked = arm()
    baked["nodes"][2]["rotation"] = QUARTER_ABOUT_Z
    return {"mesh": saved(arm(), folder), "animation": BENT}, {"mesh": saved(baked, folder, "baked.glb")}


@pytest.mark.parametrize("name", [name for name in builtin_names(on_picture=False) if name != "grass"])
def test_every_effect_moves_a_pose_as_it_moves_that_shape(tmp_path, name):
    lifted, baked = animate(cart(), 0, "translation", [0], [[0, 3, 0]]), cart()
    posed = {"mesh": saved(lifted, tmp_path), "animation": 0, "effects": [name]}
    moved = {"mesh": saved(baked, tmp_path, "baked.glb"), "position": [0, 3, 0], "effects": [name]}
    ours, theirs = (draw_items({"it": item}, 0.4)[0].cloud.box for item in (posed, moved))
    assert_allclose([ours.low, ours.high], [theirs.low, theirs.high], atol=0.02)


def test_the_shadow_is_that_of_the_pose(tmp_path):
    view = {"camera": {"position": [1, 3, 5], "target": [0, 0.5, 0]}, "ground": {"y": 0}, "background": "white"}
    bent, baked = bent_and_baked(tmp_path)
    posed, wanted, resting = (picture(objects={"it": one}, **view) for one in (bent, baked, {"mesh": bent["mesh"]}))
    floor = np.all([np.ptp(one[..., :3], axis=2) < 12 for one in (posed, wanted, resting)], axis=0)
    assert np.abs(posed - wanted)[floor].max() <= 3 and np.abs(posed - resting)[floor].max() > 15


def test_motion_blur_and_delayed_copies_show_earlier_poses(tmp_path):
    slide = animate(cart(), 0, "translation", [0, 1], [[0, 0, 0], [0, 4, 0]])
    played = {"mesh": saved(slide, tmp_path), "animation": 0, "material": WHITE}
    keyed = played | {"animation": [], "position": {"expr": [0, "4 * t", 0]}}
    blurred = [picture(flat({"it": item}, height=4, motion_blur=1), 3) for item in (played, keyed)]
    assert np.abs(blurred[0] - blurred[1]).max() <= 2
    assert np.abs(blurred[0] - picture(flat({"it": played}, height=4), 3)).max() > 100
    header = "{params: {n: {type: int, default: 2}, lag: {type: float, default: 0.1}}, copies: {count: n, delay: lag}}"
    echo = effect_file(tmp_path, "void copy(inout Point point, int index, Params params) {}", header)
    heights = [item.cloud.box.center[1] for item in draw_items({"it": played | {"effects": [echo]}}, 0.5)]
    assert heights == pytest.approx([2, 1.6, 1.2], abs=1e-4)


def test_a_trail_lies_where_the_pose_went(tmp_path):
    walk = animate(cart(), 0, "translation", [0, 1], [[0, 0.25, -1.5], [0, 0.25, 1.5]])
    runner = {"mesh": saved(walk, tmp_path), "animation": 0, "visible": False}
    runner["parts"] = {"wheel*": {"position": [0, 2, 0]}}

    def from_above(*colliders):
        grass = {"density": 1500, "height": 0.2, "wind": 0, "recovery": 5, "colliders": list(colliders)}
        field = {"mesh": "plane", "scale": 4, "effects": [{"grass": grass}]}
        return picture(flat({"it": runner, "field": field}, height=4, position=(0, 10, 0.01)), 5)

    pressed = np.abs(from_above("it") - from_above()).max(axis=2) > 8
    behind, under_a_lifted_wheel, ahead = pressed[40:50, 95:105], pressed[40:50, 145:155], pressed[165:175, 95:105]
    assert behind.mean() > 0.3 and not under_a_lifted_wheel.any() and not ahead.any()


def test_a_door_with_its_centre_and_radius_holds_still_while_the_model_moves(tmp_path):
    door = {"progress": 0.3, "top": 3, "center": [1, 0, 2], "radius": 0.72}  # the rim is 0.72 of the disc
    objects = {"it": {"mesh": saved(arm(), tmp_path), "animation": "Bend", "effects": [{"door": door}]}}
    for time in (0.1, 0.8):
        disc = draw_items(objects, time)[1].cloud.box
        assert_allclose([disc.low, disc.high], [[0, 3, 1], [2, 3, 3]], atol=0.01)


def walk_on(scale, **keys):
    walker = {"mesh": "box", "rest_on": "field", "position": {"from": [-2, 0, 0], "to": [2, 0, 0]}} | keys
    return state_at({"it": walker, "field": {"mesh": "plane", "scale": scale, "effects": ["grass"]}})


def test_the_camera_frames_a_walker_and_not_the_wide_field_under_it():
    wide, wider, small = (walk_on(scale, heading="path") for scale in (60, 200, 8))
    assert_allclose(wide.view.eye, wider.view.eye)
    assert wide.camera.focus < small.camera.focus < 20
    assert wide.growth[0].values.height == pytest.approx(0.2)
    assert walk_on(60).camera.focus > 60  # nothing walks here
