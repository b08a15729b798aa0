"""The hooks `move_grain` and `trace_outline`, and the effects, lights and framing of a title sequence."""

import numpy as np
import pytest
from PIL import Image
from probing import effect_file
from support import flat, picture, silhouette

from vfxrender.geometry.grains import grains
from vfxrender.geometry.primitives import box
from vfxrender.geometry.strokes import strokes

UNLIT = {"color": "white", "unlit": True}
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1">{}</svg>'


def test_grains_cover_a_surface_evenly():
    points = grains(box().transformed(np.diag([3.0, 1, 1, 1])), 14_000)
    assert np.allclose(points.hook_inputs[:, 0], np.sqrt(14 / 14_000))
    front = points.positions[points.normals[:, 2] > 0.9]
    assert np.abs(np.histogram2d(*front[:, :2].T, (6, 2))[0] - 250).max() < 25


def test_an_outline_is_measured_by_length_from_its_top_left():
    ribbon = strokes(box().transformed(np.diag([3.0, 1, 1, 1])))
    along, perimeter = ribbon.hook_inputs[:, :2].T
    assert np.allclose(perimeter, 8)
    assert np.allclose(ribbon.positions[[0, np.abs(along - 4).argmin()]], [[-1.5, 0.5, 0.5], [1.5, -0.5, 0.5]])


def test_grains_have_the_colour_of_their_spot_and_none_comes_from_a_clear_one(tmp_path):
    Image.fromarray(
        np.repeat([[[255, 0, 0, 255], [0, 0, 255, 255], [0, 255, 0, 0]]], 16, 1).repeat(16, 0).astype("u1")
    ).save(tmp_path / "a.png")
    lift = effect_file(
        tmp_path, "void move_grain(inout Grain g, Params params) { g.position.y += 1.0; }", "{grains: {}}"
    )
    card = {"mesh": str(tmp_path / "a.png"), "fit": 1.5, "material": {"unlit": True}, "position": [0, -0.5, 0]}
    pixels = picture(flat({"it": card | {"effects": [lift]}}, size=80))
    red, blue, clear = (pixels[14:26, x - 6 : x + 6, :3].mean(axis=(0, 1)) for x in (20, 40, 60))
    assert red[0] > 150 and blue[2] > 150 and max(*red[1:], *blue[:2], *clear) < 2


def test_dust_and_draw_follow_each_piece():
    letters = {"mesh": {"text": "II", "tracking": 0.6}, "material": UNLIT, "split": "letters", "stagger": 0.5}
    for effect in ({"dust": {"progress": {"from": 1, "to": 0}}}, {"draw": {"shown": {"from": 0, "to": 0.9}}}):
        lit = picture(flat({"it": letters | {"effects": [effect]}}, size=80), 3)[..., 0] > 60
        assert lit[:, :40].sum() > 30 and not lit[:, 48:].any()


def test_draw_traces_each_shape_in_its_colour_before_it_fills(tmp_path):
    (tmp_path / "a.svg").write_text(
        SVG.format('<path d="M0 0h.9v1H0z" fill="red"/><path d="M1.1 0H2v1h-.9z" fill="blue"/>')
    )

    def at(shown):
        item = {"mesh": str(tmp_path / "a.svg"), "effects": [{"draw": {"shown": shown, "width": 0.08}}]}
        return picture(flat({"it": item}, height=2.4, size=96))[..., :3]

    lengths = [(at(shown).max(axis=2) > 128).sum() for shown in (0.15, 0.3, 0.45, 0.58)]
    assert (np.diff(lengths) > 50).all()
    traced = at(0.58)
    assert traced[67, 26].tolist() == [255, 0, 0] and traced[67, 70].argmax() == 2 and not traced[48, 26].any()


def test_draw_grows_a_curve_along_its_length():
    curve = {"mesh": {"curve": [[-0.9, 0, 0], [-0.5, 0, 0], [0.9, 0, 0]], "width": 0.2}, "material": UNLIT}
    left, right, _, _ = silhouette(picture(flat({"it": curve | {"effects": [{"draw": {"shown": 0.5}}]}}, size=100)))
    assert left == pytest.approx(-1, abs=0.03) and right == pytest.approx(0, abs=0.03)


def test_a_glint_crosses_an_unlit_surface_and_leaves_it_unchanged():
    def at(*effects):
        item = {"mesh": "box", "scale": 1.8, "material": {"color": "navy", "unlit": True}, "effects": list(effects)}
        return picture(flat({"it": item}, size=60))

    early, late, done = (at({"glint": {"progress": progress, "direction": "x"}}) for progress in (0.35, 0.65, 1))
    assert early[30, :, 0].argmax() < 25 < 35 < late[30, :, 0].argmax() and early[30, :, 0].max() > 150
    assert (done == at()).all()


def test_product_lights_grade_flat_chrome_and_show_black_on_black():
    def face(material, lights):
        keys = {"size": "48x48", "camera": "front", "background": "black", "shadows": False, "lights": lights}
        return picture(keys, objects={"it": {"mesh": "box", "material": material}})[8:40, 8:40, 1]

    assert np.ptp(face("chrome", "product")) > 120 > 2 * np.ptp(face("chrome", "studio"))
    assert 35 < face({"preset": "plastic", "color": "black"}, "product").mean() < 70


@pytest.mark.parametrize("margin", [0, 0.25, 0.4])
def test_a_margin_is_the_share_that_is_left_free_on_each_side(margin):
    keys = flat({"it": {"mesh": "box", "material": UNLIT}}, size=100) | {"camera": {"view": "front", "margin": margin}}
    assert silhouette(picture(keys), 1) == pytest.approx(np.array([-1, 1, -1, 1]) * (0.5 - margin), abs=0.011)


def test_outlines_follow_the_parts_that_are_turned_or_hidden(tmp_path):
    shapes = '<path id="a" d="M0 .3h.9v.4H0z"/><path id="b" d="M1.1 0H2v1h-.9z"/>'
    (tmp_path / "a.svg").write_text(SVG.format(shapes))
    item = {"mesh": str(tmp_path / "a.svg"), "parts": {"a": {"rotation": [0, 0, 90]}, "b": {"visible": False}}}
    item["effects"] = [{"draw": {"shown": 0.58, "width": 0.1, "color": "white"}}]
    sides = silhouette(picture(flat({"it": item}, height=2.4, size=96)), 2.4)
    assert sides == pytest.approx((-0.8, -0.3, -0.5, 0.5), abs=0.04)
