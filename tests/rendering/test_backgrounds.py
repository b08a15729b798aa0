"""Backgrounds that are pictures: images, videos, Shadertoy shaders and the panorama."""

import numpy as np
import pytest
from PIL import Image
from recordings import H264, number_in, numbered, write_video
from support import picture, scene_of

import vfxrender
from vfxrender.errors import InputError
from vfxrender.gpu.renderer import Renderer

MIRROR = {"it": {"mesh": "sphere", "material": "chrome"}}


def toy(tmp_path, source, frame=0, **keys):
    (path := tmp_path / "toy.glsl").write_text(source)
    return picture(frame=frame, background={"shader": str(path)}, **{"size": "32x16"} | keys)


def test_an_image_keeps_its_colours_and_is_cropped_to_cover_the_picture(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (24, 40, 3), np.uint8)
    Image.fromarray(pixels).save(path := tmp_path / "a.png")
    for size, expected in (("40x24", pixels), ("20x24", pixels[:, 10:30]), ("40x10", pixels[7:17])):
        assert (picture(background={"image": str(path)}, size=size, exposure=2)[..., :3] == expected).all()
    assert path in scene_of(background={"image": str(path)}).inputs


def test_a_video_shows_the_frame_for_the_time_alone_or_in_order(tmp_path):
    path = str(write_video(tmp_path / "a.mp4", numbered(30), *H264))
    scene = scene_of(background={"video": path, "start": 0.2, "speed": 2}, size="64x32", motion_blur=1)
    assert [number_in(frame) for frame in vfxrender.frames(scene)] == [0, 0, 0, 6, 12, 18, 24, 29, 29, 29]
    assert number_in(Renderer(scene).frame(5)) == 18


def test_a_shader_gets_shadertoys_inputs_and_its_output_is_srgb(tmp_path):
    source = """void mainImage(out vec4 fragColor, in vec2 fragCoord) {
        bool given = iFrame == 4 && abs(iTimeDelta - 0.1) < 1e-6 && iMouse == vec4(0) && iResolution == vec3(32, 16, 1);
        fragColor = vec4(floor(fragCoord) / 255.0, given ? iTime : 0.0, 0);
    }"""
    pixels = toy(tmp_path, source, 4)
    assert [pixels[-1, 0].tolist(), pixels[0, -1].tolist()] == [[0, 0, 102, 255], [31, 15, 102, 255]]


@pytest.mark.parametrize(
    "source",
    [
        "void mainImage(out vec4 o, vec2 p) { float i; for (int n; n < 4; n++) i += .1; o.g += i; }",
        "float filter(float sample) { return sample; }\nvoid mainImage(out vec4 o, vec2 p) { o.g = filter(.4); }",
        "float noise2(vec2 p) { return .4; }\n#define PI 3.\nvoid mainImage(out vec4 o, vec2 p) { o.g = noise2(p); }",
        "#define mainImage(o, p) \\\n  o = vec4(0, .4, 0, 0)",
        "precision highp float;\n// no iChannel0 here\nvoid mainImage(out vec4 o, vec2 p) { o.g = .4; }",
        "struct S { float a, b; };\nvoid mainImage(out vec4 o, vec2 p) { S s; float a[2]; o.g = s.a + a[1] + .4; }",
        "struct S { float a; } s;\nfloat a[2];\nvoid mainImage(out vec4 o, vec2 p) { o.g = s.a + a[1] + .4; }",
    ],
    ids=["zeroed", "reserved words", "taken names", "macro", "comment", "struct and array", "globals"],
)
def test_a_shader_means_what_it_means_under_webgl(tmp_path, source):
    assert (toy(tmp_path, source) == [0, 102, 0, 255]).all()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("void mainImage(out vec4 o, vec2 p) {\n  o = texture(iChannel1, p);\n}", r"toy\.glsl:2:15.*iChannel1"),
        ("#define T(n) iChannel##n\nvoid mainImage(out vec4 o, vec2 p) { o = texture(T(2), p); }", ":2:.*iChannel2"),
        ("\nuniform float a, b;\nvoid mainImage(out vec4 o, vec2 p) { o.g = b; }", ":2:1.*make b a constant"),
        ("void main() {}", "needs the function .*mainImage"),
    ],
)
def test_a_shader_that_cannot_run_is_refused_without_opengl(tmp_path, source, message):
    (path := tmp_path / "toy.glsl").write_text(source)
    with pytest.raises(InputError, match=message):
        scene_of(background={"shader": str(path)})


def test_a_compile_error_names_the_shaders_own_line(tmp_path):
    with pytest.raises(InputError, match=r"toy\.glsl:3.*nowhere"):
        toy(tmp_path, "// A comment.\nvoid mainImage(out vec4 o, vec2 p) {\n  o = nowhere;\n}")


@pytest.mark.parametrize(
    ("background", "message"),
    [("environment", "add environment: FILE"), ("a.jpg", "write {image: FILE}"), ({"vidoe": "a.mp4"}, 'mean "video"')],
)
def test_a_background_that_is_nearly_right_gets_advice(background, message):
    with pytest.raises(InputError, match=message):
        scene_of(background=background)


@pytest.fixture
def room(tmp_path):
    """A panorama that is half as bright as white: red to the left of -z, and blue to its right."""
    texels = np.zeros((64, 128, 4), np.uint8)
    texels[:, :64], texels[:, 64:] = (128, 0, 0, 128), (0, 0, 128, 128)
    (path := tmp_path / "room.hdr").write_bytes(b"#?RADIANCE\n\n-Y 64 +X 128\n" + texels.tobytes())

    def shown(keys=None, **environment):
        scene = {"camera": {"position": [0, 0, 5], "target": [0, 0, 0]}, "size": "80x60", "ground": False}
        return picture(scene | (keys or {}), background="environment", environment={"file": str(path)} | environment)

    return shown


def test_the_panorama_shows_where_the_camera_looks(room):
    assert np.abs(room()[30, [5, 75], :3] - [[188, 0, 0], [0, 0, 188]]).max() <= 1
    assert np.abs(room(rotation=180, intensity=0.5)[30, [5, 75], :3] - [[0, 0, 137], [137, 0, 0]]).max() <= 1


@pytest.mark.parametrize("rotation", [0, 180], ids=["middle", "seam"])
def test_blur_softens_only_the_view_of_the_panorama(room, rotation):
    sharp, soft = (room({"objects": MIRROR}, blur=blur, rotation=rotation) for blur in (0, 0.6))
    assert np.abs(np.diff(soft[3], axis=0)).max() < 12 < np.abs(np.diff(sharp[3], axis=0)).max()
    assert (sharp[25:35, 35:45] == soft[25:35, 35:45]).all()
