"""Renders the README's pictures from scenes/ into docs/gallery: python scripts/gallery.py [NAME...]"""

import subprocess
import sys
from pathlib import Path

TOP = Path(__file__).parent.parent
FOLDER = TOP / "docs" / "gallery"
# Kilobytes for each clip. Together they stay under 8 MB; grass changes every pixel of every frame.
CLIPS = dict.fromkeys(("door", "fold", "origami", "explode", "exploded_view", "afterimage", "twist"), 330)
CLIPS |= dict.fromkeys(("dissolve", "squash", "wave", "melt", "displace"), 330)
CLIPS |= {"spherify": 700, "planet": 650, "rolling": 1300}


def render(name: str, suffix: str, size: str, kilobytes: int) -> None:
    if name in sys.argv[1:] or not sys.argv[1:]:
        options = ["--size", size, "--fps", "20", "--quality", "high", "--max-bytes", f"{kilobytes}kB"]
        command = ["render", TOP / "scenes" / f"{name}.yaml", "-o", FOLDER / f"{name}.{suffix}", *options]
        subprocess.run([sys.executable, "-m", "vfxrender", *command], check=True)


if __name__ == "__main__":
    render("black_hole", "gif", "560x280", 1100)
    for name, kilobytes in CLIPS.items():
        render(name, "webp", "384x216", kilobytes)
