"""The example scenes whose look is held by a stored frame."""

from pathlib import Path

import vfxrender
from vfxrender.gpu.renderer import Renderer
from vfxrender.resources import bundled

FOLDER = Path(__file__).parent / "rendering" / "golden"
TIMES = {"door": 1.0, "fold": 0.7, "exploded_view": 1.6, "spherify": 1.4, "rolling": 2.0}


def drawn(name):
    [path] = bundled("scenes").glob(f"*/{name}.yaml")
    renderer = Renderer(vfxrender.load(path), (256, 144))
    return next(renderer.frames([renderer.timeline.frame_at(TIMES[name])]))[..., :3]
