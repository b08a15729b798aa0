"""These are the names of the NumPy array types that modules pass to one another."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
"""A picture is (height, width, 4), with the top row first. Its values are sRGB with straight alpha."""
