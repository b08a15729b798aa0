import re
from pathlib import Path

import pytest
from support import picture

PAGE = Path(__file__).parents[2] / "docs" / "writing-effects.md"
EFFECTS = re.findall(r"```glsl\n(.*?)```", PAGE.read_text(), re.DOTALL)


@pytest.mark.parametrize("source", EFFECTS, ids=range(len(EFFECTS)))
def test_the_manuals_effects_start_from_the_plain_object_and_change_it(source, tmp_path):
    (tmp_path / "own.glsl").write_text(source)
    keys = {"shadows": False, "camera": {"position": [1, 1, 3]}}
    plain = picture(objects={"it": {"mesh": "box"}}, **keys)
    objects = {"it": {"mesh": "box", "effects": [str(tmp_path / "own.glsl")]}}
    first, last = (abs(picture(frame=frame, objects=objects, **keys) - plain).mean() for frame in (0, 9))
    assert first < 0.1 and last > 2
