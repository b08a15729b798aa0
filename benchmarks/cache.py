"""What the cache of segments costs and saves. For another size: python benchmarks/cache.py WIDTHxHEIGHT [FPS]"""

import json
import os
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

import numpy as np
from measures import VFXRENDER, run

TEASER = next((Path(__file__).absolute().parents[1] / "scenes").rglob("teaser.yaml"))
Row = tuple[str, str, str, str]


def _spent(*words: str | Path) -> np.ndarray:
    """Gives the wall and CPU seconds of a command that has the cache in this folder, and the frames that it drew."""

    def clocks() -> np.ndarray:
        return np.array([time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])])

    with patch.dict(os.environ, VFXRENDER_CACHE="segments", VFXRENDER_CACHE_BYTES=""):
        before, report = clocks(), json.loads(run((*VFXRENDER, *words, "--device", "cpu", "--json")))
    return np.append(clocks() - before, sum(one["frames_drawn"] for one in report.get("scenes", [report])))


def _row(job: str, own: np.ndarray, whole: np.ndarray) -> Row:
    def words(spent: np.ndarray) -> str:
        return f"{spent[0]:.1f} s, {spent[1]:.1f} CPU s, {spent[2]:.0f} frames drawn"

    wall, cpu = own[:2] / whole[:2]
    return job, words(own), f"`--no-cache`: {words(whole)}", f"{wall:.3f}x the time, {cpu:.3f}x the CPU time"


def cache_teaser(size: str = "1280x720", fps: str = "30") -> Iterator[Row]:
    render = "render", TEASER, "--variant", "wide", "--size", size, "--fps", fps, "-o", "teaser.mp4"
    shutil.rmtree("segments", ignore_errors=True)
    _spent(*render, "--no-cache", "--fps", "4")  # so that the driver has compiled the shaders
    whole = _spent(*render, "--no-cache")
    yield _row(f"The teaser at {size}, into an empty cache", _spent(*render), whole)
    yield _row("The teaser, unchanged", _spent(*render), whole)
    yield _row(
        "The teaser, with its last words changed",
        _spent(*render, "--set", "shots.4.layers.card.column.line.text=New"),
        whole,
    )


def cache_rows(size: str = "640x360", fps: str = "30") -> Iterator[Row]:
    """Thirty whole renders are taken as five times a batch of six."""
    pairs = ("knot", "twist"), ("torus", "dissolve"), ("sphere", "explode"), ("box", "hologram")
    shots = [{"objects": {"it": {"mesh": mesh, "effects": [effect]}}} for mesh, effect in pairs]
    shots.insert(2, {"background": "navy", "layers": {"hello": {"text": "Hello, $name", "enter": "rise"}}})
    for name, rows in (("six", 6), ("thirty", 30)):
        table = [{"name": f"guest {number}"} for number in range(rows)]
        keys = {"size": size, "fps": fps, "table": table, "shots": [shot | {"duration": 2} for shot in shots]}
        Path(f"{name}.yaml").write_text(json.dumps(keys))
    shutil.rmtree("segments", ignore_errors=True)
    _spent("render", "six.yaml", "--row", "1", "--no-cache", "--fps", "2")
    whole = 5 * _spent("batch", "six.yaml", "--out-dir", "six", "--no-cache")
    job = f"A batch of 30 rows that differ in one flat shot of five, {size}"
    yield _row(job, _spent("batch", "thirty.yaml", "--out-dir", "thirty"), whole)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for rows in (cache_teaser, cache_rows):
            for row in rows(*sys.argv[1:]):
                print(f"| {' | '.join(row)} |", flush=True)
