"""Runs every transition file in a folder, such as `transitions/` of the npm package gl-transitions.

    python scripts/transitions.py FOLDER [SHEET.png]

Each must compile, begin with the outgoing picture, end with the incoming one, and take a new value for each parameter.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from vfxrender.document.document import Document
from vfxrender.effects.effect import glsl_text
from vfxrender.effects.transition import read_transition
from vfxrender.errors import VfxError, Where
from vfxrender.files import Files
from vfxrender.source import open_source

SIZE, COLUMNS = (128, 72), 14
ASSETS = Path(__file__).parents[1] / "scenes" / "assets"


def shot(background: str, image: str) -> dict[str, object]:
    card = {"mesh": ASSETS / image, "material": {"unlit": True}}
    plain = {"duration": 1.1, "ground": False, "shadows": False, "camera": "front"}
    return plain | {"background": background, "objects": {"card": card}}


def frames(transition: object, numbers: list[int]) -> np.ndarray:
    shots = [shot("#e8590c", "dashboard.png"), shot("#1c2f80", "stripes.png") | {"transition": transition}]
    scene = Document.open({"size": SIZE, "fps": 10, "shots": shots}).scene()
    return np.array(list(open_source(scene).frames(numbers))).astype(int)


def main(folder: str, sheet: str | None = None) -> int:
    paths, ends, middles, failed = sorted(Path(folder).glob("*.glsl")), frames("cut", [0, 11]), [], 0
    with tempfile.TemporaryDirectory() as scratch:
        Image.radial_gradient("L").save(mask := Path(scratch, "mask.png"))
        for path in paths:
            try:
                uniforms = read_transition(glsl_text(path, Files()), Where(str(path))).uniforms.values()
                given = {"duration": 1.1} | {one.name: mask for one in uniforms if one.type == "sampler2D"}
                drawn = frames({str(path): given}, [0, 4, 10])
                frames({str(path): given | {one.name: 1 for one in uniforms if one.name not in given}}, [4])
            except VfxError as error:
                print(f"FAILED {error}")
                failed += 1
                continue
            middles.append(drawn[1])
            first, last = np.abs(drawn[[0, 2]] - ends).mean(axis=(1, 2, 3))
            if max(first, last) > 2:
                print(f"{path.name}: its ends are {first:.0f} and {last:.0f} codes from the two pictures")
    if sheet:
        middles += [np.zeros_like(ends[0])] * (-len(middles) % COLUMNS)
        rows = [np.hstack(middles[start : start + COLUMNS]) for start in range(0, len(middles), COLUMNS)]
        Image.fromarray(np.vstack(rows).astype(np.uint8)).save(sheet)
    print(f"{len(paths) - failed} of {len(paths)} ran")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
