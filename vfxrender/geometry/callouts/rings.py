"""Lays out the ring of slots in which a label may stand."""

from __future__ import annotations

import math

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.geometry.callouts.callout import CLEARANCE, Callout

SQUARE = np.linspace([[1, 0], [1, 1], [0, 1], [0, 0]], [[1, 1], [0, 1], [0, 0], [1, 0]], 32, False, axis=1).reshape(
    -1, 2
)
"""These are the slots of a ring, in order round the unit square."""
MARGIN = 0.025  # from the picture's edge
_STANDOFF = 0.075  # from the subject
_ROAMING = 0.33  # the mean slack in a box round the subject's whole path, past which the ring follows the subject


def subject_box(subject: Floats, step: float, loops: bool) -> Floats:
    """Gives the reach in +x, +y, -x and -y of the box that the labels ring. It stands still if it reasonably can."""
    sides = subject[:, ::4]
    if (sides.max(axis=0) - sides).mean(axis=0).max() < _ROAMING:
        return np.broadcast_to(sides.max(axis=0), sides.shape)
    calm = blurred(sides, 0.25 / step, loops)
    return calm + np.minimum((sides - calm).max(axis=0), _STANDOFF)


def blurred(values: Floats, sigma: float, loops: bool) -> Floats:
    """Smooths each column with a Gaussian that is `sigma` rows wide."""
    sigma = min(sigma, len(values) / 4)
    reach = math.ceil(3 * sigma)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    rows = np.arange(-reach, len(values) + reach)
    padded = values[rows % (len(values) - 1) if loops else rows.clip(0, len(values) - 1)]
    return np.stack([np.convolve(column, weights / weights.sum(), "valid") for column in padded.T], axis=1)


def ring_of(box: Floats, half: Floats, aspect: float, least_height: float) -> Floats:
    """Gives the slots (instants, slots, 2) of a label: its inner edge runs round the box, inside the picture."""
    low, high = -box[:, 2:], box[:, :2]
    growth = np.maximum(least_height - (high - low), 0) * [0, 0.5] + _STANDOFF + half
    picture = np.array([aspect, 1])
    inset = np.minimum(half + MARGIN, picture / 2)
    low, high = (np.clip(corner, inset, picture - inset)[:, None] for corner in (low - growth, high + growth))
    return low + (high - low) * SQUARE


def detour(ring: Floats, label: Callout, other: Callout) -> None:
    """Bends a label's ring inward round a caption that stands at the top or the bottom, so that it can get past."""
    if other.centers is None or not (label.shown & other.shown).any():
        return
    places = other.centers[other.shown]
    (x, y), (width, height) = places[0], other.half + label.half + CLEARANCE
    if abs(y - 0.5) > max(height + 0.1, 0.3) and np.ptp(places, axis=0).max() < CLEARANCE:
        room = height - np.maximum(np.abs(ring[..., 0] - x) - width, 0)
        ring[..., 1] = np.minimum(ring[..., 1], y - room) if y > 0.5 else np.maximum(ring[..., 1], y + room)
