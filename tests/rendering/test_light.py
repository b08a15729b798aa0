"""Colour, light, shadow and the order of translucent things."""

import colorsys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from probing import WHITE
from support import flat, picture, scene_of

from vfxrender.color import linear_from_srgb, srgb_from_linear
from vfxrender.gpu.renderer import Renderer


def sheet(color, z=0.0, scale=1.0, **material):
    material = {"color": color, "unlit": True} | material
    return {"mesh": "plane", "rotation": [90, 0, 0], "position": [0, 0, z], "scale": scale, "material": material}


def middle(scene, **keys):
    pixels = picture(scene, **keys)
    return pixels[pixels.shape[0] // 2, pixels.shape[1] // 2]


def codes(linear):
    return 255 * srgb_from_linear(linear)


@pytest.mark.parametrize("quality", ["draft", "standard", "high"])
def test_unlit_colours_and_backgrounds_come_out_exactly(quality):
    objects = {
        f"{n}": sheet([n / 255, 1 - n / 255, n * 7 % 256 / 255]) | {"position": [n % 16 - 7.5, 7.5 - n // 16, 0]}
        for n in range(256)
    }
    pixels = picture(flat(objects, height=18, size=144), quality=quality, background="#01fe80", exposure=2)
    number = np.arange(256).reshape(16, 16)
    assert np.array_equal(pixels[12:140:8, 12:140:8, :3], np.stack([number, 255 - number, number * 7 % 256], axis=-1))
    assert (pixels[:6] == [1, 254, 128, 255]).all()


def test_a_card_flat_on_keeps_its_colours_and_its_way_up(tmp_path):
    quarters = np.array([[[255, 255, 255], [240, 20, 60]], [[0, 0, 0], [30, 120, 200]]], np.uint8)
    Image.fromarray(quarters.repeat(64, 0).repeat(64, 1)).save(tmp_path / "card.png")
    for lights in ("studio", "night"):
        pixels = picture(
            objects={"card": {"mesh": tmp_path / "card.png"}}, camera="front", size="120x120", lights=lights
        )
        assert_allclose(pixels[30:91:60, 30:91:60, :3], quarters, atol=1)


def test_edges_are_averaged_in_linear_light_with_four_samples_or_sixteen():
    slanted = flat({"it": sheet("white") | {"rotation": [90, 0, 7]}})
    assert set(np.unique(4 * linear_from_srgb(picture(slanted)[..., 0] / 255)).round(1)) == {0, 1, 2, 3, 4}
    assert len(np.unique(picture(slanted, quality="high")[..., 0])) >= 14  # some of the 17 levels tie
    assert len(np.unique(picture(slanted, quality="draft")[..., 0])) == 2


def test_a_sun_follows_the_cosine_and_lamps_the_inverse_square():
    def lit(light):
        card = sheet([0.6] * 3, unlit=False, roughness=1)
        return linear_from_srgb(middle(flat({"it": card}), lights=[light])[0] / 255)

    facing = lit({"type": "sun", "direction": [0, 0, -1]})
    assert facing == pytest.approx(linear_from_srgb(0.6), abs=0.03)
    assert lit({"type": "sun", "direction": [0, -np.sqrt(3), -1]}) == pytest.approx(facing / 2, abs=0.02)
    assert lit({"type": "sun", "direction": [0, 0, 1]}) == 0
    assert lit({"type": "ambient"}) == pytest.approx(facing, abs=0.03)
    near, far = (lit({"type": "point", "position": [0, 0, z]}) for z in (2, 4))
    assert near / far == pytest.approx(4, rel=0.2)
    assert lit({"type": "spot", "position": [0, 0, 2]}) == pytest.approx(near, abs=0.01)
    assert lit({"type": "spot", "position": [0, 0, 2], "direction": [1, 0, -1]}) == 0


@pytest.mark.parametrize("exposure", [0, 2])
def test_tone_mapping_keeps_a_colours_hue(exposure):
    found = middle(
        flat({"it": {"mesh": "sphere", "material": {"color": "#3d63dd", "roughness": 1}}}), exposure=exposure
    )
    assert colorsys.rgb_to_hsv(*found[:3])[0] == pytest.approx(colorsys.rgb_to_hsv(0x3D, 0x63, 0xDD)[0], abs=0.02)


@pytest.mark.parametrize(
    "light",
    [
        {"type": "sun", "direction": [1, -1, 0]},
        {"type": "spot", "position": [-3, 3.5, 0], "angle": 90},
        {"type": "point", "position": [-30, 30.5, 0], "intensity": 400},
        {"type": "point", "position": [-1.5, 2, 0]},
    ],
)
def test_each_light_casts_its_shadow_on_other_objects_without_acne(light):
    objects = {
        "ball": {"mesh": "sphere", "scale": 0.5, "position": [-0.5, 1, 0]},
        "floor": {"mesh": "plane", "scale": 6},
    }
    scene = flat(objects, height=4, position=(0, 9, 0), lights=[light])
    shaded, plain = (picture(scene, shadows=shadows)[..., 0] for shadows in (True, False))
    assert shaded[100, 125] < 0.3 * plain[100, 125]
    assert np.abs(shaded - plain)[:60].max() <= 2


def test_a_shadow_is_sharp_at_contact_and_soft_far_from_it():
    pole = {"mesh": "box", "scale": [0.6, 2, 0.6], "position": [-1.2, 1, 0]}
    keys = {"shadows": True, "lights": [{"direction": [1, -1, 0], "softness": 14}]}
    pixels = picture(
        flat({"pole": pole, "floor": {"mesh": "plane", "scale": 4}}, height=4, position=(0, 9, 0), size=400) | keys
    )

    def penumbra(column):
        across = pixels[130:200, column, 0] / pixels[130, column, 0]
        return ((across > 0.3) & (across < 0.93)).sum()

    assert penumbra(260) > 2 * penumbra(135) > 0


def test_a_translucent_casters_shadow_is_even_and_as_dark_as_its_opacity():
    pane = {"mesh": "plane", "position": [-1.2, 1.5, 0], "material": {"opacity": 0.4}}
    floor = {"mesh": "plane", "scale": 4, "material": {"color": "#aaaaaa", "roughness": 1}}
    keys = {"shadows": True, "lights": [{"direction": [1, -1, 0]}]}
    pixels = picture(flat({"pane": pane, "floor": floor}, height=4, position=(0, 9, 0), size=400) | keys)
    light = (pixels[..., 0] / 255) ** 2.2
    share = light[175:225, 205:255] / light[100, 230]
    assert share.mean() == pytest.approx(0.6, abs=0.06) and share.std() < 0.025


def test_occlusion_darkens_corners_and_the_floor_shows_only_shade():
    objects = {"box": {"mesh": "box", "position": [0, 0.5, 0]}}
    scene = flat(objects, height=4, position=(0, 9, 0), lights=[{"type": "ambient", "intensity": 0.6}], shadows=True)
    pixels = picture(
        scene,
        objects=objects | {"floor": {"mesh": "plane", "scale": 4}},
        camera=scene["camera"] | {"position": [0, 6, 6]},
    )
    assert pixels[119, 100, 0] < 0.95 * pixels[160, 100, 0]
    pixels = picture(scene, ground=True, background="transparent")
    assert pixels[127, 100, 3] > 40 and not pixels[127, 100, :3].any() and not pixels[5, 5].any()


def test_a_coloured_floor_hides_what_is_under_it():
    scene = flat({"it": {"mesh": "box", "material": WHITE}}, position=(0, 1, 10), ground={"color": "blue", "y": 0})
    pixels = picture(scene)
    assert tuple(pixels[80, 100, :3]) == (255, 255, 255)
    assert pixels[130, 100, 2] > 150 > 90 > pixels[130, 100, 0]
    assert np.ptp(pixels[110:160], axis=(0, 1)).max() <= 2


@pytest.mark.parametrize("position", [(0, 0, 10), (7, 0, 7)])
@pytest.mark.parametrize("order", [1, -1])
def test_translucent_sheets_blend_back_to_front(position, order):
    layers = [("near", sheet("red", 0.1, 1, opacity=0.5)), ("far", sheet("blue", -0.1, 6, opacity=0.5))]
    assert_allclose(middle(flat(dict(layers[::order]), position=position))[:3], codes([0.5, 0, 0.25]), atol=1.5)


def test_a_translucent_thing_inside_another_is_between_its_walls():
    objects = {
        "inner": sheet("red", 0, 0.5, opacity=0.5),
        "outer": {"mesh": "box", "material": WHITE | {"color": "blue", "opacity": 0.5}},
    }
    assert_allclose(middle(flat(objects))[:3], codes([0.25, 0, 0.625]), atol=1.5)


def test_a_transparent_background_has_straight_alpha():
    pixels = picture(flat({"it": sheet("#ff8000", opacity=0.5) | {"rotation": [90, 0, 7]}}), background="transparent")
    assert_allclose(pixels[100, 100], [255, 128, 0, 128], atol=1.5)
    assert pixels[pixels[..., 3] > 0][:, 0].min() > 248


def test_the_back_has_its_own_colour_on_a_mirrored_object_too():
    for scale in (1, [-1, 1, 1]):
        card = {"it": sheet("red", scale=scale, back_color="lime")}
        assert tuple(middle(flat(card))[:3]) == (255, 0, 0)
        assert tuple(middle(flat(card, position=(0, 0, -9)))[:3]) == (0, 255, 0)


@pytest.mark.parametrize("effects, eye", [([], 0.2), ([{"door": {"progress": 0.2, "direction": "z", "glow": 0}}], 9)])
def test_the_inside_of_a_solid_shows_from_within_and_through_a_cut(effects, eye):
    box = {"mesh": "box", "material": {"color": "red", "back_color": "lime", "unlit": True}, "effects": effects}
    assert picture(flat({"it": box}, camera={"position": [0, 0, eye]}))[100, 100, :3].tolist() == [0, 255, 0]


def test_the_sky_has_its_sun_where_the_light_comes_from():
    scene = {"background": "sky", "lights": [{"direction": [-0.2, -0.1, 1]}], "size": "200x200"}
    pixels = picture(scene, camera={"position": [0, 0, 0], "target": [0, 0, -1], "fov": 90})[..., :3].sum(axis=2)
    assert_allclose(np.argwhere(pixels >= pixels.max() - 3).mean(axis=0), [89.5, 119.5], atol=1.5)


def test_a_mirror_shows_the_scenes_own_panorama(tmp_path):
    texels = np.zeros((16, 32, 4), np.uint8)
    texels[:, :16], texels[:, 16:] = (200, 0, 0, 128), (0, 0, 200, 128)
    (tmp_path / "room.hdr").write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16 +X 32\n" + texels.tobytes())
    ball = {"it": {"mesh": "sphere", "material": {"color": "white", "metallic": 1, "roughness": 0}}}
    pixels = picture(flat(ball), environment=tmp_path / "room.hdr")
    assert pixels[100, 70, 0] > 200 > 30 > pixels[100, 70, 2] and pixels[100, 130, 2] > 200
    assert picture(flat(ball), environment={"file": tmp_path / "room.hdr", "rotation": 180})[100, 70, 2] > 200


def test_nv12_is_bt709_with_limited_range():
    scene = scene_of(
        flat({"it": sheet("red", scale=[1, 1, 9]) | {"position": [0.5, 0, 0]}}), size="42x20", background="white"
    )
    frame = next(Renderer(scene).frames([0], "nv12"))
    assert frame.shape == (30, 42)
    assert [frame[5, 25], *frame[25, 24:26]] == [63, 102, 240]
    assert [frame[5, 41], *frame[25, 40:42]] == [235, 128, 128]
