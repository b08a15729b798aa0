import dataclasses
import pkgutil
import re
import runpy
import shutil
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from support import picture

import vfxrender.scene
from vfxrender.document.clips import read_clips
from vfxrender.document.document import Document
from vfxrender.effects.effect import builtin, builtin_names
from vfxrender.reference.guide import guide
from vfxrender.scene.clips.top_level import READ_EARLIER

ROOT = Path(__file__).parents[2]
GUIDE = guide()
SCENES = re.findall(r"```yaml( title=.*?)?\n(.*?)```", GUIDE, re.DOTALL)
OWN_FILES = {
    "screen.png": "assets/dashboard.png",
    "diagram.svg": "assets/request.svg",
    "fox.glb": "assets/fox.glb",
    "talk.mp4": "assets/meadow.mp4",
    "music.ogg": "teaser/music.ogg",
    "talk.srt": "sound/explainer.srt",
}


def test_the_command_and_the_manual_give_one_short_page(run, tmp_path):
    assert run("guide").out == GUIDE and len(GUIDE) < 80_000 and not re.search(r"<<.*>>|\]\(.*\.md", GUIDE)
    (hook,) = yaml.safe_load((ROOT / "mkdocs.yml").read_text("utf-8"))["hooks"]
    runpy.run_path(str(ROOT / hook))["on_post_build"](SimpleNamespace(site_dir=tmp_path))
    assert (tmp_path / "llms.txt").read_text("utf-8") == GUIDE


def test_every_declared_key_is_explained():
    """It searches the code for declarations, and does not trust the lists that the guide is written from."""
    modules = pkgutil.walk_packages(vfxrender.scene.__path__, "vfxrender.scene.")
    names = [*(module.name for module in modules), "vfxrender.effects.header"]
    classes = {one for name in names for one in vars(import_module(name)).values() if isinstance(one, type)}
    fields = [(cls, field) for cls in classes if dataclasses.is_dataclass(cls) for field in dataclasses.fields(cls)]
    keys = [(cls, field.name.rstrip("_"), field.metadata["key"].doc) for cls, field in fields if field.metadata]
    # A key of a base class may be declared again by every class that is read.
    keys = [(word, doc) for cls, word, doc in keys if not cls.__subclasses__()]
    keys += [(word, doc) for word, (_, doc) in READ_EARLIER.items()]
    assert len(keys) > 400
    for word, doc in keys:
        start = re.escape(doc.partition("[")[0])
        assert re.search(rf"^- `{word}`~? \(.*\): {start}", GUIDE, re.MULTILINE), f"the guide lacks {word}: {doc}"


@pytest.mark.parametrize("name", builtin_names())
def test_every_effect_has_its_parameters(name):
    entry = re.search(rf"^- \*\*{name}\*\*.*\n((?:  - .*\n)*)", GUIDE, re.MULTILINE)
    assert re.findall(r"^  - `(\w+)`", entry[1], re.MULTILINE) == list(builtin(name).params)


@pytest.mark.parametrize("needs_files, text", SCENES, ids=range(len(SCENES)))
def test_its_scenes_are_right(needs_files, text, tmp_path):
    """scripts/check_pictures.py draws them too."""
    for name, source in OWN_FILES.items() if needs_files else ():
        shutil.copy(ROOT / "scenes" / source, tmp_path / name)
    (tmp_path / "clip.yaml").write_text(text, encoding="utf-8")
    for clip in read_clips(Document.open(tmp_path / "clip.yaml")):
        assert clip.problems == () and clip.scene.warnings == ()


def test_its_effect_compiles(tmp_path):
    (tmp_path / "own.glsl").write_text(re.search(r"```glsl\n(.*?)```", GUIDE, re.DOTALL)[1])
    red, green, *_ = picture(frame=9, objects={"it": {"mesh": "sphere", "effects": str(tmp_path / "own.glsl")}})[60, 80]
    assert red > 2 * green
