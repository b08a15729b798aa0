"""The public hooks, through effect files such as a user would write."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from probing import WHITE, effect_file, triangles, vertices
from support import flat, picture, silhouette

from vfxrender.errors import InputError


def box(*effects, **more):
    return {"box": {"mesh": "box", "material": WHITE, "effects": list(effects)} | more}


@pytest.mark.parametrize(("space", "left"), [("object", 0.25), ("world", 0), ("clip", 0.25)])
def test_each_space(tmp_path, space, left):
    shift = effect_file(tmp_path, "void deform(inout Point p, Params a) { p.position.x += 0.25; }", f"space: {space}")
    pixels = picture(
        flat(box(shift, scale=[2, 1, 1], position=[0.75, 0, 0]), height=4, size=200) | {"size": [400, 200]}
    )
    assert silhouette(pixels, 4)[0] == pytest.approx({"clip": 0.75}.get(space, left), abs=0.021)


@pytest.mark.parametrize("own", ["", "vec3 linear_from_srgb(vec3 c) { return pow(c, vec3(2.24)); }\n"])
def test_an_image_decodes_to_its_colours_the_right_way_up(tmp_path, own):
    colors = np.array([[(200, 120, 90), (90, 160, 220)], [(250, 250, 250), (128, 128, 128)]], np.uint8)
    Image.fromarray(colors.repeat(8, 0).repeat(8, 1)).save(tmp_path / "a.png")
    code = "void shade(inout Surface s, Params a) { s.color = linear_from_srgb(texture(a.art, s.uv).rgb); }"
    effect = effect_file(tmp_path, own + code, "params: {art: {type: image}}")
    pixels = picture(flat(box({effect: {"art": str(tmp_path / "a.png")}})))
    assert_allclose(pixels[np.ix_([75, 125], [75, 125])][..., :3], colors, atol=3 if own else 1)


def test_a_hook_can_be_switched_off_with_the_preprocessor(tmp_path):
    off = "#if 0\nvoid shade(inout Surface s, Params a) { s.opacity = 0.0; }\n#endif\n"
    shift = effect_file(tmp_path, off + "void deform(inout Point p, Params a) { p.position.x += 0.25; }")
    assert silhouette(picture(flat(box(shift))))[0] == pytest.approx(-0.25, abs=0.011)


def test_normals_follow_the_deformed_shape(tmp_path):
    code = "void deform(inout Point p, Params a) { p.position = turned(p.position, vec3(0, 1, 0), 0.6); }"
    lit = {"material": {"color": "gray"}}
    by_effect = picture(flat(box(effect_file(tmp_path, code), **lit)))
    by_matrix = picture(flat(box(rotation=[0, np.degrees(0.6), 0], **lit)))
    assert np.abs(by_effect - by_matrix)[60:140, 40:160].mean() < 0.3
    assert abs(by_effect[100, 45, 0] - by_effect[100, 130, 0]) > 5


def test_shadows_follow_the_deformed_clipped_and_burnt_shape(tmp_path):
    def shadow(code):
        sheet = {"mesh": "plane", "position": [0, 1, 0], "material": {"color": "black", "unlit": True}}
        keys = {"ground": {"y": 0}, "shadows": True, "background": "white"}
        keys["lights"] = [{"direction": [0, -1, 1.5], "softness": 0}]
        scene = flat(
            {"sheet": sheet | {"effects": [effect_file(tmp_path, code)]}}, position=(0, 9, 1.5), target=(0, 0, 1.5)
        )
        return silhouette(255 - (picture(scene | keys) > 200) * 255)

    assert_allclose(
        shadow("void deform(inout Point p, Params a) { p.position.x += 0.3; }"), (-0.2, 0.8, -0.5, 0.5), atol=0.04
    )
    assert_allclose(shadow("void deform(inout Point p, Params a) { p.clip = p.position.x; }")[:2], (0, 0.5), atol=0.04)
    assert_allclose(
        shadow("void shade(inout Surface s, Params a) { s.opacity = step(s.uv.x, 0.5); }")[:2], (-0.5, 0), atol=0.04
    )


def test_auto_is_derived_from_the_bounds_and_measures(tmp_path):
    code = """
        void derive(inout Params params) { if (params.lift_auto) params.lift = bounds.size + measured.y; }
        float measure(Point point, Params params) { return point.position.x; }
        void deform(inout Point point, Params params) { point.position.y += params.lift; }"""
    path = effect_file(tmp_path, code, "{space: world, params: {lift: {type: float, default: auto}}}")
    for effect, lift in ((path, 3 + 2.5), ({path: {"lift": 1}}, 1)):
        rest, moved = vertices({"mesh": "box", "scale": 3, "position": [1, 0, 0], "effects": [effect]})
        assert_allclose(moved - rest, np.tile([0, lift, 0], (len(rest), 1)), atol=1e-5)


def test_a_triangle_hook_moves_whole_faces(tmp_path):
    code = """void triangle(inout Triangle f, Params a) {
        f.a.position += 0.25 * f.normal; f.b.position += 0.25 * f.normal; f.c.position += 0.25 * f.normal;
    }"""
    rest, moved = vertices(box(effect_file(tmp_path, code, "detail: 0"))["box"])
    assert_allclose(np.abs(moved).max(axis=0), 0.75)
    assert len(rest) == 36


def test_copies_and_props(tmp_path):
    header = "{space: world, params: {n: {type: int, default: 2}}, copies: {count: n}, props: [box]}"
    code = """
        void copy(inout Point p, int index, Params a) { p.position.x += 0.4 * float(index); }
        void shade_copy(inout Surface s, int index, Params a) { s.color = index == 1 ? vec3(1, 0, 0) : vec3(0, 1, 0); }
        void place(inout Point p, int prop, Params a) { p.position = p.position * 0.2 + vec3(0, -0.45, 0); }
        void shade_prop(inout Surface s, int prop, Params a) { s.color = vec3(0, 0, 1); }"""
    pixels = picture(flat(box(effect_file(tmp_path, code, header), scale=0.3)))[..., :3]
    found = [pixels[100, 100], pixels[100, 140], pixels[100, 180], pixels[145, 100]]
    assert np.array_equal(found, [[255, 255, 255], [255, 0, 0], [0, 255, 0], [0, 0, 255]])


def test_the_octagon_lies_just_round_the_disc_with_the_same_uvs_and_front(tmp_path):
    code = """
        void place(inout Point p, int prop, Params a) { p.position = vec3(p.position.x, -p.position.z, 0.5); }
        void shade_prop(inout Surface s, int prop, Params a) { s.color = vec3(s.uv, s.front); s.opacity = 0.5; }"""
    disc, octagon = (
        picture(flat(box(effect_file(tmp_path, code, f"{{space: world, props: [{prop}]}}"), scale=0.01)))[..., :3]
        for prop in ("disc", "octagon")
    )
    y, x = np.mgrid[:200, :200] - 99.5
    inside = np.hypot(x, y) < 48
    assert np.abs(disc - octagon)[inside].max() <= 1
    assert octagon[..., 2].sum() / disc[..., 2].sum() == pytest.approx(8 * np.tan(np.pi / 8) / np.pi, abs=0.01)


def test_growth_is_held_to_its_segments(tmp_path):
    header = """
        params: {many: {type: float, default: 500}, tall: {type: float, default: 0.4}, ribs: {type: int, default: 2}}
        growth: {density: many, height: tall, segments: ribs}"""
    code = """void grow(Root root, Params a) {
        for (int i = 0; i < 9; i++) {
            vec3 position = root.position + root.normal * a.tall * float(i) / 2.0;
            rib(plain_surface(position, root.normal, vec3(1)), vec3(0.02, 0, 0), 0.0);
        }
    }"""
    scene = flat({"lawn": {"mesh": "plane", "material": WHITE, "effects": [effect_file(tmp_path, code, header)]}})
    assert silhouette(picture(scene))[3] == pytest.approx(0.4, abs=0.02)
    assert triangles(scene, quality="high") == pytest.approx(500 * 3, rel=0.03)  # `high` culls none


@pytest.mark.parametrize("hook", ["deform(inout Point x", "shade(inout Surface x"])
def test_a_compile_error_names_the_effects_own_line(tmp_path, hook):
    path = effect_file(tmp_path, f"\nvoid {hook}, Params a) {{\n    x.position += missing;\n}}")
    with pytest.raises(InputError, match="missing") as raised:
        picture(flat(box("squash", path)))
    assert raised.value.problems[0].where[:2] == (path, 6)


@pytest.mark.parametrize(("shift", "has_shadow"), [(0.01, True), (5, False)])
def test_a_clip_space_object_casts_a_shadow_only_from_about_where_it_shows(shift, has_shadow, tmp_path):
    code = f"void deform(inout Point p, Params params) {{ p.position.x += {shift:f}; }}"
    effect = effect_file(tmp_path, code, "{space: clip, detail: 0}")
    keys = {"background": "white", "camera": {"position": [1, 2, 4]}}
    casting, bare = (picture(keys, objects=box(effect, casts_shadow=casts)) for casts in (True, False))
    assert (np.abs(casting - bare).max() > 20) == has_shadow
