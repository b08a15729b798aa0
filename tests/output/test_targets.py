import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from output.playback import saved, slider
from PIL import Image

import vfxrender
from vfxrender.job.targets import targets_of


def planned(output, keys=None, **options):
    return targets_of(vfxrender.load(slider(output=output, **keys or {})), **options)


def test_names_are_filled_in():
    scene = replace(
        vfxrender.load(slider(output=["{name}/{name}.GIF", "f{frame}.png"])), name="{frame}", variant="dark"
    )
    clip, sequence = targets_of(scene, Path("out"), frames=(8, 9))
    assert clip.files() == [Path("out/{frame}/{frame}-dark.GIF")]
    assert sequence.files() == [Path("out/f0008-dark.png"), Path("out/f0009-dark.png")]


@pytest.mark.parametrize(
    ("keys", "at", "frame"), [({}, None, 5), ({"poster": 0.2}, None, 2), ({}, 0.68, 7), ({}, 1, 9)]
)
def test_a_still_is_the_nearest_frame(keys, at, frame):
    assert list(planned("a.png", keys, at=at)[0].frames) == [frame]


@pytest.mark.parametrize(
    ("output", "keys", "message"),
    [
        ("a.avi", {}, 'unknown extension ".avi"; choose from .mp4, .gif'),
        ("clips/", {}, "has no extension"),
        ("https://example.invalid/a.mp4", {}, "not a local file"),
        ({"path": "a.mp4", "size": "101x75"}, {}, "would be 101x75; use 100x74"),
        ("a.mp4", {"background": "transparent"}, "use one of .gif, .webp, .webm, .mov, .apng, .png"),
        ({"path": "a.gif", "fps": 0.1}, {}, "no frames"),
        ({"path": "a.gif", "fps": 1000}, {"duration": 600}, "the limit is 500,000"),
        ("a{frame}.gif", {}, "belongs in the name of a .png"),
        ({"path": "a.gif", "crf": 20}, {}, "crf is for .mp4 and .webm"),
        ({"path": "{frame}.png", "max_bytes": 9}, {}, "one clip or still"),
        (["a.gif", "b/../a.gif"], {}, "is the same file as"),
        (["{frame}.png", "0003.png"], {}, "is the same file as"),
    ],
)
def test_a_wrong_output_is_named(output, keys, message):
    with pytest.raises(vfxrender.InputError) as raised:
        planned(output, keys)
    assert message in str(raised.value)


def test_every_problem_comes_at_once_with_its_line(tmp_path):
    (tmp_path / "s.yaml").write_text("size: 9x9\noutput:\n  - a.mp4\n  - b.xyz\n")
    with pytest.raises(vfxrender.InputError) as raised:
        vfxrender.render(tmp_path / "s.yaml")
    assert [problem.where.line for problem in raised.value.problems] == [3, 4]


@pytest.mark.parametrize(
    "output", ["0002.png", "x/../0002.png", "soft.png", "hard.png", "here/0002.png", "{frame}.png"]
)
def test_an_output_never_replaces_an_input(tmp_path, monkeypatch, output):
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (4, 4), "red").save("0002.png")
    before = Path("0002.png").read_bytes()
    os.symlink("0002.png", "soft.png")
    os.link("0002.png", "hard.png")
    os.symlink(".", "here")
    with pytest.raises(vfxrender.InputError, match="would replace the input"):
        vfxrender.render(saved(tmp_path / "s.yaml", slider(objects={"card": {"mesh": "0002.png"}})), output)
    assert Path("0002.png").read_bytes() == before


def test_planning_loads_neither_opengl_nor_ffmpeg():
    code = "import sys, vfxrender.job.targets; print({'moderngl', 'imageio_ffmpeg'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
