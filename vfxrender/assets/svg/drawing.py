"""Turns an SVG drawing into flat patches, with y up.

resvg paints the drawing, and the patches are traced from its pictures, so they have whatever it can paint.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from vfxrender.arrays import Floats, Ints, Pixels
from vfxrender.assets.svg.areas import Areas
from vfxrender.assets.svg.document import Document, load
from vfxrender.assets.svg.painter import Painter, PaintRequest, Viewport
from vfxrender.assets.svg.parts import Parts, may_be_one_part
from vfxrender.assets.svg.shapes import Shapes
from vfxrender.assets.svg.textures import textures
from vfxrender.errors import InputError
from vfxrender.files import Files
from vfxrender.geometry.regions import Paint, Patch, edge_keys, on_grid
from vfxrender.geometry.tracing import borders, rings
from vfxrender.workers.scratch import scratch_folder

_SIDES = (1024, 2304)  # of the pictures that are traced; the second is for a drawing with fine lines or small type
_FILTER_PIXELS = 100_000_000  # of one picture, times the steps of its filters: a few seconds of resvg's time


class Traced(NamedTuple):
    """This is a drawing as patches, with the parts that they are numbered by, and the picture that they come from."""

    patches: list[Patch]
    parts: Parts
    viewport: Viewport
    labels: Ints  # the area of each pixel
    owners: Ints  # the shape of each area


def trace(path: Path, data: bytes, files: Files, warn: Callable[[str], None]) -> Traced:
    """Traces what shows of the drawing, so each shape is cut out of those under it."""
    notes: list[str] = []
    with _tracer(load(path, data, files, notes.append)) as tracer:
        traced = tracer.traced()
    if not traced or not traced.patches:
        raise InputError("; it ".join(["it has nothing to draw", *notes[:1]]))
    for note in list(dict.fromkeys(notes))[:20]:
        warn(note)
    return traced


def stack(path: Path, data: bytes, files: Files, flat: Traced, fates: Sequence[Hashable]) -> list[Patch]:
    """`fates` says what a scene does to each part. Shapes of different fates are not cut out of one another."""
    with _tracer(load(path, data, files, lambda _: None)) as tracer:
        return sorted(tracer.stacked(flat, fates), key=attrgetter("part")) or flat.patches


@contextmanager
def _tracer(document: Document) -> Iterator[_Tracer]:
    with TemporaryDirectory(dir=scratch_folder()) as scratch:
        yield _Tracer(document, Painter(document, Path(scratch)))


class _Tracer:
    """This holds what all the pictures of one drawing share."""

    def __init__(self, document: Document, painter: Painter) -> None:
        self._document, self._painter, self._shapes = document, painter, Shapes(document.root)
        steps = sum(len(element) for element in document.root.iter("filter"))
        self._largest = math.sqrt(_FILTER_PIXELS / max(steps, 1))

    def traced(self) -> Traced | None:
        root, shapes = self._document.root, self._shapes
        if not (bounds := self._painter.bounds()):
            return None
        sides = [side for side in _SIDES if side <= self._largest] or _SIDES[:1]
        for side in sides:
            viewport = Viewport.over(bounds, side)
            ((areas, smooth),) = self._areas([(root, shapes.root)], viewport)
            if side == sides[-1] or not areas.is_coarse(smooth):
                break
        if not len(areas.cracks.before):
            return None
        overlaps, fused = self._fuse(areas, viewport)
        patches = self._patches(root, areas, smooth, viewport)
        parts = Parts(shapes, areas.shapes, list(patches), overlaps, fused)
        flat = [patch._replace(part=parts.of_area[label]) for label, patch in patches.items()]
        labels = areas.labels.astype(np.min_scalar_type(len(areas.shapes)))
        return Traced(sorted(flat, key=attrgetter("part")), parts, viewport, labels, areas.shapes)

    def _areas(self, trees: Sequence[tuple[Element, Element]], viewport: Viewport) -> Iterator[tuple[Areas, Pixels]]:
        """Takes drawings with their numbered twins. Yields the areas of each, and its picture with antialiasing."""
        pictures = self._painter.paint_each(
            PaintRequest(tree, viewport, is_smooth)
            for root, numbered in trees
            for tree, is_smooth in ((root, False), (root, True), (numbered, False))
        )
        for crisp, smooth, colors in zip(pictures, pictures, pictures, strict=True):
            yield Areas(crisp, self._shapes.numbers(colors)), smooth

    def _fuse(self, areas: Areas, viewport: Viewport) -> tuple[Ints, Ints]:
        """Gives the pairs of unnamed areas that overlap in one colour, and those of them that are made one."""
        shapes = self._shapes
        is_unnamed = np.array([not shape.name for shape in shapes])
        overlaps = areas.overlaps(
            is_unnamed, lambda: self._painter.paint([PaintRequest(shapes.layered(), viewport, False)])[0]
        )
        areas.fuse(fused := overlaps[np.array(may_be_one_part(shapes, areas.shapes[overlaps]), bool)])
        return overlaps, fused

    def stacked(self, flat: Traced, fates: Sequence[Hashable]) -> Iterator[Patch]:
        """Traces each level by itself, unless the flat drawing already has every part whole."""
        from vfxrender.assets.svg.levels import Footprints

        parts, viewport = flat.parts, flat.viewport
        shapes, footprints = self._shapes, Footprints(self._document, self._shapes, viewport)
        levels = footprints.levels([None, *(fates[part] for part in parts.of_shape[1:])])
        has_strays = not flat.owners[list(parts.of_area)].all()
        members = [
            [one for one in np.flatnonzero(levels == level).tolist() if not shapes[one].is_marker]
            for level in range(levels.max() + 1 if levels.any() or has_strays else 0)
        ]
        trees = [shapes.only(numbers) for numbers in members]
        for level, (areas, smooth) in enumerate(self._areas(trees, viewport)):
            numbers, root = members[level], trees[level][0]
            if not len(areas.cracks.before):
                continue
            for label, patch in self._patches(root, areas, smooth, viewport).items():
                shape, first = int(areas.shapes[label]), int(areas.firsts[label])
                part = parts.of_area.get(int(flat.labels.flat[first]))
                if not shape:  # a shadow goes with the shape that casts it
                    shape = footprints.nearest(first % areas.width, first // areas.width, numbers)
                if part is None or flat.owners[flat.labels.flat[first]] != shape:
                    part = parts.of_shape[shape]
                yield patch._replace(part=part, level=level)

    def _patches(self, root: Element, areas: Areas, smooth: Pixels, viewport: Viewport) -> dict[int, Patch]:
        """Gives the patch of each area that shows, as yet without its part."""
        traced = borders(areas.labels, areas.cracks, areas.shifts(smooth), areas.seams())
        outlines = {label: list(map(_xy, found)) for label, found in rings(traced).items() if areas.shapes[label] >= 0}

        def repaint(low: Ints, high: Ints, zoom: int) -> Pixels:
            width, height = ((high - low) * zoom).tolist()
            closer = Viewport(viewport.corner + (low - 1) * viewport.pixel, viewport.pixel / zoom, (width, height))
            return self._painter.paint([PaintRequest(root, closer, False)])[0]

        varied = {label: np.concatenate(found) for label, found in outlines.items() if not areas.is_flat[label]}
        # A raster image gains nothing from more than two texels across each of its pixels, and resvg scales it slowly.
        detailed = (label for label in varied if areas.has_detail[label])
        needed = (self._shapes[areas.shapes[label]].resolution / areas.sizes[label] for label in detailed)
        useful = (2 * math.sqrt(max(needed, default=0)) + 1) * math.sqrt(areas.labels.size)
        painted = textures(areas, varied, repaint, min(self._largest, useful))
        pixels_per_unit = np.array([1, -1]) * max(viewport.size)
        seams: dict[int, set[tuple[int, int]]] = defaultdict(set)
        for border in traced:
            if border.is_seam and min(areas.shapes[label] for label in border.labels) >= 0:
                for label in border.labels:
                    seams[label].update(edge_keys(_xy(border.points) / pixels_per_unit)[:-1])
        patches = {}
        for label, outline in outlines.items():
            red, green, blue, opacity = (areas.colors[label] / 255).tolist()
            paint: Paint = red, green, blue, opacity
            if (texture := painted.get(label)) and texture.transform is not None:
                paint = replace(texture, transform=texture.transform @ np.diag([*pixels_per_unit, 1]))
            region = [on_grid(ring / pixels_per_unit) for ring in outline if len(ring) > 2]
            patches[label] = Patch(region, paint, 0, frozenset(seams[label]))
        return patches


def _xy(points: Sequence[complex]) -> Floats:
    return np.array(points, complex).view(float).reshape(-1, 2)
