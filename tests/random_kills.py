"""Kills cached renders at random moments, and demands that no clip is ever wrong or lost.

Run it for more kills than the tests make: python tests/random_kills.py COUNT
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import vfxrender

OUTPUTS = ("a.mp4", "a.apng")


def _scene(edit):
    """Every shot moves, and each edit changes two of the four."""
    colors = ("red", "blue", ("teal", "tan", "gold")[edit], ("navy", "white", "gray")[edit])
    shots = [{"duration": 0.8, "background": {"from": "black", "to": color}} for color in colors]
    return {"size": "64x48", "fps": 20, "quality": "draft", "transition": {"fade": {"duration": 0.2}}, "shots": shots}


def _contents(folder):
    return [(folder / name).read_bytes() for name in OUTPUTS]


def kill(count, folder, seed=0):
    """Gives how many of the renders were killed at each stage. The cache must be one of the caller's own."""
    chance, right, stages = random.Random(seed), [], Counter()
    for edit in range(3):
        (folder / f"{edit}.yaml").write_text(json.dumps(_scene(edit)))
        vfxrender.render(folder / f"{edit}.yaml", [folder / name for name in OUTPUTS], jobs=1, cache=False)
        right.append(_contents(folder))
    entries, longest = Path(os.environ["VFXRENDER_CACHE"], "vfxrender-segments"), 0.0
    while stages.total() < count:
        before, edit = _contents(folder), chance.randrange(3)
        for entry in sorted(entries.glob("*.segment")):
            if chance.random() < 0.4:
                entry.unlink()
        words = ["render", f"{edit}.yaml", *(f"--output={name}" for name in OUTPUTS), "--jobs", chance.choice("12")]
        with subprocess.Popen(
            [sys.executable, "-m", "vfxrender", *words], cwd=folder, stderr=subprocess.PIPE
        ) as process:
            process.stderr.readline()  # it has named its device, and is about to use the cache
            began, known = time.monotonic(), set(entries.glob("*.segment"))
            try:
                assert process.wait(chance.uniform(0, longest) if longest else None) == 0
                longest = longest or time.monotonic() - began
            except subprocess.TimeoutExpired:
                process.kill()
                stages["with new entries" if set(entries.glob("*.segment")) - known else "with none"] += 1
        assert all(one in either for one, *either in zip(_contents(folder), before, right[edit], strict=True))
        vfxrender.render(folder / f"{edit}.yaml", [folder / name for name in OUTPUTS], jobs=1)
        assert _contents(folder) == right[edit]
    return stages


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["VFXRENDER_CACHE"] = home
        print("no clip was wrong or lost after these kills:", dict(kill(int(sys.argv[1]), Path(home))))
