"""Writes the golden frames again, after a change that is meant to alter the look: python scripts/golden.py"""

import sys
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from goldens import FOLDER, TIMES, drawn

for name in TIMES:
    Image.fromarray(drawn(name)).save(FOLDER / f"{name}.png", optimize=True)
