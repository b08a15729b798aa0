"""The floor's reflection, depth of field, `camera.aspect`, and floors that end cleanly."""

import numpy as np
import pytest
from probing import WHITE, effect_file
from support import picture, scene_of

import vfxrender
from vfxrender.errors import InputError
from vfxrender.gpu.renderer import Renderer

# From 10 units away, a unit at the origin is 20 of this picture's 200 rows.
LEVEL = {"position": [0, 0, 10], "target": [0, 0, 0], "fov": 53.1301}
DARK = {"size": "200x200", "background": "black", "shadows": False, "ground": False, "camera": LEVEL}
OVER_FLOOR = DARK | {"camera": LEVEL | {"position": [0, 1, 10], "target": [0, 1, 0]}}  # the floor at z = 0 is row 120


def card(position, scale=1, color="white", **more):
    material = WHITE | {"color": color}
    return {"mesh": "plane", "rotation": [90, 0, 0], "position": position, "scale": scale, "material": material} | more


def light(pixels):
    codes = pixels[..., :3] / 255
    return np.where(codes > 0.04045, ((codes + 0.055) / 1.055) ** 2.4, codes / 12.92)


def edge_width(line):
    """Gives the pixels over which the light rises from 10% to 90% at the first edge along a line."""
    return int(np.argmax(line > 0.9 * line.max()) - np.argmax(line > 0.1 * line.max()))


def mirrored(objects, keys=None, **ground):
    return picture(OVER_FLOOR | (keys or {}), objects=objects, ground={"y": 0, "reflection": 1} | ground)


def test_the_floor_mirrors_the_deformed_object_at_its_strength(tmp_path):
    shift = effect_file(tmp_path, "void deform(inout Point p, Params params) { p.position.x += 1.0; }")
    objects = {"it": card([0, 1.5, 0], color="#ff8000", effects=[shift])}
    pixels = mirrored(objects)
    assert np.abs(pixels[120:170] - pixels[119:69:-1]).mean() < 0.2 and pixels[150, 120, 0] == 255
    assert light(mirrored(objects, reflection=0.25))[150, 120, 0] == pytest.approx(0.25, abs=0.01)
    assert mirrored(objects, {"background": "transparent"}, reflection=0.4)[150, 120].tolist() == [255, 128, 0, 102]
    assert mirrored(objects, color="navy")[150, 120, :3] == pytest.approx([255, 128, 0], abs=1)


def test_a_reflection_shows_the_side_that_faces_the_floor():
    objects = {"it": {"mesh": "plane", "position": [0, 2, 0], "scale": 3, "material": WHITE | {"back_color": "red"}}}
    pixels = mirrored(objects)
    assert pixels[80, 100].tolist() == pixels[160, 100].tolist() == [255, 0, 0, 255]


def test_what_is_under_the_floor_has_no_reflection():
    assert not mirrored({"it": card([0, -1, 0])})[:120, :, :3].any()


def test_roughness_blurs_more_with_distance_from_the_floor():
    objects = {"it": card([0, 2, 0], [2, 1, 4])}
    sharp, rough = (light(mirrored(objects, roughness=amount))[..., 0] for amount in (0, 0.4))
    assert edge_width(sharp[180]) <= 1 and edge_width(rough[124]) + 5 < edge_width(rough[180])


def focused(objects, keys=None, **camera):
    return picture(DARK | (keys or {}), objects=objects, camera=LEVEL | {"aperture": 0.1} | camera)


@pytest.mark.parametrize(("distance", "width"), [(1000, 19.8), (20, 10), (5, 20), (12.5, 4)])
def test_a_point_spreads_as_a_thin_lens_spreads_it(distance, width):
    line = light(focused({"it": card([0, 0, 10 - distance], 0.4 * distance)}))[100, :, 0]
    assert edge_width(line) == pytest.approx(0.687 * width, abs=1.6)  # a disc's share between 10% and 90%
    assert line.sum() == pytest.approx(80, rel=0.04)


def test_focus_is_the_target_a_distance_an_object_or_a_part(tmp_path):
    (path := tmp_path / "a.obj").write_text(
        "o near\nv 2 0 5\nv 2.1 0 5\nv 2 .1 5\nf 1 2 3\no far\nv 9 0 -9\nv 9 1 -9\nv 8 0 -9\nf 4 5 6"
    )
    objects = {"it": card([0, 0, 5]), "model": {"mesh": str(path)}}
    for focus, is_sharp in ((5, True), ("it", True), ("model/near", True), ("model/far", False), (None, False)):
        line = light(focused(objects, **{"focus": focus} if focus else {}))[100, :140, 0]
        assert (edge_width(line) <= 1) == is_sharp, focus
    with pytest.raises(InputError, match=r'no object "itt".*"it"'):
        focused(objects, focus="itt")


