"""Describes a caption for the placing of labels, and the shape of its leader."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vfxrender.arrays import Floats, Ints

DIRECTIONS = np.exp(2j * np.pi * np.arange(16) / 16).view(float).reshape(-1, 2)
"""A silhouette is given by how far it reaches in each of these. Numbers 0, 4, 8 and 12 are +x, +y, -x and -y."""

CLEARANCE = 0.025  # that labels like to have from one another


class Callout(NamedTuple):
    """A callout describes one caption at each instant of the clip."""

    half: Floats  # of its plate's width and height
    shown: NDArray[np.bool_]  # (instants,)
    tips: Floats | None  # (instants, 2): what it points at
    centers: Floats | None = None  # (instants, 2); None for a label whose place is to be found

    def at(self, instants: Ints) -> Callout:
        """Gives it at only these instants."""
        tips, centers = (None if points is None else points[instants] for points in (self.tips, self.centers))
        return Callout(self.half, self.shown[instants], tips, centers)


def elbow_reach(half: Floats) -> Floats:
    """Gives how far from a plate's centre its leader runs level, at most."""
    width, height = half[..., 0], half[..., 1]
    return width + np.minimum(1.2 * height, 0.2 * width + 0.6 * height)


def elbow(center: Floats, half: Floats, tip: Floats) -> Floats:
    """Gives where a leader bends. It leaves the plate's side level, or runs upright to a tip above or below it."""
    reach = elbow_reach(half)
    x = np.clip(tip[..., 0], center[..., 0] - reach, center[..., 0] + reach)
    return np.stack([x, center[..., 1]], axis=-1)
