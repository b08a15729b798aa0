"""Pieces are drawn as the same number of separate objects would be."""

import numpy as np
import pytest
from probing import WHITE, draw_items, effect_file
from support import flat, picture, scene_of, silhouette

import vfxrender
from vfxrender.gpu.renderer import Renderer

VIEW = {"size": "200x100", "camera": {"position": [0.6, 1.8, 7], "target": [0, 0, 0]}, "shadows": False}
ROW = {"grid": [3, 1, 1], "spacing": 2}


def assert_alike(one, other):
    """They may differ along edges, as meshes that are refined in different ways do."""
    assert np.ptp(one[..., :3]) > 100
    assert (np.abs(one - other).max(axis=2) > 40).mean() < 0.006


@pytest.mark.parametrize(
    ("effect", "param"),
    [("black_hole", "progress"), ("twist", "angle"), ("explode", "progress"), ("dissolve", "progress")],
)
def test_an_effect_runs_on_each_piece_in_its_own_space_and_time(effect, param):
    """These four have props and measures, an object space, a geometry stage, and shading."""
    most = 200 if param == "angle" else 1
    run = {"from": 0, "to": most, "end": 0.8}
    each = {"rotation": [0, {"expr": "20 * i"}, 0], "scale": {"expr": "1 - 0.15 * i"}}
    pieces = {"mesh": "box", "repeat": ROW, "stagger": 0.15, "each": each, "effects": [{effect: {param: run}}]}
    apart = {
        f"box{i}": {
            "mesh": "box",
            "position": [2 * i - 2, 0, 0],
            "rotation": [0, 20 * i, 0],
            "scale": 1 - 0.15 * i,
            "effects": [{effect: {param: most * (0.5 - 0.15 * i) / 0.8}}],
        }
        for i in range(3)
    }
    assert_alike(picture(VIEW, 5, objects={"it": pieces}), picture(VIEW, 5, objects=apart))


@pytest.mark.parametrize("more", [{"tessellation": 3}, {"mesh": {"curve": [[0, -1, 0], [0, 1, 0]]}, "tessellation": 4}])
def test_pieces_pass_through_the_tessellator(more):
    item = {"mesh": "box", "effects": [{"bend": {"angle": 60}}]} | more
    apart = {f"it{x}": item | {"position": [x, 0, 0]} for x in (-2, 0, 2)}
    assert_alike(picture(VIEW, objects={"it": item | {"repeat": ROW}}), picture(VIEW, objects=apart))


def test_pieces_are_framed_shadowed_and_blurred_like_objects_even_when_mirrored():
    keys = {"size": "200x100", "motion_blur": 1, "quality": "draft"}
    hop, flip = "3 * phase * (1 - phase)", [{"expr": "1 - 2 * mod(i, 2)"}, 1, 1]
    each = {"position": [0, {"expr": f"i * {hop}"}, 0], "scale": flip}
    pieces = {"it": {"mesh": "cone", "repeat": ROW, "each": each}}
    apart = {f"it{i}": {"mesh": "cone", "position": {"expr": [2 * i - 2, f"{i} * {hop}", 0]}} for i in range(3)}
    assert_alike(picture(keys, 2, objects=pieces), picture(keys, 2, objects=apart))


def test_a_letter_has_its_own_bounds_and_origin_and_hooks_know_which_it_is(tmp_path):
    code = """void deform(inout Point point, Params params) {
        vec3 in_box = (point.position - bounds.low) / (bounds.high - bounds.low);
        float wrong = length(bounds.center) + abs(clock.time - (0.5 - 0.1 * float(piece.index)));
        point.position = vec3(0.2 * in_box.x + wrong, in_box.y * float(piece.index + 1) / float(piece.count), 0);
        point.position.y -= piece.center.y;
    }"""
    effect = effect_file(tmp_path, code, "{detail: 0}")
    item = {"mesh": {"text": "l.o"}, "split": "letters", "stagger": 0.1, "effects": [effect]}
    (body,) = draw_items({"it": item}, 0.5)
    centers, points = body.renderable.item.pieces.boxes.center, body.cloud.points
    for i, center in enumerate(centers):
        own = points[np.abs(points[:, 0] - center[0] - 0.1) < 0.101]
        assert np.allclose(
            [own.min(axis=0)[:2], own.max(axis=0)[:2]], [[center[0], 0], [center[0] + 0.2, (i + 1) / 3]], atol=1e-4
        )