def test_a_sharp_object_keeps_its_edge_against_a_blurred_one():
    objects = {"near": card([0, 0, 0], 2, "red"), "far": card([0, 0, -30], 20, "blue")}
    blurred, sharp = focused(objects), focused(objects, aperture=0)
    assert np.abs(blurred - sharp)[65:135, 65:135].max() <= 2 and blurred[100, 46, 2] > 60


def test_a_blurred_object_in_front_fades_out_over_a_sharp_one():
    objects = {"near": card([1, 0, 5], 2, "red"), "far": card([0, 0, 0], 8, "blue")}
    red, _, blue = light(focused(objects))[100, 80:120].T
    assert edge_width(red) == pytest.approx(13.7, abs=2.5) and np.abs(red + blue - 1).max() < 0.1


def test_a_highlight_becomes_a_round_even_disc():
    lamp = {"mesh": "sphere", "position": [0, 0, -990], "scale": 20}
    lamp["material"] = {"color": "black", "emissive": "white", "emissive_strength": 40}
    disc = light(focused({"lamp": lamp}, aperture=0.2))[..., 0]
    away = np.hypot(*(np.mgrid[:200, :200] - 99.5))
    assert disc[away < 15].min() > 0.8 * disc.max() > 0.15 and disc[away > 25].max() < 0.05 * disc.max()


def test_a_frame_alone_equals_the_frame_in_order():
    knot = {"mesh": "knot", "position": {"from": [-2, 1, 3], "to": [2, 1, -6]}}
    camera = OVER_FLOOR["camera"] | {"aperture": {"from": 0, "to": 0.1}, "focus": {"from": 12, "to": 6}}
    ground = {"reflection": {"from": 1, "to": 0}, "roughness": 0.3}
    scene = scene_of(size="96x64", objects={"it": knot}, camera=camera, ground=ground, background="sky")
    in_order = np.array(list(vfxrender.frames(scene)))
    for number in (8, 2):
        assert (Renderer(scene).frame(number) == in_order[number]).all()


def test_a_plain_scene_has_none_of_their_passes():
    passes = Renderer(scene_of(objects={"it": {"mesh": "box"}}, background="sky")).pipeline.passes
    assert not [one for one in passes if any(word in type(one).__name__ for word in ("Refl", "Defocus", "Depth"))]


@pytest.mark.parametrize(
    "camera", [{}, LEVEL, {"projection": "orthographic", "height": 3}], ids=["auto", "set", "flat"]
)
def test_the_view_of_the_cameras_aspect_stays_in_any_picture(camera):
    scene = DARK | {"objects": {"it": {"mesh": "knot", "material": WHITE}}, "quality": "draft"}
    composed = picture(scene, size="160x90", camera=camera)
    tall, wide = (picture(scene, size=size, camera=camera | {"aspect": "16:9"}) for size in ("160x284", "300x90"))
    assert np.abs(tall[97:187] - composed).mean() < 0.1 and np.abs(wide[:, 70:230] - composed).mean() < 0.1


def test_an_aspect_is_a_ratio_or_a_number():
    assert [scene_of(camera={"aspect": text}).camera.aspect for text in ("3:2", "3 / 2", "3x2", 1.5)] == [1.5] * 4
    for wrong in ("wide", "16:0", 969):
        with pytest.raises(InputError, match="such as 16:9"):
            scene_of(camera={"aspect": wrong})


@pytest.mark.parametrize(("background", "blank"), [("white", 255), ("transparent", 0)])
def test_the_floor_fades_out_before_the_edge_of_a_plain_picture(background, blank):
    keys = {"objects": {"it": {"mesh": "torus"}}, "lights": "sunset", "ground": {"reflection": 0.5}}
    pixels = picture(keys, background=background)
    assert (pixels[[0, -1]] == blank).all() and (pixels[:, [0, -1]] == blank).all()
    placed = picture(keys, background=background, camera={"position": [0, 0.6, 1.6]})
    assert (placed[-1] != blank).any()


def on_floor(scale, **keys):
    knot = {"mesh": "knot", "scale": 0.01, "position": [0, 0.005, 0]}
    objects = {"knot": knot, "floor": {"mesh": "plane", "scale": scale, "material": {"color": "tan"}}}
    return picture(objects=objects, camera={"position": [0, 0.01, 0.03], "target": "knot"}, **keys)


@pytest.mark.parametrize(
    "lights", ["studio", [{"type": "spot", "position": [-0.02, 0.04, 0.02], "direction": [1, -2, -1]}]]
)
def test_a_tiny_object_looks_the_same_on_a_huge_floor_as_on_a_small_one(lights):
    assert np.abs(on_floor(10_000, lights=lights) - on_floor(1, lights=lights))[36:].mean() < 0.6


def test_the_ground_has_no_shade_far_beyond_the_end_of_a_wide_floor():
    assert np.abs(on_floor(1) - on_floor(1, ground=False))[:31, :40].max() <= 1  # down to its end
