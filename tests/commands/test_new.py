import re
from pathlib import Path

import pytest
import yaml
from PIL import Image
from support import effects_in

import vfxrender
from vfxrender.document.document import Document
from vfxrender.effects.effect import builtin, builtin_names
from vfxrender.reference.starter_clips import EXAMPLES
from vfxrender.resources import bundled


@pytest.mark.parametrize("name", builtin_names())
def test_a_starter_is_valid_with_its_comments_switched_on(run, name):
    assert run("new", name).status == 0
    path = Path(f"{name}.yaml")
    assert run("check", path) == (0, "", f"{path}: ok\n")
    assert all(re.search(rf"\b{word}: ", path.read_text()) for word in builtin(name).params)
    path.write_text(re.sub(r"(?m)^( +)# (\w+: [^(])", r"\1\2", path.read_text()))
    assert name in [effect.name for effect in effects_in(Document.open(path).scene())]


@pytest.mark.parametrize("mesh", ["my: pic #1.png", "[a], 'b\".png", "- 模型\n.png", "*null.png"])
def test_an_odd_file_name_stays_right(run, mesh):
    Image.new("RGB", (4, 2)).save(mesh)
    assert run("new", "fold", f"--mesh={mesh}").status == 0
    assert yaml.safe_load(Path("fold.yaml").read_bytes())["objects"]["hero"]["mesh"] == mesh
    assert Document.open("fold.yaml").scene().objects["hero"].mesh.box.extent[0] == 2


def test_nothing_is_replaced_or_written_through_a_link(run):
    Path("fold.yaml").write_text("mine")
    Path("melt.yaml").symlink_to("nowhere")
    assert run("new", "fold").status == run("new", "melt").status == 2
    assert Path("fold.yaml").read_text() == "mine" and not Path("nowhere").exists()


def test_bad_input_writes_nothing(run):
    assert 'did you mean "fold"?' in run("new", "fodl").err
    assert run("new", "fold", "--mesh", "no.png") == (2, "", 'cannot start a scene: cannot find "no.png"\n')
    assert run("new", "walktrough").err == 'there is no kind of clip "walktrough"; did you mean "walkthrough"?\n'
    assert run("new", "sting", "--mesh", "logo.svg").status == 2
    assert not list(Path().iterdir())


def test_a_users_own_effect(run):
    Path("fx").mkdir()
    header = '/*---\nsummary: "Lifts\\e[2J."\nparams: {height: {type: float, doc: How far.}}\n---*/\n'
    Path("fx/lift.glsl").write_text(header + "void deform(inout Point point, Params params) {}")
    described = run("effects", "fx/lift.glsl").out
    assert described.startswith("lift: Lifts\\x1b[2J.\n") and "height: required" in described
    assert "give height a value" in run("new", "fx/lift.glsl").err
    assert run("check", "lift.yaml", "--set", "objects.hero.effects.lift.height=1").status == 0


@pytest.mark.parametrize("kind", EXAMPLES)
def test_a_whole_clip_stands_alone_and_is_its_example(run, kind):
    result = run("new", kind.title())
    names = [path.name for path in Path().iterdir()]
    assert result.status == 0 and all(name.startswith(kind) and name in result.err for name in names)
    ours, example = vfxrender.load(f"{kind}.yaml"), vfxrender.load(bundled("scenes") / EXAMPLES[kind])
    assert {path.resolve() for path in ours.inputs} == {Path(name).resolve() for name in names}
    assert (ours.size, ours.fps, ours.duration, ours.warnings) == (example.size, example.fps, example.duration, ())
    assert kind in run("new", "--help").out


@pytest.mark.parametrize("kind", ["title", "terminal", "diagram", "table"])
def test_a_quick_clip_has_no_finding(run, kind):
    """`make pictures` checks the slower ones, as examples."""
    assert run("new", kind).status == run("check", "--picture", f"{kind}.yaml").status == 0


def test_a_clip_is_written_whole_or_not_at_all(run):
    Path("release-before.js").write_text("mine")
    assert run("new", "release") == (2, "", '"release-before.js" exists already, and stays as it is; move it first\n')
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"release-before.js": "mine"}
