"""Measures a clip's finished mix for `sound()` and `beat()`: the power in each band over time, and its onsets."""

from __future__ import annotations

import pickle
import tempfile
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vfxrender.analysis.mix import has_sound, mix_of, playthroughs
from vfxrender.arrays import Floats
from vfxrender.assets.sound import RATE
from vfxrender.scene.clips.scene import Scene
from vfxrender.values.hearing import STEPS, MeasuredLevels
from vfxrender.workers.scratch import scratch_folder

_WINDOW, _HOP = 2048, RATE // STEPS  # samples; the window is 43 ms, and tells 23 Hz apart
_HANN = np.hanning(_WINDOW + 1)[:-1].astype(np.float32)
_BINS = np.unique(np.r_[0, np.rint(np.geomspace(1, _WINDOW // 2 + 1, 241))]).astype(int)
"""The bands lie between these bins of the spectrum: 24 to the octave, or single bins where those are wider."""
_EDGES = np.maximum(_BINS - 0.5, 0) * RATE / _WINDOW
_LONGEST_FRAME = 0.1  # seconds

# Onsets are found in wider bands, which noise and vibrato disturb less.
_WIDE = np.unique(np.searchsorted(_EDGES, np.r_[0, np.geomspace(80, 16_000, 17)]))
_QUIETEST = 0.035  # of the loudest amplitude; a band's changes count as ratios above this, and hardly at all below it
_FLUTTER = 0.7 / np.sqrt(np.diff(_BINS[_WIDE]))  # how far steady noise may rise in each, which is less in a wide one
_LEAST_RISE = 0.7
_LEAST_SHARE, _NEARBY = 0.2, 40  # a rise is at least this share of the greatest within so many steps
_APART = 7  # steps


def levels_of(scene: Scene) -> MeasuredLevels:
    frame = min(1 / min(output.fps or scene.fps for output in scene.output), _LONGEST_FRAME)
    if not has_sound(scene):
        return measured([], frame)
    with tempfile.TemporaryDirectory(dir=scratch_folder()) as folder:
        return measured(mix_of(scene, scene.fps, range(scene.timeline().frames), Path(folder, "sound")), frame)


def mix_identity(scene: Scene) -> Hashable:
    """Gives a key that is equal for two readings whose levels are the same, as after most changes in the preview."""
    played = []
    for sound, *timing in playthroughs(scene, scene.fps, 0, range(scene.timeline().frames)):
        keys = vars(sound) | {"volume": pickle.dumps((sound.volume.curve, sound.volume.constant)), "where": None}
        played.append((*keys.values(), *timing))
    return scene.timeline(), tuple(output.fps for output in scene.output), *played


def measured(blocks: Iterable[Floats], frame: float) -> MeasuredLevels:
    """`blocks` are stereo samples at `RATE`, and `frame` is the length of a frame in seconds."""
    powers = np.concatenate(list(_powers(blocks)))
    powers /= powers[:, -1].max() or 1
    return MeasuredLevels(_EDGES, powers, _onsets(powers), frame)


def _powers(blocks: Iterable[Floats]) -> Iterator[Floats]:
    """Gives the power below each edge, in a window round each step. Both channels count, whatever their phases."""
    margin = np.zeros((2, _WINDOW // 2), np.float32)
    pending = margin
    for block in chain((block.T for block in blocks), [margin]):
        pending = np.concatenate([pending, block], axis=1)
        if pending.shape[1] >= _WINDOW:
            spectra = np.fft.rfft(sliding_window_view(pending, _WINDOW, axis=1)[:, ::_HOP] * _HANN)
            bins = (spectra.real**2 + spectra.imag**2).sum(axis=0)
            bins[:, [0, -1]] /= 2  # the others stand for their negative frequencies too
            yield np.pad(np.add.reduceat(bins, _BINS[:-1], axis=1).cumsum(axis=1), ((0, 0), (1, 0)))
            pending = pending[:, len(bins) * _HOP :]


def _onsets(powers: Floats) -> Floats:
    """Finds the peaks of the spectral flux, which is how much louder all the bands have just become."""
    before = 8  # steps of silence ahead of the clip
    bands = np.pad(np.maximum(np.diff(powers[:, _WIDE], axis=1), 0), ((before, 0), (0, 0)))
    loudness = np.log1p(np.sqrt(bands) / _QUIETEST)
    # A band must pass all that it has lately been, so that tones which beat against one another make no onsets.
    lately = sliding_window_view(loudness[:-2], before - 1, axis=0).max(axis=2)
    flux = np.maximum(loudness[before:] - lately - _FLUTTER, 0).sum(axis=1)
    is_peak = (flux >= _greatest(flux, _APART)) & (flux >= _LEAST_SHARE * _greatest(flux, _NEARBY))
    steps = np.flatnonzero(is_peak & (flux >= _LEAST_RISE))
    # A tone that is cut off clicks, but what follows is quieter. So does the clip's own end.
    total = np.pad(powers[:, -1], (5, 3))
    steps = steps[(total[steps + 8] >= 0.5 * total[steps]) & (np.diff(steps, prepend=-_APART - 1) > _APART)]
    left, middle, right = (np.pad(flux, 1, "edge")[steps + offset] for offset in range(3))
    between = (right - left) / np.maximum(4 * middle - 2 * left - 2 * right, 1e-9)  # the top of a parabola
    return np.maximum((steps + between) / STEPS, 0)


def _greatest(values: Floats, reach: int) -> Floats:
    return sliding_window_view(np.pad(values, reach), 2 * reach + 1).max(axis=1)
