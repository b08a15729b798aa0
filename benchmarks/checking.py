"""The check of the picture, beside the render that it vouches for."""

from collections.abc import Iterator
from pathlib import Path

from measures import VFXRENDER, seconds

TEASER = Path(__file__).absolute().parent.parent / "scenes/teaser/teaser.yaml"


def checking() -> Iterator[tuple[str, str, str, str]]:
    check = (*VFXRENDER, "check", TEASER, "--picture", "--device", "cpu")
    render = (*VFXRENDER, "render", TEASER, "--device", "cpu", "--no-cache", "--quiet")
    own, other = seconds(check, render, runs=1)
    job = "`check --picture` of the teaser, wide and tall"
    yield job, f"{own:.1f} s", f"rendering it: {other:.1f} s", f"{own / other:.2f}x the time"
