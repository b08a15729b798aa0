"""Scenes, effect files and batch caches of a release keep working as a user's own."""

import shutil
from pathlib import Path

import pytest
from goldens import Distance, stored
from releases import FOLDER, RELEASES, effect_files, lay_out, scene_file, still
from support import vfxrender as command

import vfxrender

SCENES = {release: sorted(path.stem for path in (FOLDER / release).glob("stills/*.png")) for release in RELEASES}
TOLERANCE = Distance(mean=1.5, worst=14)

# A later release corrected these pictures, so they are held to its still of the same scene. Stripes of a copy that
# overlap are no longer speckled, and the letters of a caption three pixels high are no longer spaced by whole pixels.
CORRECTED = {("e50b2cc", "afterimage"): "46ebc87", ("e50b2cc", "curve"): "46ebc87"}


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """The folder of each release's files."""
    folders = {release: tmp_path_factory.mktemp(release) for release in RELEASES}
    for release, folder in folders.items():
        lay_out(release, folder)
    return folders


@pytest.mark.parametrize("release", RELEASES)
def test_the_scenes_use_every_effect_file_and_no_built_in_one(own, release):
    scenes = [vfxrender.load(scene_file(own[release], name)) for name in SCENES[release]]
    assert not any(use.effect.is_builtin for scene in scenes for use in scene.uses())
    assert effect_files(own[release]) <= {Path(path) for scene in scenes for path in scene.inputs}


@pytest.mark.parametrize(("release", "name"), [(release, name) for release in RELEASES for name in SCENES[release]])
def test_a_released_scene_gives_its_picture_without_a_warning(own, release, name):
    scene = vfxrender.load(scene_file(own[release], name))
    assert not scene.warnings
    expected = stored(FOLDER / CORRECTED.get((release, name), release) / "stills" / f"{name}.png")
    distance = Distance.between(still(scene), expected)
    assert distance.share_of(TOLERANCE) < 1, distance


@pytest.mark.parametrize("release", RELEASES)
def test_a_released_cache_is_stale_and_prune_knows_its_outputs(tmp_path, release):
    shutil.copytree(FOLDER / release / "batch", tmp_path, dirs_exist_ok=True)
    kept = set(tmp_path.glob("clips/kept*.png"))
    (tmp_path / "scenes" / "gone.yaml").unlink()
    done = command("batch", "scenes", "--out-dir", "clips", "--prune", "--jobs", 1, cwd=tmp_path)
    assert done.returncode == 0 and f"{len(kept)} rendered" in done.stderr
    assert set(tmp_path.glob("clips/*.png")) == kept
