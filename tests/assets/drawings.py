"""Paints small drawings with both painters: resvg, which meshes are traced from, and Skia, which paints layers."""

import base64
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import skia
from assets.readers import png

from vfxrender.assets.svg.document import Document, load
from vfxrender.assets.svg.painter import Painter, PaintRequest, Viewport
from vfxrender.assets.svg.vector.building import build
from vfxrender.files import Files

GRADIENT = '<linearGradient id="g"><stop stop-color="red"/><stop offset="1" stop-color="blue"/></linearGradient>'
_IMAGE = base64.b64encode(png([[(255, 0, 0), (0, 0, 255)]])).decode()
_TILES = [
    '<rect width="18" height="18" rx="5" fill="url(#g)"/>',
    '<circle cx="9" cy="9" r="8" fill="url(#r)"/>',
    '<rect width="18" height="18" fill="#70f" clip-path="url(#c)"/>',
    '<rect width="18" height="18" fill="#0a4" mask="url(#m)"/>',
    '<rect width="18" height="18" fill="url(#p)"/>',
    '<circle cx="9" cy="9" r="7" fill="none" stroke="red" stroke-width="0.8mm" stroke-dasharray="6 3"/>',
    '<g opacity=".5"><rect width="12" height="12" fill="red"/><rect x="6" y="6" width="12" height="12"/></g>',
    '<use href="#s" width="18" height="18" fill="gold"/>',
    '<switch><rect systemLanguage="xx" width="18" height="18"/><circle cx="9" cy="9" r="4"/><circle r="9"/></switch>',
    '<svg x="4" y="4" width="12" height="12" viewBox="0 0 2 2"><circle r="2.4" fill="teal"/></svg>',
    '<rect x="4" y="4" width="10" height="10" fill="&ink;" transform="rotate(45)" transform-origin="9 9"/>',
    '<g class="a"><rect width="1em" height="12pt"/></g>',
    '<circle cx="9" cy="9" r="5" fill="navy" filter="url(#f)"/>',
    '<path d="M0 0h18v18H0z M4 4h10v10H4z" fill-rule="evenodd" fill="url(#g)" fill-opacity="50%"/>',
    f'<image width="18" height="18" href="data:image/png;base64,{_IMAGE}"/>',
    '<path d="M2 2L16 16M2 16L16 2" stroke="purple" stroke-width="3" stroke-linecap="round"/>',
]
SAMPLER = f"""<!DOCTYPE svg [<!ENTITY ink "#e60"><!ENTITY ns "http://www.w3.org/2000/svg">]>
<svg xmlns="&ns;" viewBox="0 0 80 80"><style>.a > rect {{fill: olive}}</style>{GRADIENT}
<radialGradient id="r"><stop stop-color="#ff0"/><stop offset="1" stop-color="#f0f" stop-opacity=".4"/></radialGradient>
<clipPath id="c"><circle cx="9" cy="9" r="7"/></clipPath><filter id="f"><feGaussianBlur stdDeviation=".4"/></filter>
<mask id="m"><path d="M9 1l8 16H1z" fill="#fff"/><circle cx="9" cy="12" r="3"/></mask>
<pattern id="p" width="6" height="6" patternUnits="userSpaceOnUse"><rect width="3" height="6" fill="crimson"/></pattern>
<symbol id="s" viewBox="0 0 2 2"><path d="M0 0L2 1L0 2z"/></symbol><path d="M0 0h1v1H0zM79 79h1v1h-1z"/>
{"".join(f'<g transform="translate({n % 4 * 20 + 1} {n // 4 * 20 + 1})">{tile}</g>' for n, tile in enumerate(_TILES))}
</svg>"""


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
    (build(drawing) if isinstance(drawing, Document) else drawing).paint(canvas)
    return surface.toarray(colorType=skia.kRGBA_8888_ColorType)[..., :3].astype(int)


def ink(pixels):
    """Gives the left, top, right and bottom of what is dark."""
    rows, columns = np.nonzero(pixels.max(axis=2) < 140)
    return [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]
