"""Parses numbers that are written as text, in bulk."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray


def numbers(text: bytes, dtype: type = float) -> NDArray[Any] | None:
    """Gives all the words of `text` as numbers, or None if one is not a number."""
    if text.isspace():  # which NumPy reads as one number
        return np.empty(0, dtype)
    try:
        with warnings.catch_warnings(action="error"):  # NumPy before 2.3 only warns
            return np.fromstring(text, dtype, sep=" ")
    except (ValueError, DeprecationWarning):
        return None
