"""Converts the colours of videos and photos to sRGB, from the primaries and transfer functions of ITU-T H.273."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats
from vfxrender.color import linear_from_srgb

BT709, BT2020 = 1, 9  # the codes of two sets of primaries
PQ, HLG = 16, 18  # and of the two transfer functions for high dynamic range (HDR)

_D65, _C = (0.3127, 0.329), (0.31, 0.316)
_SMPTE_C, _P3 = (0.63, 0.34, 0.31, 0.595, 0.155, 0.07), (0.68, 0.32, 0.265, 0.69, 0.15, 0.06)
_CHROMATICITIES = {
    BT709: (0.64, 0.33, 0.3, 0.6, 0.15, 0.06, *_D65),
    4: (0.67, 0.33, 0.21, 0.71, 0.14, 0.08, *_C),  # NTSC of 1953
    5: (0.64, 0.33, 0.29, 0.6, 0.15, 0.06, *_D65),  # PAL
    6: (*_SMPTE_C, *_D65),
    7: (*_SMPTE_C, *_D65),
    8: (0.681, 0.319, 0.243, 0.692, 0.145, 0.049, *_C),  # film
    BT2020: (0.708, 0.292, 0.17, 0.797, 0.131, 0.046, *_D65),
    10: (1, 0, 0, 1, 0, 0, 1 / 3, 1 / 3),  # CIE XYZ
    11: (*_P3, 0.314, 0.351),  # DCI-P3
    12: (*_P3, *_D65),  # Display P3
    22: (0.63, 0.34, 0.295, 0.605, 0.155, 0.077, *_D65),  # EBU 3213
}
_BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])
_WHITE_NITS = 203  # of white paper in HDR, by ITU-R BT.2408
_PEAK_NITS = {PQ: 10_000, HLG: 1_000}
_KNEE = 0.65  # of white; tone mapping leaves what is darker as it is


def _from_pq(signal: Floats) -> Floats:
    power = signal ** (32 / 2523)
    share = (np.maximum(power - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * power)) ** (8192 / 1305)
    return share * (_PEAK_NITS[PQ] / _WHITE_NITS)


def _from_hlg(signal: Floats) -> Floats:
    """HLG encodes the light of the scene, which a display raises to the power of 1.2 by its luminance."""
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    return scene * (scene @ [0.2627, 0.678, 0.0593])[..., None] ** 0.2 * (_PEAK_NITS[HLG] / _WHITE_NITS)


# Browsers show every other transfer function, BT.709's among them, as if it were sRGB's.
_TRANSFERS: dict[int, Callable[[Floats], Floats]] = {
    4: lambda signal: signal**2.2,
    5: lambda signal: signal**2.8,
    7: lambda signal: np.where(signal < 0.0912, signal / 4, ((signal + 0.1115) / 1.1115) ** (1 / 0.45)),
    8: lambda signal: signal,
    9: lambda signal: (signal > 0) * 10 ** (2 * (signal - 1)),
    10: lambda signal: (signal > 0) * 10 ** (2.5 * (signal - 1)),
    PQ: _from_pq,
    17: lambda signal: signal**2.6 * (52.37 / 48),
    HLG: _from_hlg,
}


class ColorSpace(NamedTuple):
    """Says what red, green and blue stand for, by the codes of H.273. A code that is not known means sRGB's."""

    primaries: int
    transfer: int

    @property
    def is_srgb(self) -> bool:
        return self.transfer not in _TRANSFERS and (self.primaries == BT709 or self.primaries not in _CHROMATICITIES)

    def linear_srgb(self, signal: Floats) -> Floats:
        """Converts (..., 3) values from 0 to 1, and tone-maps HDR. What sRGB cannot show is left outside that range."""
        light = _TRANSFERS.get(self.transfer, linear_from_srgb)(signal)
        is_hdr = self.transfer in _PEAK_NITS
        light = light @ srgb_matrix(_CHROMATICITIES.get(self.primaries, _CHROMATICITIES[BT2020 if is_hdr else BT709])).T
        return _tone_mapped(light, _PEAK_NITS[self.transfer] / _WHITE_NITS) if is_hdr else light


def srgb_matrix(chromaticities: Sequence[float]) -> Floats:
    """Gives the matrix to linear sRGB from the space with this x and y of red, green, blue and white."""
    return np.linalg.solve(_cone_matrix(_CHROMATICITIES[BT709]), _cone_matrix(chromaticities))


def _cone_matrix(chromaticities: Sequence[float]) -> Floats:
    """Gives the matrix to the responses of the eye's cones, once they have adapted to the space's white."""
    x, y = np.reshape(chromaticities, (4, 2)).T
    cones = _BRADFORD @ [x, y, 1 - x - y]
    primaries, white = cones[:, :3], cones[:, 3]
    return primaries * np.linalg.solve(primaries, white) / white[:, None]


def _tone_mapped(light: Floats, peak: float) -> Floats:
    """Bends the brightest channel so that `peak` becomes 1, and scales the others with it, which keeps the hue."""
    brightest = np.maximum(light.max(axis=-1, keepdims=True), _KNEE)
    over, most = (brightest - _KNEE) / (1 - _KNEE), (peak - _KNEE) / (1 - _KNEE)
    bent = np.minimum(over * (1 + over / most**2) / (1 + over), 1)  # Reinhard's curve with a white point
    return light * (_KNEE + (1 - _KNEE) * bent) / brightest
