"""Every command runs on Windows, on one scene with many features, in a folder whose name its code page lacks.

On other systems the tests of each subject do this and more.
"""

import json
import sys
import urllib.request

import numpy as np
import pytest
from output.playback import played
from previewing import previewing
from recordings import tone, write_sound
from support import vfxrender

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="it is the short tour for Windows")

FILES = {
    "places.csv": "id,place\r\n東京,Tokyo\r\nłódź,Łódź\r\n",
    "talk.srt": "1\r\n00:00:00,000 --> 00:00:02,000\r\nCafé\r\n",
    "sum.py": "print(1 + 2)\r\n",
    "logo.svg": '<svg xmlns="http://www.w3.org/2000/svg"><circle cx="4" cy="4" r="4" fill="red"/></svg>',
    "tour.yaml": """
        table: places.csv
        size: 160x90
        fps: 4
        quality: draft
        audio: tone.wav
        subtitles: talk.srt
        shots:
          - duration: 0.5
            layers:
              title: {text: $place, at: [50%, 15%], enter: fade}
              demo: {terminal: [{output: ✔ done}], at: [25%, 50%], width: 40%}
              editor: {code: sum.py, at: [75%, 50%], width: 40%}
          - duration: 1
            objects: {logo: {mesh: logo.svg, shatter: {at: 0.2}}}
    """,
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tour") / "Zoë's 动画 clips"
    folder.mkdir()
    for name, text in FILES.items():
        (folder / name).write_bytes(text.encode())
    write_sound(folder / "tone.wav", tone(2))
    return folder


def printed(folder, *arguments):
    done = vfxrender(*arguments, cwd=folder)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("command", "word"),
    [
        ("check tour.yaml --json", '"errors": []'),
        ("inspect logo.svg", "triangles"),
        ("effects", "black_hole"),
        ("guide", "layers"),
        ("schema", "properties"),
        ("doctor", "Windows"),
    ],
)
def test_a_command_that_prints(folder, command, word):
    assert word in printed(folder, *command.split())


def test_a_new_scene_gets_a_sheet(folder):
    printed(folder, "new", "fold")
    printed(folder, "sheet", "fold.yaml", "--size", "64x36", "-o", "表.png")
    assert np.ptp(played(folder / "表.png").frames[..., :3]) > 100


def test_a_render_is_cached_and_leaves_only_its_outputs(folder, segment_cache):
    def render(place):
        outputs = (f"--output={place}/a.{extension}" for extension in ("mp4", "gif", "webp"))
        return printed(folder, "render", "tour.yaml", "--row", "łódź", "--jobs", "2", "--json", *outputs)

    assert '"frames_drawn": 6' in render("first") and '"frames_drawn": 0' in render("second")
    files = sorted((folder / "first").iterdir())
    assert [path.suffix for path in files] == [".gif", ".mp4", ".webp"]
    assert all(path.read_bytes() == (folder / "second" / path.name).read_bytes() for path in files)
    printed(folder, "compare", files[0], files[1], "--tolerance", "0.5")
    assert str(segment_cache) in printed(folder, "cache", "--clear")
    assert not list(segment_cache.rglob("*.segment"))


def test_a_batch_makes_each_row_once(folder):
    command = "batch", "tour.yaml", "--out-dir", "out", "--gallery", "--jobs", "1"
    printed(folder, *command)
    assert {path.name for path in folder.glob("out/*.mp4")} == {"tour-東京.mp4", "tour-łódź.mp4"}
    assert [job["status"] for job in json.loads(printed(folder, *command, "--json"))["scenes"]] == ["cached"] * 2


def test_the_preview_reads_the_scene(folder):
    with previewing(folder / "tour.yaml") as (_, address):
        request = json.dumps({"variant": None, "edits": []}).encode()
        with urllib.request.urlopen(f"{address}describe", request) as answer:
            assert json.load(answer)["fps"] == 4
