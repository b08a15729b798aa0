"""Lays out the files of a release as a user's own, from what tests/released keeps of it."""

import hashlib
import re
import shutil
from pathlib import Path

from vfxrender.source import open_source

FOLDER = Path(__file__).parent / "released"
RELEASES = ("e50b2cc", "46ebc87")  # the oldest first


def lay_out(release, folder):
    """Copies the release's files, and changes its scenes to name its effect files in place of the built-in effects."""
    for earlier in RELEASES[: RELEASES.index(release) + 1]:
        shutil.copytree(FOLDER / earlier, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("stills", "batch"))
    for listing in folder.glob("borrowed.sha256"):
        for digest, name in map(str.split, listing.read_text().splitlines()):
            if not (folder / name).exists():
                shutil.copy(FOLDER.parents[1] / name, folder / name)
            found = hashlib.sha256((folder / name).read_bytes()).hexdigest()
            assert found == digest, f"{name} has changed; put the old one at tests/released/{release}/{name}"
    files = {path.stem: path.as_posix() for path in effect_files(folder)}
    use = re.compile(rf"(- \{{?|(?:effects|post): \[\{{?|transition: \{{)({'|'.join(files)})\b")
    for path in folder.glob("scenes/**/*.yaml"):
        text = use.sub(lambda found: f'{found[1]}"{files[found[2]]}"', path.read_text(encoding="utf-8"))
        path.write_text(text, encoding="utf-8")


def effect_files(folder):
    return {*folder.glob("effects/*.glsl"), *folder.glob("transitions/*.glsl")}


def scene_file(folder, name):
    [path] = (*folder.glob(f"scenes/{name}.yaml"), *folder.glob(f"scenes/{name}/{name}.yaml"))
    return path


def still(scene):
    source = open_source(scene, (128, 72))
    return source.frame(source.timeline.frame_at(0.4 * scene.duration))
