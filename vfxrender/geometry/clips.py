"""Samples a model's animation clips, interpolating keys as appendix C of the glTF 2.0 specification says.

A "state" is one flat array of all that a clip can change: `NODE_WIDTH` numbers for each node, then the morph weights.
"""

from __future__ import annotations

from functools import cached_property
from typing import Literal

import numpy as np

from vfxrender.arrays import Floats, Ints
from vfxrender.frozen import frozen
from vfxrender.geometry.mesh import unit

Interpolation = Literal["STEP", "LINEAR", "CUBICSPLINE"]
TRANSLATION, ROTATION, SCALE = slice(0, 3), slice(3, 7), slice(7, 10)
NODE_WIDTH = 10
KEY_TOLERANCE = 1e-6  # seconds; a file's 32-bit times may lie just after the frame that they are meant for


@frozen
class Channels:
    """These are all of a clip's channels of one width and one interpolation, which are sampled in one go."""

    interpolation: Interpolation
    is_rotation: bool
    targets: Ints  # (channels, width): the places in the state that each one sets
    starts: Ints  # (channels + 1,): where each one's keys begin in `times` and `values`
    times: Floats
    values: Floats  # (keys, width), or for a cubic spline (keys, 3, width): in-tangent, value and out-tangent

    @cached_property
    def _searchable(self) -> tuple[Floats, Floats]:
        """Gives the times with each channel shifted after the one before, so one search serves all, and the shifts."""
        shifts = np.arange(len(self.targets)) * (np.ptp(self.times) + 1)
        return self.times + np.repeat(shifts, np.diff(self.starts)), shifts

    def sample(self, time: float) -> Floats:
        """Gives a row for each channel. Before its first key and after its last, a channel holds."""
        (shifted, shifts), first, last = self._searchable, self.starts[:-1], self.starts[1:] - 1
        before = np.clip(np.searchsorted(shifted, time + KEY_TOLERANCE + shifts, side="right") - 1, first, last)
        if self.interpolation == "STEP":
            return self.values[before]
        after = np.minimum(before + 1, last)
        span = (self.times[after] - self.times[before])[:, None]
        t = np.clip((time - self.times[before, None]) / np.maximum(span, 1e-30), 0, 1)
        start, end = self.values[before], self.values[after]
        if self.interpolation == "LINEAR":
            return slerp(start, end, t) if self.is_rotation else start * (1 - t) + end * t
        return (
            (2 * t**3 - 3 * t**2 + 1) * start[:, 1]
            + span * (t**3 - 2 * t**2 + t) * start[:, 2]
            + (3 * t**2 - 2 * t**3) * end[:, 1]
            + span * (t**3 - t**2) * end[:, 0]
        )


@frozen
class AnimationClip:
    """A clip is one animation of a model, or several that play together."""

    duration: float
    channels: tuple[Channels, ...]

    def state(self, rest: Floats, time: float) -> Floats:
        """Gives `rest` with all that this clip animates set to what it is at `time`."""
        state = rest.copy()
        for channels in self.channels:
            state[channels.targets] = channels.sample(time)
        return state


def slerp(start: Floats, end: Floats, share: Floats | float) -> Floats:
    """Interpolates rows of quaternions spherically, the short way round."""
    start, end = unit(start.astype(float)), unit(end.astype(float))
    cosine = np.einsum("ni,ni->n", start, end)[:, None]
    turns = np.arccos(np.minimum(np.abs(cosine), 1)) / np.pi
    leaving, arriving = (part * np.sinc(part * turns) / np.sinc(turns) for part in (1 - share, share))
    return leaving * start + np.where(cosine < 0, -arriving, arriving) * end


def node_rows(state: Floats, nodes: int) -> Floats:
    """Gives a view of the state with a row for each node."""
    return state[: nodes * NODE_WIDTH].reshape(nodes, NODE_WIDTH)


def blend(old: Floats, new: Floats, share: float, nodes: int) -> Floats:
    """Gives the state that is `share` of the way from one to another."""
    state = old * (1 - share) + new * share
    turns = (node_rows(one, nodes)[:, ROTATION] for one in (old, new))
    node_rows(state, nodes)[:, ROTATION] = slerp(next(turns), next(turns), share)
    return state


def node_matrices(rows: Floats) -> Floats:
    """Gives a matrix for each node's row: it scales, then turns, then moves."""
    quaternions = unit(rows[:, ROTATION])
    cross = np.cross(np.eye(3), quaternions[:, None, :3])
    matrices = np.tile(np.eye(4), (len(rows), 1, 1))
    turns = np.eye(3) + 2 * quaternions[:, 3, None, None] * cross + 2 * cross @ cross
    matrices[:, :3, :3], matrices[:, :3, 3] = turns * rows[:, None, SCALE], rows[:, TRANSLATION]
    return matrices


def inherited(parents: Ints, matrices: Floats) -> Floats:
    """Gives each node's matrix under those of all its ancestors. Each step doubles how far up a node has looked."""
    matrices, above = matrices.copy(), parents.copy()
    while len(rows := np.flatnonzero(above >= 0)):
        matrices[rows] = matrices[above[rows]] @ matrices[rows]
        above[rows] = above[above[rows]]
    return matrices
