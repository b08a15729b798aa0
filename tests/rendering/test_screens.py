"""Cards, device frames and the rounded box, and videos that play on them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image, ImageDraw, ImageFont
from recordings import H264, number_in, numbered, write_video
from support import flat, picture, scene_of, silhouette

from vfxrender.errors import InputError
from vfxrender.gpu.renderer import Renderer

QUARTERS = np.array([[(230, 40, 30), (20, 200, 90)], [(40, 60, 240), (250, 250, 250)]], np.uint8)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return str(write_video(tmp_path_factory.mktemp("screens") / "clip.mp4", numbered(60, (64, 64)), *H264, "-g", "12"))


def shot(folder, size):
    Image.fromarray(QUARTERS).resize(size, Image.NEAREST).save(folder / "shot.png")
    return str(folder / "shot.png")


def mesh_of(mesh):
    return scene_of(objects={"it": {"mesh": mesh}}).objects["it"].mesh


def filling(item, **keys):
    """A scene whose picture is filled by a square card."""
    return flat({"it": item}, height=1, size=64, **keys)


@pytest.mark.parametrize("size", [(160, 100), (46, 100)])
@pytest.mark.parametrize("frame", [None, "browser", "phone", "laptop"])
def test_the_image_stays_one_high_and_centred_in_its_own_colours(tmp_path, frame, size):
    mesh = {"image": shot(tmp_path, size), "radius": 0.05, "depth": 0.04} | ({"frame": frame} if frame else {})
    pixels = picture(flat({"it": {"mesh": mesh}}, shadows=True))[..., :3]
    left, right = 100 - size[0] // 2, 99 + size[0] // 2
    for rows, columns in (([50, 149], [left + 8, right - 8]), ([60, 139], [left, right])):
        assert_allclose(pixels[np.ix_(rows, columns)], QUARTERS, atol=1)
    assert pixels[149, right].tolist() != QUARTERS[1, 1].tolist()  # the corner is round
    assert pixels[49, 100].any() == bool(frame)


def test_a_card_has_its_depth_and_a_box_its_size_and_radius(tmp_path):
    assert_allclose(mesh_of({"image": shot(tmp_path, (60, 40)), "depth": 0.2}).box.high, [0.75, 0.5, 0.1])
    box = mesh_of({"box": [2, 1, 0.6], "radius": 0.2})
    assert_allclose([box.box.low, box.box.high], [[-1, -0.5, -0.3], [1, 0.5, 0.3]], atol=1e-6)
    outside = box.positions - np.clip(box.positions, [-0.8, -0.3, -0.1], [0.8, 0.3, 0.1])
    assert_allclose(outside, 0.2 * box.normals, atol=1e-6)


@pytest.mark.parametrize("fit", [{}, {"fit": 1}])
def test_a_quarter_turn_of_its_lid_shuts_the_laptop(tmp_path, fit):
    laptop = {"mesh": {"image": shot(tmp_path, (160, 90)), "frame": "laptop", "depth": 0.06}, **fit}
    laptop["material"] = {"color": "white", "unlit": True}
    upright, shut = (
        silhouette(picture(flat({"it": laptop | more}, position=(-10, 0, 0), height=3, size=450)), 3)
        for more in ({}, {"parts": {"lid": {"rotation": [90, 0, 0]}}})
    )
    assert_allclose(shut[:3], upright[:3], atol=0.011)
    assert (shut[3] - shut[2]) / (upright[3] - upright[2]) == pytest.approx(0.1 / 1.14, abs=0.015)


@pytest.mark.parametrize("where", ["mesh", "texture", "back_texture"])
def test_a_bare_video_plays_wherever_an_image_may_stand(clip, where):
    item = {"mesh": clip}
    if where != "mesh":
        item = {"mesh": "plane", "fit": 1, "material": {where: clip, "unlit": True}}
        item["rotation"] = [90, 180 * (where == "back_texture"), 0]
    frames = Renderer(scene_of(filling(item), duration=3)).frames([7, 8, 2, 29])
    assert [number_in(frame) for frame in frames] == [21, 24, 6, 59]


def test_motion_blur_does_not_mix_two_frames_of_a_video(clip):
    mesh = {"video": clip, "start": 0.2, "speed": 2, "trim": [1, 1.5], "loop": True}
    frames = Renderer(scene_of(filling({"mesh": mesh}), motion_blur=1)).frames([4, 5, 0])
    assert [number_in(frame) for frame in frames] == [42, 33, 30]


@pytest.mark.parametrize("effect", ["fold", "wave", "explode"])
def test_a_playing_video_is_deformed_as_its_frame_would_be(tmp_path, effect):
    frames = numbered(10, (64, 48))
    write_video(tmp_path / "a.apng", frames, "-pix_fmt", "rgb24", rate=10)
    Image.fromarray(frames[5]).save(tmp_path / "a.png")
    playing, still = (
        list(Renderer(scene_of(objects={"it": {"mesh": mesh, "effects": [effect]}})).frames([3, 5]))
        for mesh in ({"video": str(tmp_path / "a.apng")}, str(tmp_path / "a.png"))
    )
    other, same = (np.abs(one.astype(int) - two).mean() for one, two in zip(playing, still, strict=True))
    assert same < 0.1 * other


def test_what_is_transparent_in_a_video_shows_what_is_behind(tmp_path):
    frames = np.full((2, 48, 48, 4), (255, 0, 0, 255), np.uint8)
    frames[0, :, :24, 3] = frames[1, :, 24:, 3] = 0
    path = write_video(tmp_path / "a.mov", frames, "-c:v", "png", rate=10)
    first, second = Renderer(scene_of(filling({"mesh": str(path)}, background="blue"))).frames([0, 1])
    assert first[32, [8, 56], :3].tolist() == second[32, [56, 8], :3].tolist() == [[0, 0, 255], [255, 0, 0]]


@pytest.mark.parametrize(("size", "error"), [(240, 0.5), (160, 9)])
def test_small_text_stays_as_sharp_as_a_good_resize_leaves_it(tmp_path, size, error):
    page = Image.new("RGBA", (240, 240), "white")
    ImageDraw.Draw(page).text((4, 4), "The quick brown fox, 0123456789\n" * 12, "black", ImageFont.load_default(13))
    path = write_video(tmp_path / "a.mov", np.asarray(page)[None], "-c:v", "png")
    drawn = picture(flat({"it": {"mesh": str(path)}}, height=1, size=size))[..., 1]
    light = Image.fromarray((np.asarray(page, "f4")[..., 1] / 255) ** 2.2).resize((size, size), Image.LANCZOS)
    wanted = 255 * np.clip(light, 0, 1) ** (1 / 2.2)
    assert np.abs(drawn - wanted).mean() < error
    assert drawn.std() > 0.85 * wanted.std()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"trim": [1, 5]}, "the trim from 1 s to 5 s is outside .*, which lasts 2 s"),
        ({"trim": [1, 1]}, "nothing is left"),
        ({"frame": "tablet"}, "browser, phone.* laptop"),
    ],
)
def test_bad_keys_are_named(clip, keys, message):
    with pytest.raises(InputError, match=message):
        mesh_of({"video": clip, **keys})


def test_each_way_of_playing_a_file_counts_toward_the_limit(clip):
    def wall(starts):
        return {f"card{n}": {"mesh": {"video": clip, "start": start}} for n, start in enumerate(starts)}

    assert len(scene_of(objects=wall([0] * 33)).objects) == 33
    with pytest.raises(InputError, match="more than 32 videos"):
        scene_of(objects=wall(range(32)), background={"video": clip, "speed": 2})


@pytest.mark.parametrize("size", [(256, 256), (251, 251), (512, 90)])
def test_a_video_that_is_small_in_the_picture_shows_each_frames_average(tmp_path, size):
    frames = np.full((2, size[1], size[0], 4), 255, np.uint8)
    frames[0, ..., :3], frames[1, ::2, :, :3], frames[1, 1::2, :, :3] = 30, (200, 100, 0), (160, 60, 40)
    path = write_video(tmp_path / "a.mov", frames, "-c:v", "png", "-pix_fmt", "rgb24", rate=10)
    first, second = Renderer(scene_of(flat({"it": {"mesh": str(path)}}, height=1, size=12))).frames([0, 1])
    assert_allclose(first[2:-2, 2:-2, :3], 30, atol=1)
    assert np.abs(second[2:-2, 2:-2, :3] - np.array([180, 80, 20])).max() <= 2
