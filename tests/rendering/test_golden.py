import numpy as np
import pytest
from goldens import FOLDER, TIMES, drawn
from PIL import Image


@pytest.mark.parametrize("name", TIMES)
def test_the_look_holds(name):
    """Drivers sample edges and single blades differently, so blocks of eight pixels are compared."""
    difference = drawn(name).astype(float) - np.asarray(Image.open(FOLDER / f"{name}.png"))
    blocks = np.abs(difference.reshape(18, 8, 32, 8, 3).mean(axis=(1, 3)))
    assert blocks.mean() < 1.0 and blocks.max() < 12
