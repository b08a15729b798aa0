"""Times every example against its length, and against the commit that the variable AGAINST names.

An example that the other commit has too is timed as that commit wrote it, so that both draw the same scene. The
variable EXAMPLES may name some, as in `EXAMPLES="glass fold" RUNS=1 make bench ROWS=examples`.
"""

import os
import statistics
from collections.abc import Iterator
from pathlib import Path

from commits import COMMIT, checkout, with_commit
from measures import VFXRENDER, Command, seconds

import vfxrender
from vfxrender.document.document import Document
from vfxrender.scene.clips.scene import Scene

_CHECKOUT = Path(__file__).absolute().parents[1]


def example_paths(root: Path) -> dict[str, Path]:
    """Gives them by name. Files and folders whose names begin with `_` are only parts of others."""
    paths = sorted((root / "scenes").rglob("*.yaml"))
    return {one.stem: one for one in paths if not any(part[0] == "_" for part in one.relative_to(root).parts)}


def first_clip(path: Path) -> tuple[Command, Scene]:
    """Gives the command that renders only the first variant and row of a file, and their scene."""
    scene = vfxrender.load(path, next(iter(Document.open(path).variants()), None))
    first = [word for pair in (("--variant", scene.variant), ("--row", scene.row)) if pair[1] for word in pair]
    return (*VFXRENDER, "render", path, "-o", "own.mp4", "--quiet", *first), scene


def examples() -> Iterator[tuple[str, str, str, str]]:
    theirs, ratios = example_paths(checkout()), {}
    paths = example_paths(_CHECKOUT) | theirs
    for name in os.environ.get("EXAMPLES", "").split() or sorted(paths):
        command, scene = first_clip(paths[name])
        length = scene.duration
        own, *other = seconds((*command, "--no-cache"), *([with_commit(command)] if name in theirs else []))
        row = f"`{name}`", f"{own:.2f} s, {own / length:.2f}x its length"
        if other:
            ratios[name] = other[0] / own
        yield (*row, f"{COMMIT}: {other[0]:.2f} s", f"{ratios[name]:.2f}x as fast") if other else (*row, "", "")
    if shared := {name: ratio for name, ratio in ratios.items() if name != "teaser"}:
        least, mean = min(shared, key=shared.__getitem__), statistics.geometric_mean(shared.values())
        job = f"The geometric mean of those {len(shared)}, without the teaser"
        yield job, "", f"the least is `{least}`: {shared[least]:.2f}x", f"{mean:.2f}x as fast"
