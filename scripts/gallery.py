"""Renders the README's pictures from scenes/ into docs/gallery: python scripts/gallery.py [NAME...]

It takes a few minutes on a GPU, and hours on two cores.
"""

import subprocess
import sys
from pathlib import Path

TOP = Path(__file__).parent.parent
FOLDER = TOP / "docs" / "gallery"
# The most kilobytes for each small clip. With the other three they stay under 8.5 MB.
CLIPS = dict.fromkeys(("headline", "recorded", "change", "diagram", "bars", "fox_door", "laptop", "labels"), 250)
CLIPS |= dict.fromkeys(("behind", "to_dust", "walkthrough", "spectrum", "sting", "wall", "wine_glass"), 330)
CLIPS |= {"glass": 550, "wave_of_cubes": 350}


def render(name: str, source: str, size: str, fps: int, kilobytes: int, *more: str) -> None:
    if name in sys.argv[1:] or not sys.argv[1:]:
        options = ["--size", size, "--fps", str(fps), "--quality", "high", "--max-bytes", f"{kilobytes}kB", *more]
        [path] = (TOP / "scenes").glob(f"*/{source}")
        command = ["render", path, "-o", FOLDER / f"{name}.webp", *options]
        subprocess.run([sys.executable, "-m", "vfxrender", *command], check=True)


if __name__ == "__main__":
    render("teaser", "teaser.yaml", "640x360", 15, 2200, "--variant", "wide")
    render("logo", "logo.svg", "480x270", 20, 280, "--effect", "black_hole")
    render("fox_meadow", "fox_meadow.yaml", "320x180", 15, 800)  # grass changes every pixel of every frame
    for name, kilobytes in CLIPS.items():
        render(name, f"{name}.yaml", "384x216", 20, kilobytes)
