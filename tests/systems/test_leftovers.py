"""Files that are open, mapped or abandoned are dealt with on every system, although Windows refuses more."""

import gc
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
import support
from output.playback import listing, played, saved, slider
from PIL import Image
from support import alive, until

import vfxrender
from vfxrender.encode.files import PREFIX, write_whole
from vfxrender.preview.session import Rendering
from vfxrender.preview.subject import Subject
from vfxrender.scene.clips.spill import spilled

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows protects a file that is open")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    return tmp_path / "tmp"


@on_windows
def test_an_output_that_is_open_is_found_before_the_first_frame(folder):
    Path("a.mp4").write_text("old")
    with open("a.mp4"), pytest.raises(vfxrender.WorkError, match=r"a\.mp4.*another program has it open; close it"):
        vfxrender.render(slider(), ["b.gif", "a.mp4"], progress=lambda *_: pytest.fail("a frame was drawn"))
    assert listing(folder) == ["a.mp4"]


@on_windows
def test_a_batch_draws_nothing_for_an_output_that_is_open(folder):
    saved(folder / "a.yaml", slider())
    assert support.vfxrender("batch", "a.yaml", "--out-dir", "out").returncode == 0
    with open("out/a.mp4"):
        done = support.vfxrender("batch", "a.yaml", "--out-dir", "out", "--force")
    assert done.returncode == 1 and "another program has it open" in done.stdout + done.stderr
    assert [path.name for path in folder.glob("out/*.mp4")] == ["a.mp4"]


@on_windows
def test_a_clip_is_kept_when_its_output_is_opened_during_the_render(folder):
    Path("a.mp4").write_text("old")
    players = []
    with pytest.raises(vfxrender.WorkError, match=r"another program has it open.*kept as .*a-new\.mp4"):
        vfxrender.render(slider(), "a.mp4", progress=lambda *_: players.append(os.open("a.mp4", os.O_RDONLY)))
    for player in players:
        os.close(player)
    assert Path("a.mp4").read_text() == "old" and len(played(folder / "a-new.mp4").frames) == 10


def test_a_clip_whose_place_is_taken_gets_a_free_name_and_the_others_their_own(folder):
    Path("a-new.gif").write_text("mine")
    with pytest.raises(vfxrender.WorkError, match=r'cannot write "a\.gif".*kept as .*a-new2\.gif'):
        vfxrender.render(slider(), ["a.gif", "b.png"], progress=lambda *_: Path("a.gif").mkdir(exist_ok=True))
    assert listing(folder) == ["a-new.gif", "a-new2.gif", "a.gif", "b.png"]
    assert Path("a-new.gif").read_text() == "mine" and len(played(folder / "a-new2.gif").frames) == 10


def test_an_unfinished_folder_goes_once_its_run_is_dead(folder):
    code = "from vfxrender.encode.files import *; d = Drafts(); d.open(Path('a')).write_text('a'); print(); input()"
    with subprocess.Popen([sys.executable, "-uc", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        write_whole(Path("b"), b"b")
        assert [path.read_text() for path in folder.glob(f"{PREFIX}*/*.draft")] == ["a"]
        other.kill()
    until(lambda: write_whole(Path("b"), b"b") or listing(folder) == ["b"])


def test_a_cancelled_render_of_the_preview_leaves_nothing(folder):
    scene = saved(folder / "a.yaml", slider(duration=20_000, output=["a.mp4", "new/b.gif"]))
    before = set(psutil.Process().children(recursive=True))
    rendering = Rendering(Subject(scene, (), "auto"))
    until(lambda: rendering.done or not rendering.is_running)
    children = set(psutil.Process().children(recursive=True)) - before
    rendering.cancel()
    until(lambda: not rendering.is_running and not any(map(alive, children)))
    assert rendering.status == "cancelled" and listing(folder) == ["a.yaml"]


def test_the_file_of_a_shot_lasts_as_long_as_an_array_that_is_mapped_from_it():
    spill = spilled(np.arange(1 << 20))
    path, array = spill.file.path, spill.mapped()
    del spill
    gc.collect()
    assert path.exists() and array[-1] == (1 << 20) - 1
    del array
    assert not path.exists()


@on_windows
@pytest.mark.parametrize("command", [("check",), ("render", "--quiet", "--jobs", "2", "-o", "a.gif")])
def test_a_large_shot_leaves_no_traceback_and_no_file(folder, temporary, command):
    Image.new("RGB", (1024, 1024), "red").save("large.png")
    shot = {"duration": 0.2, "objects": {"card": {"mesh": "large.png"}}}
    done = support.vfxrender(*command, saved(folder / "s.yaml", {"size": "32x32", "shots": [shot]}))
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    until(lambda: not listing(temporary))
    assert not list(folder.glob(f"{PREFIX}*"))
