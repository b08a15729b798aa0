"""Each feature of the picture looks as its stored frame does. `python scripts/golden.py NAME` writes that frame."""

import pytest
from goldens import FOLDER, NAMES, TOLERANCE, Distance, drawn, stored


@pytest.mark.parametrize("name", NAMES)
def test_the_look_holds(name):
    distance = Distance.between(drawn(name), stored(FOLDER / f"{name}.png"))
    assert distance.share_of(TOLERANCE) < 1, distance


def test_each_stored_frame_has_its_scene():
    assert sorted(path.stem for path in FOLDER.glob("[!_]*.png")) == NAMES
