import json
from pathlib import Path

import pytest
from support import vfxrender

BOX = "objects: {a: {mesh: box}}\n"


def test_every_scene_is_judged(run):
    Path("good.yaml").write_text(BOX)
    Path("bad.yaml").write_text(BOX + "fps: fast\noutput: [a.avi, {path: b.mp4, size: 101x50}]")
    status, out, err = run("check", "bad.yaml", "missing.yaml", "good.yaml")
    assert (status, out) == (2, "")
    starts = ["good.yaml: ok", "bad.yaml:2:6: fps", "bad.yaml:3:10: ", "bad.yaml:3:17: ", "missing.yaml: cannot find"]
    assert [line[: len(start)] for line, start in zip(err.splitlines(), starts, strict=True)] == starts
    assert sorted(path.name for path in Path().iterdir()) == ["bad.yaml", "good.yaml"]


def test_every_variant_is_judged_and_a_shared_problem_comes_once(run):
    Path("s.yaml").write_text(BOX + "seed: x\nvariants:\n  light: {}\n  dark: {background: blck}")
    shared, own = run("check", "s.yaml").err.splitlines()
    assert shared == 's.yaml:2:7: seed must be a whole number, not "x"'
    assert own.startswith("s.yaml:5:22: ") and own.endswith('(in the variant "dark")')


def test_a_warning_does_not_fail(run):
    Path("s.yaml").write_text(BOX + "loop: true\nexposure: {from: 0, to: 1}")
    status, _, err = run("check", "s.yaml")
    assert status == 0 and err.startswith("s.yaml:3:11: warning: exposure differs")


def test_an_output_that_the_scene_does_not_name_is_only_warned_of(run):
    Path("s.yaml").write_text(BOX + "background: transparent")
    status, _, err = run("check", "s.yaml")
    assert status == 0 and "warning: an MP4 cannot be transparent" in err
    assert run("check", "s.yaml", "--set", "output=a.mp4").status == 2


def test_json(run):
    Path("s.yaml").write_text(BOX + "fps: 0")
    (error,) = json.loads(run("check", "s.yaml", "--json").out)["errors"]
    assert (error["file"], error["line"], error["column"]) == ("s.yaml", 2, 6)
    assert json.loads(run("check", "s.yaml", "--json", "--set", "fps=1").out) == {"errors": [], "warnings": []}


@pytest.mark.parametrize("arguments", ["check s.yaml", "schema", "effects", "--help"])
def test_opengl_is_never_loaded(tmp_path, arguments):
    (tmp_path / "s.yaml").write_text("objects: {a: {mesh: box, effects: [grass]}}\ncaptions: Hello")
    done = vfxrender(*arguments.split(), cwd=tmp_path, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0 and "typer" in done.stderr
    assert "moderngl" not in done.stderr and "glcontext" not in done.stderr


def test_a_mistake_in_the_command_is_one_line_and_json():
    done = vfxrender("render", "s.yaml", "--bogus", "--json")
    (error,) = json.loads(done.stdout)["errors"]
    assert done.returncode == 2 and "--bogus" in error["message"] and done.stderr == error["message"] + "\n"


def test_the_picture_is_checked_in_every_row_and_variant(run, tmp_path):
    (tmp_path / "a.yaml").write_text(
        "size: 320x180\nduration: 1\nfps: 4\ntable: [{id: near, x: 50%}, {id: far, x: 99%}]\n"
        "variants: {plain: {}, meant: {layers.title.allow: [cropped]}}\n"
        "layers:\n  title: {text: Hello, at: [$x, 50%]}\n"
    )
    assert run("check", "a.yaml").status == run("check", "a.yaml", "--picture", "--row", "near").status == 0
    done = run("check", "a.yaml", "--picture", "--json")
    (finding,) = json.loads(done.out)["findings"]
    assert done.status == 1 and done.err.startswith(f"a.yaml:7:10: cropped: {finding.pop('message')} (in the row")
    place = {"file": "a.yaml", "line": 7, "column": 10}
    assert finding == {"kind": "cropped", "name": "title", "time": 0, "row": "far", "variant": "plain"} | place


def test_only_the_check_of_the_picture_finds_errors_in_glsl(run, tmp_path):
    (tmp_path / "a.glsl").write_text("void mainImage(out vec4 color, vec2 at) {\n    color = missing;\n}\n")
    (tmp_path / "a.yaml").write_text("size: 32x32\nbackground: {shader: a.glsl}\n")
    assert run("check", "a.yaml").status == 0
    done = run("check", "a.yaml", "--picture", "--json")
    (error,) = json.loads(done.out)["errors"]
    assert done.status == 2 and (error["file"], error["line"]) == ("a.glsl", 2)
