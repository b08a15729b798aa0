"""Converts colours between linear light and sRGB, and weighs their channels."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])  # the shares of red, green and blue in BT.709


def linear_from_srgb(encoded: ArrayLike) -> NDArray[np.float64]:
    value = np.clip(np.asarray(encoded, float), 0, None)
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def srgb_from_linear(linear: ArrayLike) -> NDArray[np.float64]:
    value = np.clip(np.asarray(linear, float), 0, None)
    return np.where(value <= 0.0031308, value * 12.92, 1.055 * value ** (1 / 2.4) - 0.055)
