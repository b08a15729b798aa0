"""Writes golden frames, for a new feature or after a change that is meant to alter the look. Look at what it writes.

A frame is refused if the test would hardly notice its feature breaking: the scene's variant `without` must be at least
twice the test's tolerance away from it.
"""

import argparse
import sys
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from goldens import FOLDER, NAMES, TOLERANCE, Distance, drawn, stored


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="the scenes in tests/rendering/golden; by default all")
    parser.add_argument("--dry-run", action="store_true", help="only print the distances, as shares of the tolerance")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"there is no {FOLDER / min(unknown)}.yaml")
    status = 0
    for name in options.names or NAMES:
        pixels, path = drawn(name), FOLDER / f"{name}.png"
        effect = Distance.between(pixels, drawn(name, "without")).share_of(TOLERANCE)
        change = f"{Distance.between(pixels, stored(path)).share_of(TOLERANCE):.2f}" if path.exists() else "new"
        print(f"{name:28} from the stored frame: {change:>5}   from `without`: {effect:5.1f}", flush=True)
        if effect < 2:
            print(f"{name} is refused: make its feature larger or stronger", file=sys.stderr)
            status = 1
        elif not options.dry_run:
            Image.fromarray(pixels if pixels[..., 3].min() < 255 else pixels[..., :3]).save(path, optimize=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
