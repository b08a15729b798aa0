"""Paints small drawings with both painters: resvg, which meshes are traced from, and Skia, which paints layers."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import skia

from vfxrender.assets.svg.document import load
from vfxrender.assets.svg.painter import Painter, PaintRequest, Viewport
from vfxrender.assets.svg.vector.building import build
from vfxrender.files import Files


def document(body, root='viewBox="0 0 200 100"', warn=None, folder=Path()):
    def refuse(warning):
        raise AssertionError(warning)

    return load(folder / "a.svg", f"<svg {root}>{body}</svg>".encode(), Files(), warn or refuse)


def by_resvg(drawing, size=(200, 100), zoom=1):
    """On white."""
    viewport = Viewport(np.zeros(2), 1 / zoom, (size[0] * zoom, size[1] * zoom))
    with TemporaryDirectory() as scratch:
        (pixels,) = Painter(drawing, Path(scratch)).paint([PaintRequest(drawing.root, viewport, True)])
    return np.rint(255 + (pixels[..., :3] - 255.0) * pixels[..., 3:] / 255).astype(int)


def by_skia(drawing, size=(200, 100), zoom=1):
    canvas = (surface := skia.Surface(size[0] * zoom, size[1] * zoom)).getCanvas()
    canvas.clear(skia.ColorWHITE)
    canvas.scale(zoom, zoom)
    build(drawing).paint(canvas)
    return surface.toarray(colorType=skia.kRGBA_8888_ColorType)[..., :3].astype(int)


def ink(pixels):
    """Gives the left, top, right and bottom of what is dark."""
    rows, columns = np.nonzero(pixels.max(axis=2) < 140)
    return [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]
