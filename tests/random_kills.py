"""Kills cached renders at random moments, and demands that no clip is ever wrong or lost.

Run it for more kills than the tests make: python tests/random_kills.py COUNT SEED
"""

import json
import multiprocessing
import os
import random
import signal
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


def _render(folder, edit, home, jobs=1, cache=True):
    os.environ["VFXRENDER_CACHE"] = home
    vfxrender.render(folder / f"{edit}.yaml", [folder / name for name in OUTPUTS], jobs=jobs, cache=cache)


def kill(count, folder, seed=0):
    """Gives how many of the renders were killed at each stage. The cache must be one of the caller's own."""
    chance, right, stages, home = random.Random(seed), [], Counter(), os.environ["VFXRENDER_CACHE"]
    for edit in range(3):
        (folder / f"{edit}.yaml").write_text(json.dumps(_scene(edit)))
        _render(folder, edit, home, cache=False)
        right.append(_contents(folder))
    context = multiprocessing.get_context("forkserver")  # so that no kill is wasted on imports
    context.set_forkserver_preload(["vfxrender.api", "vfxrender.job.run", "vfxrender.compose.opening"])
    entries, longest = Path(home, "vfxrender-segments"), None
    while stages.total() < count:
        before, edit = _contents(folder), chance.randrange(3)
        for entry in sorted(entries.glob("*.segment")):
            if chance.random() < 0.4:
                entry.unlink()
        known = set(entries.glob("*.segment"))
        (process := context.Process(target=_render, args=(folder, edit, home, chance.choice((1, 1, 1, 1, 2))))).start()
        began = time.monotonic()
        process.join(longest and chance.uniform(0, longest))
        process.kill()
        process.join()
        if process.exitcode == 0:
            longest = time.monotonic() - began
        else:
            assert process.exitcode == -signal.SIGKILL
            stages["with new entries" if set(entries.glob("*.segment")) - known else "with none"] += 1
        assert all(one in either for one, *either in zip(_contents(folder), before, right[edit], strict=True))
        _render(folder, edit, home)
        assert _contents(folder) == right[edit]
    return stages


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["VFXRENDER_CACHE"] = home
        print(
            "no clip was wrong or lost after these kills:", dict(kill(int(sys.argv[1]), Path(home), int(sys.argv[2])))
        )
