"""Reads a glTF file's rig and its clips. That is done only for a scene that poses the model."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.assets.models.gltf.entries import Entry
from vfxrender.assets.models.gltf.model import Contents
from vfxrender.assets.models.gltf.rigging import MorphWeights, read_rig
from vfxrender.assets.models.source import Source
from vfxrender.files import Files
from vfxrender.geometry.clips import NODE_WIDTH, ROTATION, SCALE, TRANSLATION, AnimationClip, Channels, Interpolation
from vfxrender.geometry.rig import Rig

_PATHS = {"translation": TRANSLATION, "rotation": ROTATION, "scale": SCALE, "weights": None}
_INTERPOLATIONS = {word: word for word in get_args(Interpolation)}


class _Channel(NamedTuple):
    targets: range
    times: Floats
    values: Floats


class Animations:
    """Reads the rig and the clips of one file. It gives no warnings, since those came when its mesh was read."""

    def __init__(self, path: Path, files: Files) -> None:
        self._source = Source(path, files, lambda _: None)
        with np.errstate(all="ignore"):
            self._contents = Contents(self._source)
        self._weights, self._key_count = MorphWeights(self._contents), 0

    def rig(self, *, with_tangents: bool) -> Rig:
        with np.errstate(all="ignore"):
            return read_rig(self._contents, self._weights, with_tangents=with_tangents)

    def clip(self, index: int) -> AnimationClip:
        animation, duration = self._contents.root.children("animations")[index], 0.0
        samplers = animation.children("samplers")
        alike: dict[tuple[Interpolation, bool, int], list[_Channel]] = defaultdict(list)
        for channel in animation.children("channels"):
            if (number := channel.whole("sampler")) >= len(samplers):
                raise channel.invalid("sampler", f"refers to samplers[{number}], which is not there")
            sampler, target = samplers[number], channel.child("target")
            times, targets = self._times(sampler), self._targets(target)
            duration = max(duration, float(times[-1]))
            if targets:
                interpolation, path = sampler.choice("interpolation", _INTERPOLATIONS, "LINEAR"), target.text("path")
                shape = (len(times), 3, len(targets)) if interpolation == "CUBICSPLINE" else (len(times), len(targets))
                values = self._values(sampler, shape, 1 if path == "weights" else len(targets))
                alike[interpolation, path == "rotation", len(targets)].append(_Channel(targets, times, values))
        return AnimationClip(duration, tuple(_together(*kind[:2], channels) for kind, channels in alike.items()))

    def _targets(self, target: Entry) -> range | None:
        """Gives what a channel sets in a state. It is None for an extension's channel, or weights of nothing drawn."""
        if "node" not in target or target.text("path") == "pointer":
            return None
        node = target.target("node", "nodes").index
        if (columns := target.choice("path", _PATHS)) is None:
            return self._weights.places.get(node)
        return range(node * NODE_WIDTH, (node + 1) * NODE_WIDTH)[columns]

    def _times(self, sampler: Entry) -> Floats:
        times = self._read(sampler, "input", 1)[:, 0].astype(float)
        if not len(times) or (np.diff(times) < 0).any():
            raise sampler.invalid("input", "must be one or more times, in rising order")
        return times

    def _values(self, sampler: Entry, shape: tuple[int, ...], width: int) -> Floats:
        values, needed = self._read(sampler, "output", width), int(np.prod(shape)) // width
        if len(values) != needed:
            raise sampler.invalid("output", f"has {len(values):,} elements, and its {shape[0]:,} keys need {needed:,}")
        return values.reshape(shape)

    def _read(self, sampler: Entry, key: str, width: int) -> Floats:
        accessor = sampler.target(key, "accessors")
        self._key_count += accessor.whole("count")
        self._source.check_count(self._key_count, limits.MODEL_KEYS, "times and values of animation keys")
        values = self._contents.buffers.floats(accessor, (width,))
        self._source.check_numbers(values, f"key in {sampler.path}")
        return values


def _together(interpolation: Interpolation, is_rotation: bool, channels: list[_Channel]) -> Channels:
    targets, times, values = zip(*channels, strict=True)
    starts = np.cumsum([0, *map(len, times)])
    return Channels(
        interpolation, is_rotation, np.array(targets), starts, np.concatenate(times), np.concatenate(values)
    )
