import numpy as np
import pytest
import typer
from output.playback import CLIPS, clip_of, played, slider
from PIL import Image

import vfxrender
from vfxrender.cli.compare import compare
from vfxrender.encode.apng import write_apng

SCENE = {"size": "240x136", "duration": 0.5, "fps": 30, "objects": {"a": {"mesh": "torus", "effects": ["squash"]}}}


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    vfxrender.render(SCENE, [folder / f"a.{name}" for name in (*CLIPS, "png")])
    return folder


@pytest.fixture
def verdict(capsys):
    def run(*arguments, **options):
        with pytest.raises(typer.Exit) as raised:
            compare(*arguments, **options)
        return raised.value.exit_code, capsys.readouterr().err

    return run


def altered(clips, path, change):
    frames = list(played(clips / "a.apng").frames.astype(np.uint8))
    write_apng(clip_of(change(frames) or frames, 30), path)
    return path


@pytest.mark.parametrize("name", CLIPS)
def test_encoder_noise_is_no_difference(clips, verdict, name):
    status, said = verdict(clips / "a.apng", clips / f"a.{name}")
    assert status == 0 and said.startswith("same")


@pytest.mark.parametrize(("fps", "whole", "thinned"), [(60, "mp4", "gif"), (60, "webm", "gif"), (120, "mov", "apng")])
def test_frames_that_a_format_must_leave_out_are_no_difference(verdict, tmp_path, fps, whole, thinned):
    paths = [tmp_path / f"a.{whole}", tmp_path / f"a.{thinned}"]
    scene = slider(fps=fps, duration=0.3)
    vfxrender.render(scene, paths)
    assert verdict(*paths)[0] == verdict(*paths[::-1])[0] == 0
    scene["objects"]["square"]["position"]["to"] = [0.7, 0.45, 0]
    vfxrender.render(scene, paths[1])
    assert verdict(*paths)[0] == 1


def test_another_sampling_of_edges_is_no_difference(clips, verdict, tmp_path):
    vfxrender.render(SCENE | {"quality": "high"}, tmp_path / "b.png")
    assert verdict(clips / "a.png", tmp_path / "b.png")[0] == 0
    assert verdict(clips / "a.png", tmp_path / "b.png", tolerance="0")[0] == 1
    assert verdict(clips / "a.png", clips / "a.png", tolerance="0") == (0, "same: every pixel is equal\n")


@pytest.mark.parametrize("color", [(90, 90, 90), (255, 170, 220)], ids=["darker", "as bright, in another hue"])
def test_a_small_object_in_one_frame_is_found_and_shown(clips, verdict, tmp_path, color):
    def speck(frames):
        frames[7][21:26, 31:36, :3] = color

    status, said = verdict(clips / "a.mp4", altered(clips, tmp_path / "b.apng", speck), diff=tmp_path / "new/d.png")
    assert status == 1 and "frame 7 at 0.23 s" in said
    (picture,) = played(tmp_path / "new/d.png").frames
    assert picture[23, 240 + 33, :3].tolist() == list(color)
    marked = np.argwhere(picture[:, 480:, 1] == 0)
    assert len(marked) and np.abs(marked - (23, 33)).max() < 8
    assert verdict(clips / "a.mp4", tmp_path / "b.apng", tolerance="0.9")[0] == 0


def test_a_faint_shift_of_the_whole_picture_counts(clips, verdict, tmp_path):
    darker = altered(
        clips, tmp_path / "b.apng", lambda frames: [f - np.minimum(f, np.uint8([10, 10, 10, 0])) for f in frames]
    )
    assert verdict(clips / "a.apng", darker)[0] == 1


def test_length_and_size_count(clips, verdict, tmp_path):
    status, said = verdict(clips / "a.mp4", altered(clips, tmp_path / "b.apng", lambda frames: frames[:-1]))
    assert status == 1 and "0.500 s (15 frames) and 0.467 s (14 frames)" in said
    Image.new("RGB", (8, 6)).save(tmp_path / "b.png")
    assert verdict(clips / "a.png", tmp_path / "b.png") == (1, "different: the sizes are 240x136 and 8x6\n")


def test_alpha_counts_and_the_colour_under_it_does_not(verdict, tmp_path):
    for name, color in {"a": (255, 0, 0, 0), "b": (0, 255, 0, 0), "c": (128, 128, 128, 255)}.items():
        Image.new("RGBA", (8, 8), color).save(tmp_path / f"{name}.png")
    assert [verdict(tmp_path / "a.png", tmp_path / name)[0] for name in ("b.png", "c.png")] == [0, 1]
    vfxrender.render(slider(background="transparent"), [tmp_path / "a.webm", tmp_path / "a.webp"])
    assert verdict(tmp_path / "a.webm", tmp_path / "a.webp")[0] == 0


@pytest.mark.parametrize("name", CLIPS)
def test_a_missing_or_cut_off_file_is_wrong_input(clips, tmp_path, name):
    whole, broken = clips / f"a.{name}", tmp_path / f"b.{name}"
    with pytest.raises(vfxrender.InputError, match="cannot find"):
        compare(whole, broken)
    broken.write_bytes(whole.read_bytes()[:900])
    with pytest.raises(vfxrender.InputError, match=broken.name):
        compare(whole, broken)


def test_the_diff_never_replaces_an_input(clips):
    with pytest.raises(vfxrender.InputError, match="would replace"):
        compare(clips / "a.png", clips / "a.png", diff=clips / "a.png")