def test_each_colours_and_fades_pieces_and_the_nearest_is_on_top():
    each = {"color": {"expr": ["i", 0, "1 - i"]}, "opacity": 0.5, "position": [{"expr": "0.4 * i - 0.2"}, 0, 0]}
    item = {"mesh": {"plane": [1, 1]}, "material": {"color": "green", "unlit": True}, "each": each}
    item |= {"repeat": {"grid": [1, 2, 1], "spacing": 0.5}}
    for height, mixed in ((9, [188, 0, 137]), (-9, [137, 0, 188])):
        pixels = picture(flat({"it": item}, position=(0, height, 0), size=40))
        assert np.abs(pixels[20, [10, 20, 30], :3] - [[0, 0, 188], mixed, [188, 0, 0]]).max() <= 2


def test_a_clip_space_effect_gets_each_piece_s_bounds_in_the_picture(tmp_path):
    code = "void deform(inout Point p, Params params) { p.position.xy = mix(p.position.xy, bounds.center.xy, 0.5); }"
    item = {"mesh": "box", "material": WHITE, "effects": [effect_file(tmp_path, code, "{space: clip, detail: 0}")]}
    pixels = picture(flat({"it": item | {"repeat": ROW}}, height=6, size=120))
    assert silhouette(pixels, 6) == pytest.approx((-2.25, 2.25, -0.25, 0.25), abs=0.06)


def test_pieces_rest_on_a_support_by_the_lowest_of_them():
    item = {"mesh": "box", "repeat": ROW, "each": {"scale": {"expr": "1 + i / 2"}}, "rest_on": "table"}
    body, _ = draw_items({"it": item, "table": {"mesh": "plane", "scale": 10, "position": [0, 3, 0]}})
    assert body.cloud.box.low[1] == pytest.approx(3, abs=0.01)


def test_a_crowd_is_framed_by_some_of_its_pieces_and_drawn_whole():
    each = {"position": [0, {"expr": "60 * step(abs(i - 7777), 0.5)"}, 0]}
    item = {"mesh": {"plane": [1, 1]}, "repeat": {"grid": [200, 1, 150]}, "each": each, "material": WHITE}
    scene = scene_of(objects={"it": item | {"effects": ["pop"]}}, background="transparent", shadows=False, size="64x48")
    renderer = Renderer(scene)
    covered = renderer.frame(9)[..., 3] > 0
    assert renderer.triangles == 30_000 * len(scene.objects["it"].mesh.faces)
    assert covered.any(axis=0).mean() > 0.5 and not covered[:, [0, -1]].any() and not covered[[0, -1]].any()


def test_a_frame_of_pieces_alone_equals_the_frame_in_order():
    item = {"mesh": "box", "repeat": ROW, "stagger": 0.1, "effects": ["pop", {"afterimage": {"delay": 0.2}}]}
    scene = scene_of(VIEW, objects={"it": item})
    in_order = list(vfxrender.frames(scene))
    assert np.abs(in_order[2].astype(int) - in_order[4]).max() > 40
    assert (np.array(list(Renderer(scene).frames([4, 2]))) == [in_order[4], in_order[2]]).all()


def test_pieces_that_have_come_to_rest_keep_their_table():
    scene = scene_of(VIEW, objects={"it": {"mesh": "box", "repeat": ROW, "stagger": 0.05, "effects": ["pop"]}})
    renderer = Renderer(scene)
    with renderer.device.current():
        early, late, later = (renderer.state(t).items[0].inputs.pieces.table for t in (0.2, 0.7, 0.8))
    assert early is not late and late is later


def test_every_prop_of_a_crowd_is_drawn(tmp_path):
    """The one that shows is neither the outermost nor among those that are picked for the bounds."""
    code = """void place(inout Point p, int prop, Params params) {
        p.position = piece.index == 1237 ? vec3(p.position.x, 3.0 + p.position.z, 0) : vec3(0);
        p.clip = piece.index == 1237 ? 1.0 : -1.0;
    }"""
    item = {"mesh": {"plane": [1, 1]}, "repeat": {"grid": [50, 1, 50], "spacing": 0.01}}
    pixels = picture(flat({"it": item | {"effects": [effect_file(tmp_path, code, "{props: [disc]}")]}}, height=8))
    assert silhouette(pixels, 8)[3] == pytest.approx(3.5, abs=0.1)
