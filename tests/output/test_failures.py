import os
import resource
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from output.playback import listing, played, saved, slider
from support import alive, command_of, until

import vfxrender
from vfxrender.encode.files import PREFIX, Drafts, write_whole

RENDER = [sys.executable, "-m", "vfxrender", "render"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, with an old a.mp4 and a.gif."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    for name in ("a.gif", "a.mp4"):
        Path(name).write_text("old")
    return tmp_path / "work"


def assert_untouched(folder):
    assert listing(folder) == ["a.gif", "a.mp4"]
    assert (folder / "a.gif").read_text() == (folder / "a.mp4").read_text() == "old"


def encoder(tmp_path, monkeypatch, script):
    path = tmp_path / "ffmpeg"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(path))


@contextmanager
def long_render(folder):
    """Gives the process and its descendants, once it and a worker are both at work."""
    scene = saved(folder.parent / "s.yaml", slider(duration=20_000))
    command = [*RENDER, scene, "-o", "a.mp4", "-o", "new/b.gif", "--jobs", "2", "--quiet"]
    restored = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731 (a background job ignores it)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=restored) as process:
        try:
            until(lambda: process.poll() is not None or len(list(folder.glob(f"new/{PREFIX}*/*"))) >= 2)
            children = psutil.Process(process.pid).children(recursive=True)
            assert len(children) >= 3  # the worker, and an encoder or more for each
            yield process, children
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo 'Unknown encoder libx264' >&2; exit 3", "exit status 3: Unknown encoder libx264"),
        ("cat >/dev/null; echo 'No space left on device' >&2; exit 1", "No space left on device"),
        ("cat >/dev/null", "wrote nothing"),
        ("kill -9 $$", "signal 9"),
    ],
)
def test_a_failing_encoder_is_quoted_and_nothing_is_lost(folder, tmp_path, monkeypatch, script, message):
    encoder(tmp_path, monkeypatch, script)
    with pytest.raises(vfxrender.WorkError, match=message):
        vfxrender.render(slider(), ["a.gif", "a.mp4", "new/deep/c.png"])
    assert_untouched(folder)


def test_a_missing_encoder_names_its_variable(folder, monkeypatch):
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(folder / "nothing"))
    with pytest.raises(vfxrender.WorkError, match=r"No such file.*IMAGEIO_FFMPEG_EXE"):
        vfxrender.render(slider(), "a.mp4")
    assert_untouched(folder)


def test_a_failure_in_a_worker_is_reported(folder, tmp_path, monkeypatch):
    from imageio_ffmpeg import get_ffmpeg_exe

    script = f'case "$*" in *draft.5) echo second half >&2; exit 1;; esac; exec "{get_ffmpeg_exe()}" "$@"'
    encoder(tmp_path, monkeypatch, script)
    with pytest.raises(vfxrender.WorkError, match="second half"):
        vfxrender.render(slider(), "a.mp4", jobs=2)
    assert_untouched(folder)


@pytest.mark.parametrize("name", ["a.gif", "a.mp4", "a.png"])
def test_a_full_disk_is_named(folder, name):
    scene = vfxrender.load(slider())
    next(vfxrender.frames(scene))  # so that the driver has written its cache
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
    try:
        with pytest.raises(vfxrender.WorkError, match=f"{name}.*File (too large|size limit)"):
            vfxrender.render(scene, name)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert_untouched(folder)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.gif/b.mp4", "Not a directory"),
        ("../folder.mp4", "a folder"),
        ("../pipe.gif", "not a regular file"),
        ("x" * 300 + ".gif", "too long"),
    ],
    ids=["below a file", "a folder", "a pipe", "a long name"],
)
def test_every_destination_is_tried_before_the_first_frame(folder, name, message):
    (folder.parent / "folder.mp4").mkdir()
    os.mkfifo(folder.parent / "pipe.gif")
    with pytest.raises(vfxrender.WorkError, match=message):
        vfxrender.render(slider(), ["a.mp4", name], progress=lambda *_: pytest.fail("a frame was drawn"))
    assert_untouched(folder)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_a_signal_leaves_no_scrap_and_no_child(folder, number):
    with long_render(folder) as (process, children):
        process.send_signal(number)
        assert process.communicate(timeout=60)[1] == f"stopped by {number.name}\n"
        assert process.returncode == 128 + number
    assert not any(map(alive, children))
    assert_untouched(folder)


def test_after_sigkill_no_child_lives_and_the_next_run_clears_up(folder):
    with long_render(folder) as (process, children):
        for child in children:
            child.suspend()  # so that none can end merely because its input did
        process.kill()
    until(lambda: not any(map(alive, children)))
    assert (folder / "a.mp4").read_text() == "old" and list(folder.glob(f"{PREFIX}*"))
    vfxrender.render(slider(), ["a.mp4", "new/b.gif"])
    assert listing(folder) == ["a.gif", "a.mp4", "new", "new/b.gif"]


def test_a_worker_that_dies_fails_the_render(folder):
    with long_render(folder) as (process, children):
        next(child for child in children if "vfxrender.workers" in command_of(child)).kill()
        assert "a worker process crashed, with signal 9" in process.communicate()[1] and process.returncode == 1
    assert_untouched(folder)


def test_two_runs_to_one_path_leave_one_whole_file(folder):
    def in_the_middle(done, _):
        if done == 5:
            vfxrender.render(slider(size="32x32"), "a.mp4")

    vfxrender.render(slider(), "a.mp4", progress=in_the_middle)
    assert played(folder / "a.mp4").frames.shape == (10, 64, 96, 4)
    assert listing(folder) == ["a.gif", "a.mp4"]


def test_a_replaced_file_keeps_its_permissions_and_its_link(folder):
    os.chmod("a.gif", 0o640)
    os.symlink("a.gif", "link.gif")
    write_whole(Path("link.gif"), b"new")
    assert Path("link.gif").is_symlink() and Path("a.gif").read_text() == "new"
    assert os.stat("a.gif").st_mode & 0o777 == 0o640


def test_what_is_not_published_is_removed(folder):
    with Drafts() as drafts:
        drafts.open(Path("a.gif")).write_text("half")
    assert_untouched(folder)
