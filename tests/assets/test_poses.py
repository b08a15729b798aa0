"""Poses against numbers worked out from the glTF 2.0 specification. Nothing here needs OpenGL."""

import pickle

import DracoPy
import meshopt
import numpy as np
import pytest
from assets.rigged import HALF, QUARTER_ABOUT_Z, STILL, animate, arm, cart, floats, saved, skin
from assets.test_gltf import TRIANGLE, Gltf
from numpy.testing import assert_allclose
from support import scene_of

from vfxrender import limits
from vfxrender.errors import InputError
from vfxrender.geometry.mesh import face_normals
from vfxrender.values.instant import Instant
from vfxrender.world.posing import Poser


@pytest.fixture
def posed(tmp_path):
    def mesh_at(gltf, time, animation=0, loop=False, **keys):
        item = {"mesh": saved(gltf, tmp_path), "animation": animation} | keys
        scene = pickle.loads(pickle.dumps(scene_of(objects={"it": item}, duration=10, loop=loop)))
        return Poser(scene.objects["it"], 1).at(Instant(scene.timeline(), time)).of(scene.objects["it"].mesh)

    return mesh_at


def turned(points, degrees):
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return points @ np.array([[cosine, sine, 0], [-sine, cosine, 0], [0, 0, 1]])


def slider():
    """Its first vertex's x is the time in the clip `Move`, which lasts 2 s. In `Rise` its y is that time."""
    gltf = animate(Gltf(), 0, "translation", [0, 2], [[0, 0, 0], [2, 0, 0]])
    return animate(gltf, 0, "translation", [0, 4], [[0, 0, 0], [0, 4, 0]], name="Rise")


