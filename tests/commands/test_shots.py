"""The commands on a clip of shots."""

from pathlib import Path

import pytest

from vfxrender.document.document import Document
from vfxrender.sheet.cells import grid_of

CLIP = """\
size: 32x32
fps: 10
shots:
  - long.yaml
  - {duration: 0.1}
  - shots: [{duration: 1}, {duration: 1, transition: fade}]
"""


@pytest.fixture(autouse=True)
def clip(run):
    Path("long.yaml").write_text("duration: 60\n")
    Path("s.yaml").write_text(CLIP)


def cells(*vary, at=()):
    return grid_of(Document.open("s.yaml"), [], None, list(vary), list(at)).cells


def test_a_sheet_shows_every_shot_however_short_and_outside_its_transitions():
    frames = {}
    for cell in cells():
        frames.setdefault(cell.label.split(",")[0], []).append(cell.frame)
    assert frames == {
        "shot 0": [100, 300, 500],
        "shot 1": [600],
        "shot 2.0": [602, 604, 606],
        "shot 2.1": [611, 613, 615],
    }


def test_a_sheet_takes_times_and_values():
    assert [cell.frame for cell in cells(at=["60.8"])] == [608]
    assert len(cells("seed=[1, 2]")) == 2 * 4


def test_check_names_the_shots_own_file(run):
    Path("long.yaml").write_text("duration: 60\ncamera: {fvo: 20}\n")
    done = run("check", "s.yaml")
    assert (done.status, (done.out + done.err)[:15]) == (2, "long.yaml:2:10:")


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        (["--set", "shots.2.shots.1.transition=t.glsl"], "t.glsl:2:1: "),
        (["--duration", "2"], "--duration: a clip lasts as long as its shots, so it takes no duration; use --frames"),
    ],
)
def test_a_refused_render_is_one_line_and_keeps_the_old_output(run, arguments, start):
    Path("t.glsl").write_text("vec4 transition(vec2 uv) {\n    return nothing;\n}\n")
    Path("s.mp4").write_text("old")
    done = run("render", "s.yaml", "-o", "s.mp4", "--jobs", 1, *arguments)
    (line,) = (line for line in done.err.splitlines() if not line.startswith("drawing on "))
    assert (done.status, line[: len(start)], Path("s.mp4").read_text()) == (2, start, "old")
