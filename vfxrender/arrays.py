"""Names for the NumPy array types that cross module borders."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Pixels = NDArray[np.uint8]
"""Rows top first. A picture is (height, width, 4): sRGB with straight alpha."""
