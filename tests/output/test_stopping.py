"""A command that is stopped neither waits for its helper programs nor leaves them, or its temporary files."""

import signal
import subprocess
import sys
import urllib.request

import psutil
import pytest
from output.playback import saved, slider
from output.test_failures import RENDER
from PIL import Image
from previewing import previewing
from support import alive, command_of, until


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    return tmp_path / "tmp"


def large_shot(folder, **keys):
    Image.new("RGB", (1024, 1024), "red").save(folder / "large.png")
    shot = {"objects": {"card": {"mesh": "large.png"}}} | keys
    return saved(folder / "s.yaml", {"size": "32x32", "quality": "draft", "shots": [shot]})


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_a_killed_render_leaves_no_file_of_a_shot(tmp_path, temporary):
    with subprocess.Popen([*RENDER, large_shot(tmp_path, duration=1000), "--jobs", "1", "-q"], cwd=tmp_path) as process:
        try:
            until(lambda: any(path.stat().st_size > 1e6 for path in temporary.rglob("vfxrender-*")))
        finally:
            process.kill()
    until(lambda: not list(temporary.iterdir()))


def test_a_preview_leaves_no_file_of_a_shot(tmp_path, temporary):
    with previewing(large_shot(tmp_path)) as (_, address):
        urllib.request.urlopen(f"{address}describe", b'{"variant": null, "edits": []}').close()
        assert files_in(temporary)
    assert not list(temporary.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ends a killed process's children at once")
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_resvg_ends_with_the_command(tmp_path, temporary, monkeypatch, number):
    """Python runs `sitecustomize` in resvg's process, where it stands in for a drawing that takes very long."""
    stall = "import os, sys, time\nif 'resvg_process' in str(sys.orig_argv) and os.read(0, 1): time.sleep(150)"
    (tmp_path / "sitecustomize.py").write_text(stall)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    (tmp_path / "a.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><circle r="9"/></svg>')
    scene = saved(tmp_path / "s.yaml", slider(objects={"logo": {"mesh": "a.svg"}}))

    def painters():
        return [one for one in psutil.Process(process.pid).children() if "resvg_process" in " ".join(command_of(one))]

    with subprocess.Popen([sys.executable, "-m", "vfxrender", "check", scene], stderr=subprocess.DEVNULL) as process:
        try:
            running = until(painters)
            process.send_signal(number)
            process.wait(30)
        finally:
            process.kill()
    until(lambda: not any(map(alive, running)))
    until(lambda: not list(temporary.iterdir()))


STOPPED_WITHIN = """
import functools, os, signal, sys, threading, time
from vfxrender import signals
from vfxrender.cli import main

def hit(*_):
    signal.raise_signal(signal.SIGTERM)

def finaliser():
    type("Any", (), {"__del__": hit})()

def class_body():
    type("Any", (), {"field": type("Field", (), {"__set_name__": hit})()})

def careless_library():
    try:
        hit()
    except BaseException:
        pass

def other_thread():
    # The system may hand a signal to any thread, and the main one then sleeps on.
    threading.Timer(0.3, hit).start()
    threading.Event().wait()

def taking_a_lock():
    released = []
    class Lock:
        __enter__ = staticmethod(functools.partial(os.kill, os.getpid(), signal.SIGTERM))
        __exit__ = acquire = release = locked = lambda *_: released.append(True)
    try:
        with threading.Condition(Lock()):
            pass
    finally:
        if not released:
            print("the lock is still held")

def endless_clearing_up():
    signals._MOST_REPEATS = 3
    try:
        hit()
    finally:
        threading.Event().wait()

def command():
    try:
        globals()[sys.argv[1]]()
        time.sleep(1000)
    finally:
        time.sleep(0.3)  # the signal is repeated meanwhile
        print("cleared up")

main._dispatch = command
main.main()
"""


@pytest.mark.parametrize("place", ["finaliser", "class_body", "careless_library", "other_thread", "taking_a_lock"])
def test_a_signal_stops_a_command_wherever_it_arrives(place):
    command = [sys.executable, "-c", STOPPED_WITHIN, place]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (143, "cleared up\n", "stopped by SIGTERM\n")


def test_a_command_ends_even_if_its_clearing_up_does_not():
    command = [sys.executable, "-c", STOPPED_WITHIN, "endless_clearing_up"]
    assert subprocess.run(command, capture_output=True, timeout=60).returncode == 143
