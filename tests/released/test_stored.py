"""Scenes, effect files and batch caches of a release keep working as a user's own."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import vfxrender as command

import vfxrender
from vfxrender.source import open_source

RELEASE = Path(__file__).parent / "e50b2cc"
EFFECTS = sorted(path.stem for path in (RELEASE / "effects").glob("*.glsl"))
SCENES = sorted(path.stem for path in (RELEASE / "stills").glob("*.png"))

# A few blocks of these differ on purpose. Stripes of a copy that overlap are no longer speckled, and the letters of a
# caption three pixels high are no longer spaced by whole pixels.
CORRECTED = {"afterimage", "curve"}


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """The released scenes, changed to name the released effect files in place of today's built-in effects."""
    folder = tmp_path_factory.mktemp("own")
    shutil.copytree(RELEASE, folder, dirs_exist_ok=True)
    for path in folder.glob("scenes/*.yaml"):
        path.write_text(
            re.sub(rf"(- |effects: \[\{{?)({'|'.join(EFFECTS)})\b", r"\1../effects/\2.glsl", path.read_text())
        )
    return folder


def effects_of(scene):
    return [use.effect for item in scene.objects.values() for use in item.effects]


def test_the_scenes_use_every_effect_file_and_no_built_in_one(own):
    used = [one for name in SCENES for one in effects_of(vfxrender.load(own / "scenes" / f"{name}.yaml"))]
    assert not any(one.is_builtin for one in used)
    assert sorted({one.name for one in used}) == EFFECTS


@pytest.mark.parametrize("name", SCENES)
def test_a_released_scene_gives_its_picture_without_a_warning(own, name):
    """Drivers sample edges and single blades differently, so blocks of eight pixels are compared."""
    scene = vfxrender.load(own / "scenes" / f"{name}.yaml")
    assert not scene.warnings
    source = open_source(scene, (128, 72))
    drawn = source.frame(source.timeline.frame_at(0.4 * scene.duration))[..., :3]
    difference = drawn.astype(float) - np.asarray(Image.open(RELEASE / "stills" / f"{name}.png"))
    blocks = np.abs(difference.reshape(9, 8, 16, 8, 3).mean(axis=(1, 3)))
    assert blocks.mean() < 1.5 and blocks.max() < (26 if name in CORRECTED else 14)


def test_a_released_cache_is_stale_and_prune_knows_its_outputs(tmp_path):
    shutil.copytree(RELEASE / "batch", tmp_path, dirs_exist_ok=True)
    (tmp_path / "scenes" / "gone.yaml").unlink()
    done = command("batch", "scenes", "--out-dir", "clips", "--prune", "--jobs", 1, cwd=tmp_path)
    assert done.returncode == 0 and "1 rendered" in done.stderr
    assert [path.name for path in tmp_path.glob("clips/*.png")] == ["kept.png"]
