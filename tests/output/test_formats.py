import numpy as np
import pytest
from output.playback import CLIPS, NAVY, ORANGE, centres, played, slider
from PIL import Image

import vfxrender

WITH_ALPHA = [name for name in CLIPS if name != "mp4"]


@pytest.fixture(scope="module")
def opaque(tmp_path_factory):
    folder = tmp_path_factory.mktemp("opaque")
    vfxrender.render(slider(), [folder / f"a.{name}" for name in CLIPS])
    return folder, np.array(list(vfxrender.frames(slider())), int)


@pytest.fixture(scope="module")
def transparent(tmp_path_factory):
    folder, scene = tmp_path_factory.mktemp("transparent"), slider(background="transparent", size="97x63")
    vfxrender.render(scene, [folder / name for name in ("{frame}.png", *(f"a.{name}" for name in WITH_ALPHA))])
    return folder, np.array(list(vfxrender.frames(scene)), int)


@pytest.mark.parametrize("name", CLIPS)
def test_a_clip_has_the_frames_times_colours_and_orientation_of_the_scene(opaque, name):
    folder, exact = opaque
    frames, seconds, _ = played(folder / f"a.{name}")
    assert frames.shape == (10, 64, 96, 4)
    assert seconds == pytest.approx([0.1] * 10, abs=0.002)
    assert centres(frames) == pytest.approx(centres(exact), abs=0.6)
    assert centres(frames)[0] == pytest.approx((15.5, 17.1), abs=1)
    noise = 0 if name in ("gif", "apng") else 3
    assert np.abs(frames[:, 56, 48, :3] - NAVY).max() <= noise
    assert np.abs(frames[0, 17, 16, :3] - ORANGE).max() <= noise


def test_apng_is_lossless(opaque, transparent):
    for folder, exact in (opaque, transparent):
        assert np.array_equal(played(folder / "a.apng").frames, exact)


def test_a_sequence_has_the_exact_frames(transparent):
    folder, exact = transparent
    assert np.array_equal([played(folder / f"{number:04d}.png").frames[0] for number in range(10)], exact)


@pytest.mark.parametrize("name", ["gif", "webp", "apng"])
def test_animated_pictures_loop_for_ever(opaque, name):
    with Image.open(opaque[0] / f"a.{name}") as file:
        assert file.info["loop"] == 0


@pytest.mark.parametrize("beside", [[], ["b.apng"]], ids=["converted by a shader", "converted by ffmpeg"])
def test_mp4_is_bt709_and_starts_fast(tmp_path, beside):
    vfxrender.render(slider(background="red", size="102x54", objects={}), [tmp_path / n for n in ("a.mp4", *beside)])
    frames, _, facts = played(tmp_path / "a.mp4", "yuv444p")
    assert frames.shape[:3] == (10, 54, 102)
    assert np.abs(frames.reshape(10, 3, -1).mean(axis=(0, 2)) - (63, 102, 240)).max() < 0.6
    assert "h264 (High)" in facts and "yuv420p(tv, bt709/bt709/iec61966-2-1, progressive)" in facts
    data = (tmp_path / "a.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_mov_is_prores_4444(opaque):
    assert "prores (4444)" in played(opaque[0] / "a.mov").facts


@pytest.mark.parametrize("name", WITH_ALPHA)
def test_alpha_is_straight_with_no_fringe_or_smear(transparent, name):
    folder, exact = transparent
    frames = played(folder / f"a.{name}").frames
    assert frames.shape == exact.shape
    if name == "gif":
        assert np.array_equal(frames[..., 3], np.where(exact[..., 3] > 127, 255, 0))
    else:
        assert np.abs(frames[..., 3] - exact[..., 3]).max() <= (16 if name == "webm" else 1)
    assert ((exact[..., 3] > 30) & (exact[..., 3] < 225)).any()
    assert np.abs(frames[frames[..., 3] > 30][:, :3] - ORANGE).max() <= 6


def test_each_output_has_its_own_size_rate_and_quality(tmp_path):
    scene = {"size": "96x64", "duration": 1, "fps": 10, "objects": {"a": {"mesh": "box", "effects": ["squash"]}}}
    outputs = [{"path": str(tmp_path / "fine.mp4"), "crf": 5}, {"path": str(tmp_path / "coarse.MP4"), "crf": 40}]
    outputs += [{"path": str(tmp_path / "small.apng"), "size": "33x21", "fps": 4}]
    totals = set()
    fine, coarse, small = vfxrender.render(scene | {"output": outputs}, progress=lambda _, n: totals.add(n)).outputs
    assert fine.bytes > 2 * coarse.bytes == 2 * (tmp_path / "coarse.MP4").stat().st_size
    assert small[2:] == (4, 33, 21) and played(small.path).frames.shape == (4, 21, 33, 4)
    assert totals == {10 + 4}, "the two MP4s share their frames"


@pytest.mark.parametrize("name", CLIPS)
def test_a_clip_may_be_one_frame_of_few_pixels(tmp_path, name):
    vfxrender.render(slider(size="2x2", duration=0.1, objects={}), tmp_path / f"a.{name}")
    frames = played(tmp_path / f"a.{name}").frames
    assert frames.shape == (1, 2, 2, 4) and np.abs(frames[..., :3] - NAVY).max() <= 3


def test_odd_names_are_only_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["-a.mp4", "12:30.mp4", "50%d.gif", "100%d.webm", "it's 草/动画.mp4", "x" * 250 + ".gif"]
    vfxrender.render(slider(), names)
    assert [len(played(tmp_path / name).frames) for name in names] == [10] * len(names)
