import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from output.playback import listing, played, saved, slider
from PIL import Image
from support import vfxrender as command

import vfxrender
from vfxrender.cli.render import render

PROGRAM = [sys.executable, "-m", "vfxrender"]


@pytest.fixture
def scene(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return saved(Path("s.yaml"), slider())


def test_flags_shape_the_outputs_and_json_lists_them(scene):
    flags = ["--size", "48x32", "--fps", 5, "--duration", 2, "--quality", "draft", "--set", "background=#00ff00"]
    done = command(
        "render", scene, "-o", "out/a.mp4", "-o", "b.png", "--at", "100%", "--frames", "2:5", *flags, "--json"
    )
    report = json.loads(done.stdout)
    assert done.returncode == 0 and set(report) == {"outputs", "renderer", "triangles", "frames_drawn", "seconds"}
    assert report["outputs"] == [
        {"path": path, "bytes": os.path.getsize(path), "frames": frames, "width": 48, "height": 32}
        for path, frames in (("out/a.mp4", 4), ("b.png", 1))
    ]
    assert report["triangles"] == 12 and f"drawing on {report['renderer']}\n" in done.stderr
    assert "\x1b" not in done.stderr and "\r" not in done.stderr
    assert played(Path("out/a.mp4")).seconds == pytest.approx([0.2] * 4)
    (still,) = played(Path("b.png")).frames
    assert still[9, 40].tolist() == [255, 136, 0, 255] and still[9, 8].tolist() == [0, 255, 0, 255]


def test_the_default_output_has_the_scenes_name_and_quiet_is_silent(scene, capfd):
    render(scene, quiet=True)
    assert listing(Path()) == ["s.mp4", "s.yaml"] and tuple(capfd.readouterr()) == ("", "")


def test_frames_keep_their_numbers_and_pixels(scene):
    render(scene, ["{frame}.png"], frames="3:4", jobs="1")
    assert listing(Path()) == ["0003.png", "0004.png", "s.yaml"]
    assert np.array_equal(played(Path("0004.png")).frames[0], list(vfxrender.frames(scene))[4])


def test_all_variants_render_unless_one_is_picked(scene):
    saved(
        scene, slider(output="{name}.png", variants={"light": {"background": "white"}, "dark": {"background": "black"}})
    )
    render(scene, ["one/a.png"], variant="dark")
    render(scene)
    assert [str(file.path) for file in vfxrender.render(scene).outputs] == ["s-dark.png", "s-light.png"]
    assert listing(Path()) == ["one", "one/a-dark.png", "s-dark.png", "s-light.png", "s.yaml"]
    assert [played(Path(f"s-{name}.png")).frames[0, -1, 0, 0] for name in ("light", "dark")] == [255, 0]


def test_a_mistake_in_one_variant_stops_them_all(scene):
    saved(scene, slider(variants={"good": {}, "odd": {"size": "9x9"}}))
    with pytest.raises(vfxrender.InputError, match="even sides"):
        render(scene, jobs="1")
    assert listing(Path()) == ["s.yaml"]


@pytest.mark.parametrize(
    ("flag", "value", "message"),
    [
        ("at", "5", "--at: the time 5 is outside the clip"),
        ("frames", "4:2", "FIRST:LAST"),
        ("frames", "0:10", "has the frames 0:9"),
        ("max_bytes", "lots", "a file size such as"),
        ("size", "big", "--size: size must be"),
        ("variant", "dark", "no variant"),
        ("device", "fast", "auto, gpu, cpu or an index"),
        ("jobs", "0", "a whole number from 1"),
    ],
)
def test_a_wrong_flag_is_wrong_input_in_json_too(scene, capsys, flag, value, message):
    with pytest.raises(vfxrender.InputError, match=message):
        render(scene, as_json=True, **{"jobs": "1", flag: value})
    (error,) = json.loads(capsys.readouterr().out)["errors"]
    assert set(error) == {"file", "line", "column", "message"} and listing(Path()) == ["s.yaml"]


def test_a_flag_that_does_nothing_is_warned_of(scene, capsys):
    render(scene, ["a.gif"], at="0.5", jobs="1", quiet=True)
    assert "warning: --at picks the time of a still" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["s.yaml", "--set", "sise=4k"], 2, 'did you mean "size"?\n'),
        (["s.yaml", "--no-such-flag"], 2, "--no-such-flag"),
        (["s.yaml", "-o", "s.yaml/a.png"], 1, 'cannot write "s.yaml/a.png": Not a directory\n'),
    ],
)
def test_a_failure_has_its_status_and_no_traceback(scene, arguments, status, said):
    done = command("render", *arguments)
    assert (done.returncode, done.stdout) == (status, "") and said in done.stderr and "Traceback" not in done.stderr


def test_a_closed_pipe_is_no_traceback():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*PROGRAM, "schema"], stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_terminal_gets_a_bar_in_which_a_name_stays_text(scene):
    ours, theirs = pty.openpty()
    arguments = [*PROGRAM, "render", scene.rename("[red]x.yaml"), "-o", "a.gif"]
    shown = b""
    with subprocess.Popen(arguments, stderr=theirs, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(theirs)
        with suppress(OSError):  # how a terminal says that its program has gone
            while data := os.read(ours, 4096):
                shown += data
    os.close(ours)
    assert process.returncode == 0 and b"[red]x" in shown and "━".encode() in shown and b"10/10" in shown


def test_watching_follows_every_input_and_survives_mistakes(scene):
    card = slider(objects={"card": {"mesh": "art/card.png", "material": {"unlit": True}}})
    saved(scene, card)

    def next_round():
        said = ""
        while not (line := process.stderr.readline()).startswith("watching"):
            assert line, said
            said += line
        return said

    with subprocess.Popen(
        [*PROGRAM, "render", scene, "-o", "a.png", "--watch"], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            assert "cannot find" in next_round()
            for color in [(255, 0, 0), (0, 0, 255)]:
                Path("art").mkdir(exist_ok=True)
                Image.new("RGB", (4, 4), color).save("next.png")
                os.replace("next.png", "art/card.png")
                assert "wrote a.png" in next_round()
                assert tuple(played(Path("a.png")).frames[0, 32, 48, :3]) == color
            scene.write_text("objects: [")
            assert "s.yaml:" in next_round()
            saved(scene, card | {"size": "20x10"})
            assert "wrote a.png: 20x10" in next_round()
        finally:
            process.terminate()
