"""All that is written from the declarations: `effects`, `schema` and the manual's pages."""

import json
import re
import runpy
import shutil
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator
from markdown.extensions.toc import slugify
from support import effects_in

from vfxrender.document.document import Document
from vfxrender.effects.effect import builtin, builtin_names
from vfxrender.reference import effect_page, scene_reference
from vfxrender.reference.schema import scene_schema

ROOT = Path(__file__).parents[2]
VALIDATOR = Draft202012Validator(scene_schema())


def test_effects(run):
    assert [line.split()[0] for line in run("effects").out.splitlines()] == builtin_names()
    assert all(f"\n  {word}: " in run("effects", "Black-Hole").out for word in builtin("black_hole").params)
    assert run("effects", "sqash") == (2, "", 'there is no effect "sqash"; did you mean "squash"?\n')


def test_the_schema_is_one(run):
    schema = json.loads(run("schema").out)
    Draft202012Validator.check_schema({key: schema[key] for key in ("$schema", "$defs", "properties")})
    assert {"extends", "variants", "objects"} <= schema["properties"].keys()


EXAMPLES = sorted((ROOT / "scenes").glob("*/*.yaml"))


def test_no_two_examples_share_a_name():
    assert len({path.name for path in EXAMPLES}) == len(EXAMPLES) > 30


@pytest.mark.parametrize("path", [*sorted((ROOT / "scenes").glob("*.yaml")), *EXAMPLES], ids=lambda path: path.name)
def test_the_bundled_scenes_fit_the_schema(path):
    VALIDATOR.validate(yaml.safe_load(path.read_bytes()))


def test_the_guides_scenes_are_valid():
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "scenes.md").read_text(encoding="utf-8"), re.DOTALL)
    assert len(blocks) > 3
    for scene in map(yaml.safe_load, blocks):
        VALIDATOR.validate(scene)
        document = Document.open(scene)
        assert all(document.scene(variant=name).warnings == () for name in document.variants() or [None])


@pytest.mark.parametrize(
    "text",
    [
        "durration: 3",
        "fps: 0",
        "camera: 5",
        "output: [{pth: a.mp4}]",
        "exposure: {from: 0}",
        "exposure: {from: 0, to: 1, ease: wobbly}",
        "objects: {a: {position: [1, 2]}}",
        "objects: {a: {tessellation: 65}}",
        "objects: {a: {effects: [sqash]}}",
        "objects: {a: {effects: [{squash: {progres: 1}}]}}",
    ],
)
def test_the_schema_finds_mistakes(text):
    assert not VALIDATOR.is_valid(yaml.safe_load(text))


@pytest.mark.parametrize("name", builtin_names())
def test_an_effects_page_shows_a_valid_scene(name):
    scene = yaml.safe_load(re.search(r"```vfx\n(.*?)```", effect_page(builtin(name)), re.DOTALL)[1])
    VALIDATOR.validate(scene)
    assert name in [effect.name for effect in effects_in(Document.open(scene).scene())]


def test_the_scene_reference_has_every_key_of_the_schema():
    def keys(schema):
        for word, inner in schema.items() if isinstance(schema, dict) else enumerate(schema):
            if word == "properties":
                yield from inner
            if isinstance(inner, dict | list) and word not in ("effects", "post"):
                yield from keys(inner)

    page = scene_reference()
    assert [word for word in keys({"properties": scene_schema()["properties"]}) if f"`{word}`" not in page] == []


def test_the_committed_pages_are_current():
    pages = runpy.run_path(str(ROOT / "scripts" / "reference.py"))["pages"]()
    stale = [path.name for path, text in pages.items() if not path.exists() or path.read_text("utf-8") != text]
    assert stale == [], "run scripts/reference.py"
    assert set((ROOT / "docs" / "effects").glob("*.md")) <= pages.keys()


def test_the_tutorials_steps_are_valid_and_end_in_the_clip_that_it_shows(tmp_path):
    folder = ROOT / "docs" / "tutorial"
    shutil.copy(folder / "logo.svg", tmp_path)
    steps = re.findall(r'```yaml title="(.*?)"\n(.*?)```', folder.with_suffix(".md").read_text("utf-8"), re.DOTALL)
    for name, text in steps:
        (tmp_path / name).write_text(text, encoding="utf-8")
        assert Document.open(tmp_path / name).scene().warnings == ()
    assert dict(steps) == {path.name: path.read_text("utf-8") for path in folder.glob("*.yaml")}


def test_the_manuals_links_lead_to_pages_and_headings():
    def prose(path):
        return re.sub(r"^(`{3,}).*?^\1$", "", path.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)

    def anchors(path):
        return {slugify(heading, "-") for heading in re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)}

    broken = []
    for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").rglob("*.md")):
        for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", re.sub("`[^`]*`", "", prose(page))):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []


def test_the_scenes_that_the_guides_save_are_valid(run):
    assets = ROOT / "scenes" / "assets"
    shutil.copy(assets / "demo.cast", "demo.cast")
    shutil.copy(assets / "fox.glb", "model.glb")
    shutil.copy(ROOT / "scenes" / "teaser" / "music.ogg", "music.ogg")
    groups = "".join(f'<g><title>{name}</title><path d="M1 1H9" stroke="red"/></g>' for name in ("api->cache", "db"))
    Path("arch.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 2">{groups}</svg>')
    Path("media").mkdir()
    assert run("new", "walkthrough").status == run("new", "release").status == 0
    pages = "".join(path.read_text("utf-8") for path in (ROOT / "docs" / "guides").glob("*.md"))
    scenes = re.findall(r'```yaml title="(.*?)"\n(.*?)```', pages, re.DOTALL)
    assert len(scenes) > 5
    for name, text in scenes:
        Path(name).write_text(text, encoding="utf-8")
        assert run("check", name) == (0, "", f"{name}: ok\n")