@pytest.mark.parametrize(
    ("interpolation", "values", "time", "x"),
    [
        ("STEP", [1, 5, 9], 0.05, 1),  # before the first key
        ("STEP", [1, 5, 9], 0.3, 5),  # on a key that 32 bits put just after it
        ("STEP", [1, 5, 9], 2.29, 5),
        ("LINEAR", [1, 5, 9], 0.8, 6),
        # A quarter of the way through 2 s: 0.84375 * 5 + 2 * 0.140625 * 3 + 0.15625 * 9 + 2 * -0.046875 * -4
        ("CUBICSPLINE", [99, 1, 0, 0, 5, 3, -4, 9, 99], 0.8, 6.84375),
    ],
)
def test_keys_are_interpolated_as_the_file_says(posed, interpolation, values, time, x):
    gltf = animate(Gltf(), 0, "translation", [0.1, 0.3, 2.3], [[one, 0, 0] for one in values], interpolation)
    animate(gltf, 0, "scale", [0, 3], [[1, 1, 1]] * 2 * (len(values) // 3), interpolation)
    assert posed(gltf, time).positions[0] == pytest.approx([x, 0, 0], abs=1e-5)


@pytest.mark.parametrize("sign", [1, -1])
def test_rotation_keeps_an_even_pace_the_short_way_round(posed, sign):
    keys = np.rint(32767 * np.array([STILL, sign * np.array(QUARTER_ABOUT_Z)])).astype("i2")
    mesh = posed(animate(Gltf(), 0, "rotation", [0, 1], keys, normalized=True), 0.25)
    assert_allclose(mesh.positions, turned(TRIANGLE, 22.5), atol=1e-4)


def test_a_cubic_rotation_is_normalised(posed):
    none = [0, 0, 0, 0]
    gltf = animate(Gltf(), 0, "rotation", [0, 1], [none, STILL, none, none, QUARTER_ABOUT_Z, none], "CUBICSPLINE")
    assert_allclose(posed(gltf, 0.5).positions, turned(TRIANGLE, 45), atol=1e-6)


def test_a_node_that_rests_at_no_size_grows_under_a_parent_with_a_matrix(posed):
    gltf = cart()
    gltf["nodes"][0]["matrix"] = [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 0, 0, 3, 1]
    gltf["nodes"][2]["scale"] = [0, 0, 0]
    mesh = posed(animate(gltf, 2, "scale", [0, 1], [[0, 0, 0], [2, 2, 2]]), 0.5)
    wheel = mesh.positions[mesh.parts == 2]
    assert_allclose([wheel.min(axis=0), wheel.max(axis=0)], [[-0.5, 1.5, 3], [0.5, 2.5, 3]], atol=1e-6)
    assert_allclose(mesh.normals[mesh.parts == 2], [[0, 0, 1]] * 6, atol=1e-6)


def test_a_node_that_turns_inside_out_keeps_its_front(posed):
    mesh = posed(animate(Gltf(), 0, "scale", [0, 1], [[1, 1, 1], [-3, 1, 1]]), 0.5)
    assert face_normals(mesh.positions, mesh.faces)[0] == pytest.approx(mesh.normals[0]) == [0, 0, 1]


def test_a_skin_blends_eight_of_4096_joints_and_ignores_its_own_node(posed):
    random, count = np.random.default_rng(1), 4096
    points, normals = floats(random.normal(size=(30, 3))), floats(np.tile([0.6, 0.8, 0], (30, 1)))
    gltf, origins = Gltf(points), np.arange(1, count + 1)[:, None] * [0.001, 0, 0]
    gltf.attributes["NORMAL"] = gltf.accessor(normals)
    chain = [{"translation": [0.001, 0, 0], "children": [n + 2] if n < count - 1 else []} for n in range(count)]
    gltf.update(nodes=[{"mesh": 0, "translation": [50, 0, 0]}, *chain], scenes=[{"nodes": [0, 1]}])
    joints, weights = random.integers(count, size=(30, 8)), random.dirichlet(np.ones(8), 30)
    skin(gltf, joints, weights, range(1, count + 1), origins)
    mesh = posed(animate(gltf, 2001, "rotation", [0, 1], [STILL, QUARTER_ABOUT_Z]), 0.5)
    share = (weights * (joints >= 2000)).sum(axis=1, keepdims=True)
    expected = (1 - share) * points + share * (turned(points - origins[2000], 45) + origins[2000])
    assert_allclose(mesh.positions, expected, atol=1e-5)
    blended = (1 - share) * normals + share * turned(normals, 45)
    assert_allclose(mesh.normals, blended / np.linalg.norm(blended, axis=1, keepdims=True), atol=1e-5)


def test_morph_targets_come_before_the_skin_and_move_normals_and_tangents(posed):
    gltf = arm().textured(np.zeros((1, 1, 3)))
    gltf["materials"][0]["normalTexture"] = {"index": 0}
    gltf.attributes["TEXCOORD_0"] = gltf.accessor(floats(np.zeros((10, 2))))
    gltf.attributes["TANGENT"] = gltf.accessor(floats([[1, 0, 0, -1]] * 10))
    up, aside = gltf.accessor(floats([[0, 1, 0]] * 10)), gltf.accessor(floats([[2, 0, 0]] * 10))
    gltf.primitive["targets"] = [{"POSITION": up}, {"NORMAL": aside}]
    gltf["meshes"][0]["weights"] = [0.9, 0.9]
    animate(gltf, 0, "weights", [0, 2], [0, 0, 0.5, 1], name="Bend")
    mesh = posed(gltf, 1)
    assert mesh.positions[9] == pytest.approx([-1.25, 1.1, 0], abs=1e-6)
    assert mesh.normals[9] == pytest.approx([0, HALF, HALF], abs=1e-6)
    assert mesh.tangents[9] == pytest.approx([0, 1, 0, -1], abs=1e-6)


def test_a_morphed_face_without_normals_stays_flat_and_each_node_has_its_own_weights(posed):
    gltf = Gltf()
    gltf.primitive["targets"] = [{"POSITION": gltf.accessor(floats([[0, 0, 0], [0, 0, 0], [0, 0, 2]]))}]
    gltf.update(nodes=[{"mesh": 0}, {"mesh": 0}], scenes=[{"nodes": [0, 1]}])
    mesh = posed(animate(gltf, 1, "weights", [0, 1], [0, 1]), 0.5)
    assert_allclose(mesh.normals, [[0, 0, 1]] * 3 + [[0, -HALF, HALF]] * 3, atol=1e-6)


def test_a_skin_plays_from_draco_data(posed):
    gltf = arm()
    plain, upper = posed(gltf, 0.5), floats(np.repeat([0, 0, 0.5, 1, 1], 2))
    extra = {10: np.tile(np.array([0, 1, 0, 0], "u1"), (10, 1)), 11: np.c_[1 - upper, upper, 0 * upper, 0 * upper]}
    data = DracoPy.encode(plain.unposed.positions, plain.faces, quantization_bits=20, generic_attributes=extra)
    position = next(one["unique_id"] for one in DracoPy.decode(data).attributes if one["attribute_type"] == 0)
    del gltf.attributes["NORMAL"]
    for accessor in (*gltf.attributes.values(), gltf.primitive["indices"]):
        del gltf["accessors"][accessor]["bufferView"]
    attributes = {"POSITION": position, "JOINTS_0": 10, "WEIGHTS_0": 11}
    compressed = {"bufferView": gltf.view(data), "attributes": attributes}
    gltf.primitive["extensions"] = {"KHR_draco_mesh_compression": compressed}
    gaps = np.linalg.norm(posed(gltf, 0.5).positions[:, None] - plain.positions, axis=2)
    assert gaps.min(axis=0).max() < 1e-4 and gaps.min(axis=1).max() < 1e-4


def test_a_skin_plays_from_meshopt_data_with_quantized_turns(posed):
    gltf = arm()
    output = gltf["animations"][0]["samplers"][0]["output"] = gltf.accessor(np.zeros((2, 4), "i2"), normalized=True)
    turns = meshopt.encode_filter_quat(floats([STILL, QUARTER_ABOUT_Z]), 8, 16)
    stored = gltf["bufferViews"][gltf.view(meshopt.encode_gltf_buffer(turns, "ATTRIBUTES", 0))]
    how = {"count": 2, "byteStride": 8, "mode": "ATTRIBUTES", "filter": "QUATERNION"}
    view = gltf["bufferViews"][gltf["accessors"][output]["bufferView"]]
    view.update(buffer=1, extensions={"EXT_meshopt_compression": stored | how})
    assert_allclose(posed(gltf, 0.5).positions[-1], turned(np.array([0.1, 1, 0]), 45) + np.array([0, 1, 0]), atol=1e-3)


def test_fit_and_up_come_from_the_rest_pose(posed):
    assert posed(arm(), 1, {"clip": 0, "loop": False}, fit=1, up="z").positions[9] == pytest.approx(
        [-0.5, 0, -0.05], abs=1e-6
    )


@pytest.mark.parametrize(
    ("animation", "time", "place"),
    [
        ("Move", 2.5, [0.5, 0]),
        (1, 2.5, [0, 2.5]),
        ({"clip": "Move", "speed": 0.5, "start": 1}, 0.7, [0, 0]),
        ({"clip": "Move", "speed": 0.5, "start": "10%"}, 4, [1.5, 0]),
        ({"clip": "Move", "speed": -1}, 0.5, [1.5, 0]),
        ({"clip": "Move", "loop": False}, 7, [2, 0]),
        ({"clip": "Move", "time": 2}, 7, [2, 0]),
        ({"clip": "Move", "time": {"expr": "t * t"}}, 1.5, [0.25, 0]),
        (["Move", {"clip": "Rise", "start": 1, "blend": 2}], 0.9, [0.9, 0]),
        (["Move", {"clip": "Rise", "start": 1, "blend": 2}], 1.5, [1.5 * 0.75, 0.5 * 0.25]),
        (["Move", {"clip": "Rise", "start": 1}], 1.25, [0, 0.25]),
        ([{"clip": "Rise", "start": 1, "blend": 0}, "Move"], 1, [0, 0]),
    ],
)
def test_the_time_in_a_clip(posed, animation, time, place):
    assert posed(slider(), time, animation).positions[0, :2] == pytest.approx(place, abs=1e-5)


@pytest.mark.parametrize(("speed", "rounded"), [(0.65, 0.6), (0.01, 0.2)])
def test_a_loop_rounds_a_lone_clip_to_whole_cycles(posed, speed, rounded):
    assert posed(slider(), 1, {"clip": 0, "speed": speed}, loop=True).positions[0, 0] == pytest.approx(rounded)


def test_all_clips_play_together_and_blends_turn_back_to_rest(posed):
    gltf = animate(slider(), 0, "rotation", [0, 1], [STILL, QUARTER_ABOUT_Z], name="Turn")
    assert_allclose(posed(gltf, 3, "all").positions, turned(TRIANGLE, 90) + np.array([0, 3, 0]), atol=1e-6)
    handover = [{"clip": "Turn", "loop": False}, {"clip": "Move", "speed": 0, "start": 2, "blend": 1}]
    assert_allclose(posed(gltf, 2.25, handover).positions, turned(TRIANGLE, 67.5), atol=1e-6)


def test_offsets_act_about_the_posed_centre_and_carry_what_is_under_them(posed):
    gltf = animate(cart(), 0, "translation", [0, 1], [[0, 0, 0], [0, 4, 0]])
    parts = {"wheel*": {"scale": 2, "position": [0, 0, 9]}, "wheel.002": {"position": [1, 0, 0]}}
    mesh = posed(gltf, 0.5, parts=parts | {"body": {"rotation": [0, 0, 90]}})
    boxes = [[wheel.min(axis=0), wheel.max(axis=0)] for wheel in (mesh.positions[mesh.parts == n] for n in (1, 2))]
    assert_allclose(boxes, [[[-0.5, 0.5, 9], [0.5, 1.5, 9]], [[-0.5, 3.5, 0], [0.5, 4.5, 0]]], atol=1e-6)


def test_a_joint_turns_about_its_origin_and_a_skin_moves_with_its_node(posed):
    mesh = posed(arm(), 0, parts={"elbow": {"rotation": [0, 0, 90]}, "sleeve": {"position": [0, 0, 1]}})
    assert_allclose(mesh.positions[[1, 9]], [[0.1, 0, 1], [-1, 1.1, 1]], atol=1e-6)


def test_later_entries_win_and_a_joint_hides_its_faces(posed):
    still = animate(cart(), 0, "scale", [0], [[1, 1, 1]])
    assert set(posed(still, 0, parts={"*": {"visible": False}, "wheel.002": {"visible": True}}).parts) == {2}
    assert posed(arm(), 0, parts={"elbow": {"visible": False}}).box.high[1] == 1


def damaged(change):
    gltf = arm()
    change(gltf, gltf["animations"][0]["samplers"][0], gltf["animations"][0]["channels"][0])
    return gltf


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda g, sampler, _: sampler.update(input=g.accessor(floats([1, 0]))), "rising order"),
        (lambda g, sampler, _: sampler.update(input=g.accessor(floats([0, np.nan]))), "not a finite number"),
        (lambda g, sampler, _: sampler.update(output=g.accessor(floats([STILL]))), "its 2 keys need 2"),
        (lambda g, sampler, _: sampler.update(output=g.accessor(floats([[0, 0, 0]] * 2))), "must have 4 components"),
        (lambda g, sampler, _: sampler.update(interpolation="BOUNCY"), 'cannot be "BOUNCY"'),
        (lambda g, sampler, _: g["accessors"][sampler["input"]].update(count=limits.MODEL_KEYS + 1), "the limit is"),
        (lambda g, _, channel: channel.update(sampler=3), r"samplers\[3\]"),
        (lambda g, _, channel: channel["target"].update(node=9), r"nodes\[9\]"),
    ],
)
def test_a_damaged_clip_names_its_file_but_only_if_it_is_played(tmp_path, change, words):
    path = saved(damaged(change), tmp_path)
    with pytest.raises(InputError, match=rf"model\.glb.*{words}"):
        scene_of(objects={"it": {"mesh": path, "animation": "Bend"}})
    assert scene_of(objects={"it": {"mesh": path}}).warnings == ()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda g, *_: g["skins"][0].update(joints=[1]), "refers to a joint"),
        (lambda g, *_: g["skins"][0].update(joints=[1] * (limits.MODEL_JOINTS + 1)), "the limit is 65,536"),
        (lambda g, *_: g.attributes.pop("WEIGHTS_0"), "WEIGHTS_0 is missing"),
        (lambda g, *_: g.primitive.update(targets=[{}] * (limits.MORPH_TARGETS + 1)), "the limit is 1,024"),
        (lambda g, *_: g.primitive.update(targets=[{"POSITION": g.accessor(TRIANGLE)}]), "3 elements for 10"),
    ],
)
def test_a_damaged_skin_or_morph_target_names_its_file(posed, change, words):
    with pytest.raises(InputError, match=rf"model\.glb.*{words}"):
        posed(damaged(change), 0)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"animation": "bent"}, 'no animation "bent"; did you mean "Bend"'),
        ({"animation": 1}, "it has 1, counted from 0"),
        ({"mesh": "box", "animation": 0}, "has no animations"),
        ({"parts": {"elbwo": {"visible": False}}}, 'no part "elbwo"; did you mean "elbow"'),
        ({"parts": {"leg*": {"visible": False}}}, r'no part "leg\*"; choose from'),
        ({"parent": "it/hand.l"}, '"it" has no part "hand.l"; did you mean "hand.L"'),
        ({"parent": "itt/elbow"}, 'no object "itt"; did you mean "it"'),
        ({"parent": "it/elbow"}, "closes a circle: it -> it/elbow"),
    ],
)
def test_an_unknown_name_is_given_with_the_nearest(tmp_path, keys, words):
    with pytest.raises(InputError, match=words) as caught:
        scene_of(objects={"it": {"mesh": saved(arm(), tmp_path)} | keys})
    assert len(caught.value.problems) == 1


def test_morph_targets_change_colours_and_uvs(posed):
    gltf = Gltf()
    gltf.attributes["COLOR_0"] = gltf.accessor(floats([[1, 0, 0]] * 3))
    gltf.attributes["TEXCOORD_0"] = gltf.accessor(floats([[0, 0.25]] * 3))
    offsets = {"COLOR_0": [-2, 1, 0], "TEXCOORD_0": [1, 0.5]}
    gltf.primitive["targets"] = [{name: gltf.accessor(floats([row] * 3)) for name, row in offsets.items()}]
    gltf["meshes"][0]["weights"] = [0.25]
    gltf["meshes"][0]["primitives"].append({"attributes": {"POSITION": gltf.attributes["POSITION"]}})
    mesh = posed(animate(gltf, 0, "weights", [0, 1], [0, 1]), 0.75)
    assert_allclose(np.c_[mesh.unposed.colors, mesh.unposed.uvs][0], [0.5, 0.25, 0, 1, 0.25, 0.625])
    assert_allclose(np.c_[mesh.colors, mesh.uvs][[0, 3]], [[0, 0.75, 0, 1, 0.75, 0.375], [1, 1, 1, 1, 0, 0]])
