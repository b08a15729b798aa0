"""Motion blur, bloom, fog, gradients and captions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from probing import WHITE, effect_file
from support import flat, picture, scene_of

import vfxrender
from vfxrender.color import linear_from_srgb


@pytest.mark.parametrize("quality", ["draft", "standard"])
@pytest.mark.parametrize("mover", ["position", "effect"])
def test_motion_blur_spans_the_shutter_in_linear_light(tmp_path, quality, mover):
    slide = effect_file(tmp_path, "void deform(inout Point p, Params a) { p.position.x += 8.0 * (clock.time - 0.5); }")
    motion = {"position": {"expr": ["8 * (t - 0.5)", 0, 0]}} if mover == "position" else {"effects": [slide]}
    row = picture(flat({"it": {"mesh": "box", "material": WHITE} | motion}), 5, motion_blur=0.5, quality=quality)[
        100, :, 0
    ]
    x = (np.arange(200) - 99.5) / 100
    assert_allclose(linear_from_srgb(row / 255), np.clip((0.7 - np.abs(x)) / 0.4, 0, 1), atol=0.1)
    assert linear_from_srgb(row / 255).sum() == pytest.approx(100, rel=0.01)


def test_bloom_spreads_only_what_glows():
    def beside(material, **keys):
        return picture(flat({"it": {"mesh": "box", "scale": 0.4, "material": material}}), **keys)[100, 130, :3]

    lamp = {"color": "black", "emissive": "red"}
    assert not beside(lamp).any() and not beside(WHITE, bloom=1).any()
    assert 20 < beside(lamp, bloom=1)[0] < beside(lamp, bloom=3)[0]
    assert not beside(lamp, bloom=1)[1:].any()


def test_fog_fades_far_things_into_the_background_or_its_own_colour():
    boxes = {
        f"{x}": {"mesh": "box", "scale": 0.4, "position": [x, 0, z], "material": WHITE}
        for x, z in ((-0.5, 8), (0.5, -40))
    }
    fog = {"start": 5, "end": 25}
    assert np.array_equal(
        picture(flat(boxes), fog=fog, background="navy")[100, [50, 150], :3], [[255] * 3, [0, 0, 128]]
    )
    assert_allclose(picture(flat(boxes), fog=fog | {"color": "red"})[100, 150, :3], [255, 0, 0], atol=1)


def test_a_gradient_runs_between_its_colours_without_bands():
    rows = picture(background={"top": "#202020", "bottom": "#282828"}, size="256x400")[..., 0].mean(axis=1)
    assert_allclose(rows, np.linspace(0x20, 0x28, 400), atol=0.15)  # a band would be off by 0.5


def test_the_studio_backdrop_has_one_tint():
    pixels = picture(size="320x180")
    assert np.ptp(pixels[..., 1]) > 25
    assert np.ptp((pixels[..., 2] - pixels[..., 0]).reshape(18, 10, 32, 10).mean(axis=(1, 3))) < 0.5


def test_captions_come_and_go_on_time_and_in_place():
    captions = [
        {"text": "One", "end": 0.4, "fade": 0},
        {"text": "Two", "start": 0.6, "position": "top_left", "color": "red"},
    ]
    frames = np.array(list(vfxrender.frames(scene_of(background="#808080", captions=captions, size="640x360"))))
    changed = (frames[..., :3] != 128).any(axis=3)
    assert changed[:, 180:].any(axis=(1, 2)).tolist() == [True] * 4 + [False] * 6
    assert changed[:, :180, :320].any(axis=(1, 2)).tolist() == [False] * 6 + [True] * 4
    assert (frames[0, ..., :3] == 255).all(axis=2).any() and (frames[9, ..., :3] == [255, 0, 0]).all(axis=2).any()


def test_a_long_caption_wraps_inside_the_picture():
    changed = picture(background="white", captions=["many words " * 22], size="320x240")[..., 0] < 200
    assert not changed[:, [0, -1]].any() and changed.any(axis=1).sum() > 50


def test_a_caption_with_a_very_long_word_shrinks_to_one_line():
    changed = picture(background="white", captions=["x" * 90], size="320x240")[..., 0] < 200
    assert not changed[:, [0, -1]].any() and changed.any(axis=0).sum() > 270 and changed.any(axis=1).sum() < 16
