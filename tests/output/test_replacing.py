"""What a render may replace or remove, and the mark by which it knows its own files."""

import os
from pathlib import Path

import numpy as np
import pytest
from output.playback import CLIPS, listing, played, saved, slider
from PIL import Image
from recordings import H264, ffmpeg, numbered, tone, write_sound, write_video

import vfxrender
from vfxrender.document.document import Document
from vfxrender.document.overrides import parse_override
from vfxrender.document.showcase import open_scene_or_mesh
from vfxrender.encode.marks import is_marked
from vfxrender.job.variants import variants_with_targets


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_every_format_says_who_wrote_it_and_a_copy_by_another_tool_does_not():
    write_sound("tone.wav", tone(1))
    videos, pictures = [f"a.{kind}" for kind in CLIPS[:3]], [f"a.{kind}" for kind in (*CLIPS[3:], "png")]
    vfxrender.render(slider(duration=0.3), [*videos, *pictures])
    heard = [{"path": "b.mp4", "max_bytes": "1MB"}, "b.webm", "b.mov"]
    vfxrender.render(slider(duration=0.3, audio="tone.wav", output=heard))
    assert all(is_marked(Path(name)) for name in (*videos, *pictures, "b.mp4", "b.webm", "b.mov"))
    for name in videos:
        assert "Made with vfxrender" in played(Path(name)).facts
        ffmpeg("-i", name, "-c", "copy", f"cut-{name}")
        assert not is_marked(Path(f"cut-{name}"))
    for name, key in zip(pictures, ("comment", "xmp", "Software", "Software"), strict=True):
        with Image.open(name) as image:
            assert "vfxrender" in str(image.info[key])
            Image.fromarray(np.asarray(image)).save(f"own-{name}")
        assert not is_marked(Path(f"own-{name}"))


@pytest.mark.parametrize(
    ("source", "sets", "output"),
    [("clip.mov", [], "clip.mp4"), ("clip.mp4", [], "clip-clip.mp4"), ("clip.yaml", ["output.crf=20"], "clip.mp4")],
)
def test_an_output_that_nobody_named_spares_someones_file(source, sets, output):
    saved(Path("clip.yaml"), slider())
    for name in {source, output} - {"clip.yaml"}:
        write_video(name, numbered(2), *H264)
    with pytest.raises(vfxrender.InputError, match=f'"{output}" exists and lacks.*-o'):
        variants_with_targets(open_scene_or_mesh(Path(source)), list(map(parse_override, sets)))


def test_a_named_output_replaces_any_file_and_the_default_then_replaces_that():
    scene = saved(Path("a.yaml"), slider(duration=0.2))
    Path("a.mp4").write_text("mine")
    with pytest.raises(vfxrender.InputError):
        vfxrender.render(scene)
    assert Path("a.mp4").read_text() == "mine"
    vfxrender.render(saved(Path("b.yaml"), slider(duration=0.1, output="a.mp4")))
    vfxrender.render(scene)
    assert len(played(Path("a.mp4")).frames) == 2


def test_one_variant_spares_the_input_of_one_that_is_left_out():
    Image.new("RGB", (4, 4)).save("a-dark.png")
    variants = {"dark": {}, "light": {"background": {"image": "a-dark.png"}}}
    with pytest.raises(vfxrender.InputError, match="would replace the input"):
        variants_with_targets(Document.open(slider(output="a.png", variants=variants)), [], "dark")


def test_a_whole_sequence_removes_its_own_frames_beyond_its_end(folder):
    assert vfxrender.render(slider(duration=0.7), "f{frame}.png").notes == []
    vfxrender.render(slider(), "f1280.png")
    Image.new("RGB", (4, 4)).save("f0004.png")
    os.remove("f0003.png")
    (note,) = vfxrender.render(slider(duration=0.2, background={"image": "f0006.png"}), "f{frame}.png").notes
    assert "f0004.png and 2 more" in note
    assert listing(folder) == ["f0000.png", "f0001.png", "f0004.png", "f0006.png", "f1280.png"]


def test_a_part_of_a_sequence_or_a_failed_one_removes_nothing(folder):
    from vfxrender.job.run import run
    from vfxrender.job.targets import targets_of

    scene = vfxrender.load(slider(duration=0.4, output="f{frame}.png"))
    vfxrender.render(scene)
    assert run(scene, targets_of(scene, frames=(0, 1))).notes == []
    with pytest.raises(vfxrender.WorkError):
        vfxrender.render(slider(duration=0.2, output=["f{frame}.png", {"path": "a.png", "max_bytes": 10}]))
    assert len(listing(folder)) == 4


@pytest.mark.parametrize("name", ["in.mp4", "in.wav"])
def test_a_video_or_sound_that_changes_during_the_render_fails_it(name):
    def write(level):
        write_video("in.mp4", numbered(30)[::level], *H264) if name == "in.mp4" else write_sound(name, level * tone(1))

    write(1)
    keys = {"background": {"video": name}} if name == "in.mp4" else {"audio": name}
    Path("a.mp4").write_text("old")
    with pytest.raises(vfxrender.WorkError, match=f'"{name}" changed during the render'):
        clip = {"size": "32x32", "fps": 10, "shots": [{"duration": 0.2}, {"duration": 0.2} | keys]}
        vfxrender.render(clip, "a.mp4", jobs=1, progress=lambda done, _: done == 1 and write(-1))
    assert Path("a.mp4").read_text() == "old"
