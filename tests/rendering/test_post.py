"""Effects on the whole picture: the contract of the hook, and what every built-in one must do."""

import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import flat, picture, scene_of

import vfxrender
from vfxrender.effects.effect import builtin, builtin_names
from vfxrender.errors import InputError
from vfxrender.gpu.passes.resources import Depth
from vfxrender.gpu.renderer import Renderer

NAMES = builtin_names(on_picture=True)
PAGE = (Path(__file__).parents[2] / "docs" / "picture-effects.md").read_text()
BOX = {"mesh": "box", "rotation": {"from": [20, 30, 0], "to": [20, 80, 0]}}
BEHIND = {"mesh": "box", "position": [0.3, 0.3, -1], "scale": 0.8}
PLAIN = {"size": "128x96", "shadows": False, "background": "#6080b0", "objects": {"it": BOX}}
SQUARE = {"mesh": "box", "material": {"color": "#ff8000", "unlit": True}}


@pytest.fixture
def own(tmp_path):
    """Writes a picture effect whose hook has that body, and gives its path."""

    def write(body, name="own"):
        path = tmp_path / f"{name}.glsl"
        path.write_text(f"/*---\nspace: picture\n---*/\nvec4 picture(vec2 uv, Params params) {{\n{body}\n}}\n")
        return str(path)

    return write


def shown(post, frame=4, **keys):
    return picture(PLAIN, frame, post=post, **keys)


@pytest.mark.parametrize("name", NAMES)
def test_listed_bare_it_changes_the_picture_and_stacks_with_itself(name):
    plain, once, twice = (shown([name] * count) for count in range(3))
    assert np.abs(once - plain).max() > 5 and (twice[..., 3] == 255).all()
    assert name in ("pixelate", "outline") or np.abs(twice - once).max() > 3  # those give the same again


@pytest.mark.parametrize("name", NAMES)
def test_it_keeps_a_transparent_background(name):
    alpha = shown([name], background="transparent")[..., 3]
    assert not alpha[:, :8].any() and not alpha[:, -8:].any() and (alpha[44:52, 60:68] == 255).all()


@pytest.mark.parametrize("name", NAMES)
def test_each_parameter_changes_something_and_its_limits_are_safe(name):
    objects = {"it": BOX, "behind": BEHIND}
    usual = shown([name], objects=objects)
    for word, param in builtin(name).params.items():
        changed = {"float": min(0.7, param.max or 1), "rate": 2.2, "color": "#10f080"}[param.type]
        assert np.abs(shown([{name: {word: changed}}], objects=objects) - usual).max() > 3, word
        for limit in {param.min, param.max} - {None}:
            assert shown([{name: {word: limit}}])[..., :3].mean() > 40, word  # what is not a number comes out black


@pytest.mark.parametrize(
    "entry",
    [{"blur": {"radius": 0}}, {"pixelate": {"size": 0}}, {"grade": {"contrast": 1}}, {"grain": {"strength": 0}}],
)
def test_at_rest_it_changes_nothing(entry):
    assert np.abs(shown([entry]) - shown([])).max() <= 1


@pytest.mark.parametrize("keys", [{}, {"background": "transparent", "bloom": 2}, {"motion_blur": 1, "shadows": True}])
def test_a_hook_that_returns_the_picture_changes_no_pixel_by_more_than_one_code(own, keys):
    assert np.abs(shown([own("return color_at(uv);")] * 2, **keys) - shown([], **keys)).max() <= 1


def test_uv_starts_at_the_bottom_left_and_colours_are_linear(own):
    pixels = shown([own("return vec4(step(0.5, uv), 0.2159, 1);")])
    assert [pixels[-1, 0].tolist(), pixels[-1, -1].tolist()] == [[0, 0, 128, 255], [255, 0, 128, 255]]


def test_the_picture_is_premultiplied_and_clamped_at_its_edges(own):
    veil = SQUARE | {"mesh": "plane", "rotation": [90, 0, 0], "scale": 9}
    veil["material"] = veil["material"] | {"opacity": 0.5}
    scene = flat({"it": veil}, size=16, background="transparent")
    pixels = picture(scene, post=[own("return vec4(color_at(uv + 3.0).rgb, 1);")])
    assert np.abs(pixels - [188, 92, 0, 255]).max() <= 2


def test_effects_run_in_order_and_before_the_captions(own):
    red, swap = own("return vec4(1, 0, 0, 1);", "red"), own("return color_at(uv).bgra;", "swap")
    pixels = shown([red, swap], captions=[{"text": "I", "size": 0.3, "color": "lime"}])
    assert pixels[0, 0].tolist() == [0, 0, 255, 255] and (pixels[..., 1] == 255).any()


@pytest.mark.parametrize("material", [{}, {"opacity": 0.5}, "glass"])
def test_depth_is_the_distance_along_the_view(own, material):
    hook = own("float d = depth_at(uv); return vec4(abs(d - 9.5) < 0.01, d > 1e20, 0, 1);")
    pixels = picture(flat({"it": {"mesh": "box", "material": material}}, size=32), post=[hook])
    assert [pixels[16, 16, :2].tolist(), pixels[1, 1, :2].tolist()] == [[255, 0], [0, 255]]


def test_lengths_are_shares_of_the_pictures_height():
    for rows in (50, 100):
        pixels = shown([{"pixelate": {"size": 0.1}}], size=[2 * rows, rows])
        steps = np.flatnonzero(np.abs(np.diff(pixels, axis=1)).max(axis=(0, 2)) > 1)
        assert set(np.diff(steps)) == {rows // 10}


def test_depth_is_drawn_only_for_an_effect_that_reads_it():
    def draws_depth(name):
        return any(Depth in one.writes for one in Renderer(scene_of(PLAIN, post=[name])).pipeline.passes)

    assert draws_depth("outline") and not draws_depth("vignette")


def test_a_frame_is_the_same_alone_in_order_and_from_another_process(tmp_path):
    scene = scene_of(PLAIN, post=NAMES, motion_blur=0.5, quality="draft", background="transparent", size="64x48")
    in_order = np.array(list(vfxrender.frames(scene)))
    assert (Renderer(scene).frame(7) == in_order[7]).all()
    vfxrender.render(scene, tmp_path / "{frame}.png", jobs=2)
    assert (np.array([Image.open(path) for path in sorted(tmp_path.glob("*.png"))]) == in_order).all()


def test_an_effect_in_the_wrong_list_is_told_where_it_belongs():
    with pytest.raises(InputError, match=r"twist.* object.*effects"):
        scene_of(post=["twist"])
    with pytest.raises(InputError, match=r"vignette.* picture.*post"):
        scene_of(objects={"it": {"mesh": "box", "effects": ["vignette"]}})


def test_a_compile_error_names_the_effects_own_line(own):
    with pytest.raises(InputError, match=r"own\.glsl:6.*colour_at"):
        shown([own("vec4 color = vec4(0);\nreturn colour_at(uv);")])


@pytest.mark.parametrize("number", range(3))
def test_the_manuals_shaders_run(number, tmp_path):
    source = re.findall(r"```glsl\n(.*?)```", PAGE, re.DOTALL)[number]
    (path := tmp_path / "own.glsl").write_text(source)
    keys = {"background": {"shader": str(path)}} if "mainImage" in source else {"post": [str(path)]}
    assert np.abs(picture(PLAIN | keys) - picture(PLAIN)).max() > 20
