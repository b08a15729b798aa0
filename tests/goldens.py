"""Draws the golden frames, and measures how far a picture is from a stored one.

A golden frame is a scene in `FOLDER` and the PNG of the same name, which is its poster. The scene shows one feature
large, and its variant `without` turns that feature off. Files whose names begin with `_` are what the scenes share.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

import vfxrender
from vfxrender.source import open_source

FOLDER = Path(__file__).parent / "rendering" / "golden"
NAMES = sorted(path.stem for path in FOLDER.glob("[!_]*.yaml"))
BLOCK = 8


class Distance(NamedTuple):
    """Drivers sample edges and single blades differently, so this compares the means of square blocks, in codes."""

    mean: float
    worst: float

    @classmethod
    def between(cls, one, other):
        difference = _premultiplied(one) - _premultiplied(other)
        height, width, _ = difference.shape
        blocks = np.abs(difference.reshape(height // BLOCK, BLOCK, width // BLOCK, BLOCK, 4).mean(axis=(1, 3)))
        return cls(round(float(blocks[..., :3].mean()), 2), round(float(blocks.max()), 1))

    def share_of(self, tolerance):
        return max(self.mean / tolerance.mean, self.worst / tolerance.worst)


TOLERANCE = Distance(mean=1.0, worst=12)


def drawn(name, variant=None):
    scene = vfxrender.load(FOLDER / f"{name}.yaml", variant)
    assert not scene.warnings, scene.warnings
    source = open_source(scene)
    return source.frame(source.timeline.frame_at(scene.poster_time))


def stored(path):
    with Image.open(path) as file:
        return np.asarray(file.convert("RGBA"))


def _premultiplied(pixels):
    """The colour of a transparent pixel means nothing."""
    return np.dstack([pixels[..., :3] * (pixels[..., 3:] / 255), pixels[..., 3]])
