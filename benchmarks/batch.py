"""How quick a batch is: confirming unchanged scenes, and rendering many small ones or a single large one."""

from __future__ import annotations

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

SCENE = """\
size: 160x90
duration: 1
fps: 10
seed: {number}
objects:
  hero: {{mesh: {mesh}, effects: [{effect}]}}
"""
MESHES = ("box", "sphere", "torus", "cone", "knot")
EFFECTS = ("squash", "twist", "wave", "spherify")


def _scenes(folder: Path, count: int) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"scene{number:03}.yaml" for number in range(count)]
    for number, path in enumerate(paths):
        mesh, effect = MESHES[number % len(MESHES)], EFFECTS[number % len(EFFECTS)]
        path.write_text(SCENE.format(number=number, mesh=mesh, effect=effect))
    return paths


def _seconds(commands: Sequence[Sequence[str | Path]], folder: Path) -> float:
    began = time.perf_counter()
    for command in commands:
        subprocess.run([sys.executable, "-m", "vfxrender", *command], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - began


def _medians(ours: Sequence[str], others: Sequence[Sequence[str | Path]], folder: Path) -> tuple[float, float]:
    """The two take turns, so that other work on the machine slows both alike."""
    pairs = [(_seconds([ours], folder), _seconds(others, folder)) for _ in range(3)]
    return statistics.median(pair[0] for pair in pairs), statistics.median(pair[1] for pair in pairs)


def rows(folder: Path) -> list[tuple[str, float, float]]:
    """A label, the batch's seconds and the comparison's, as medians of three. `folder` is for scratch files."""
    folder = folder.absolute()
    hundred, twenty = _scenes(folder / "hundred", 100), _scenes(folder / "twenty", 20)
    confirm = ["batch", "hundred", "--out-dir", "hundred-out"]
    _seconds([confirm], folder)
    unchanged = _medians(confirm, [["check", hundred[0]]], folder)
    renders = [["render", path, "-o", f"single-out/{path.stem}.mp4"] for path in twenty]
    small = _medians(["batch", "twenty", "--out-dir", "twenty-out", "--force"], renders, folder)
    shutil.copy(Path(__file__).with_name("jobs") / "first.yaml", folder / "lone.yaml")
    lone = ["batch", "lone.yaml", "--out-dir", "lone-out", "--force"]
    return [
        ("100 unchanged scenes, against one check", *unchanged),
        ("20 small scenes in one batch, against 20 renders", *small),
        (
            "The four-line scene as a batch's only job, against `--jobs 1`",
            *_medians(lone, [[*lone, "--jobs", "1"]], folder),
        ),
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for label, ours, theirs in rows(Path(scratch)):
            print(f"{label}: {ours:.2f} s against {theirs:.2f} s, a ratio of {ours / theirs:.2f}")
