"""Turns an SVG drawing into flat patches, with y up.

resvg paints the drawing, and the patches are traced from its pictures, so SVG's own rules are not repeated here.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree.ElementTree import Element

import numpy as np

from vfxrender.arrays import Floats, Ints, Pixels
from vfxrender.assets.svg.areas import Areas
from vfxrender.assets.svg.links import load
from vfxrender.assets.svg.painter import Painter, PaintRequest, Viewport
from vfxrender.assets.svg.shapes import Shapes
from vfxrender.assets.svg.textures import textures
from vfxrender.errors import InputError
from vfxrender.files import Files
from vfxrender.geometry.components import components
from vfxrender.geometry.parts import unique_names
from vfxrender.geometry.regions import Paint, Patch, edge_keys, on_grid
from vfxrender.geometry.tracing import borders, rings

_SIDES = (1024, 2304)  # of the pictures that are traced; the second is for a drawing with fine lines or small type
_FILTER_PIXELS = 100_000_000  # of one picture, times the steps of its filters: a few seconds of resvg's time


def drawing(path: Path, data: bytes, files: Files, warn: Callable[[str], None]) -> tuple[list[Patch], tuple[str, ...]]:
    """Gives the patches, and the names of the parts that they are numbered by."""
    notes: list[str] = []
    root = load(path, data, files, notes.append)
    with TemporaryDirectory() as scratch:
        patches, names = _traced(root, Painter(root, Path(scratch)))
    if not patches:
        raise InputError("; it ".join(["it has nothing to draw", *notes[:1]]))
    for note in list(dict.fromkeys(notes))[:20]:
        warn(note)
    return patches, unique_names(names, "shape")


def _traced(root: Element, painter: Painter) -> tuple[list[Patch], list[str]]:
    shapes = Shapes(root)
    if not (bounds := painter.bounds()):
        return [], []
    steps = sum(len(element) for element in root.iter("filter"))
    largest = math.sqrt(_FILTER_PIXELS / max(steps, 1))
    sides = [side for side in _SIDES if side <= largest] or _SIDES[:1]
    for side in sides:
        viewport = Viewport.over(bounds, side)
        requests = (
            PaintRequest(root, viewport, False),
            PaintRequest(root, viewport, True),
            PaintRequest(shapes.root, viewport, False),
        )
        crisp, smooth, numbered = painter.paint(requests)
        areas = Areas(crisp, shapes.numbers(numbered))
        if side == sides[-1] or not areas.is_coarse(smooth):
            break
    if not len(areas.cracks.before):
        return [], []
    is_unnamed = np.array([not name for name in shapes.names])
    fused = areas.fuse_overlaps(is_unnamed, lambda: painter.paint([PaintRequest(shapes.layered(), viewport, False)])[0])
    traced = borders(areas.labels, areas.cracks, areas.shifts(smooth), areas.seams())
    outlines = {label: list(map(_xy, found)) for label, found in rings(traced).items() if areas.shapes[label] >= 0}

    def repaint(low: Ints, high: Ints, zoom: int) -> Pixels:
        width, height = ((high - low) * zoom).tolist()
        closer = Viewport(viewport.corner + (low - 1) * viewport.pixel, viewport.pixel / zoom, (width, height))
        return painter.paint([PaintRequest(root, closer, False)])[0]

    varied = {label: np.concatenate(found) for label, found in outlines.items() if not areas.is_flat[label]}
    # A raster image gains nothing from more than two texels across each of its pixels, and resvg scales it slowly.
    needed = (shapes.resolutions[areas.shapes[one]] / areas.sizes[one] for one in varied if areas.has_detail[one])
    useful = (2 * math.sqrt(max(needed, default=0)) + 1) * math.sqrt(areas.labels.size)
    painted = textures(areas, varied, repaint, min(largest, useful))
    pixels_per_unit = np.array([1, -1]) * max(viewport.size)
    seams: dict[int, set[tuple[int, int]]] = defaultdict(set)
    for border in traced:
        if border.is_seam and min(areas.shapes[label] for label in border.labels) >= 0:
            for label in border.labels:
                seams[label].update(edge_keys(_xy(border.points) / pixels_per_unit)[:-1])
    parts, names = _parts(areas, list(outlines), shapes, fused)
    patches = []
    for label, part in sorted(zip(outlines, parts, strict=True), key=lambda pair: pair[1]):
        red, green, blue, opacity = (areas.colors[label] / 255).tolist()
        paint: Paint = red, green, blue, opacity
        if (texture := painted.get(label)) and texture.transform is not None:
            paint = replace(texture, transform=texture.transform @ np.diag([*pixels_per_unit, 1]))
        region = [on_grid(ring / pixels_per_unit) for ring in outlines[label] if len(ring) > 2]
        patches.append(Patch(region, paint, part, frozenset(seams[label])))
    return patches, names


def _xy(points: Sequence[complex]) -> Floats:
    return np.array(points, complex).view(float).reshape(-1, 2)


def _parts(
    areas: Areas, labels: list[int], shapes: Shapes, fused: list[tuple[int, int]]
) -> tuple[list[int], list[str]]:
    """Gives each area's part, and each part's id. An unnamed `use` or text comes apart into its areas."""
    leaders = components(len(shapes.names), *np.array(fused, int).reshape(-1, 2).T)
    keys = []
    for label, shape in zip(labels, areas.shapes[labels].tolist(), strict=True):
        is_split = shapes.is_compound[shape] and not shapes.names[shape]
        keys.append((shape, label) if is_split else (int(leaders[shape]), -1))
    numbers = {key: number for number, key in enumerate(sorted(set(keys)))}
    return [numbers[key] for key in keys], [shapes.names[shape] for shape, _ in numbers]
