"""A clip's picture effect that reads depth stays on the objects while a transition moves them."""

import numpy as np
import pytest

from vfxrender.document.document import Document
from vfxrender.source import open_source

OUTLINE = [{"outline": {"width": 0.03}}]


def frames(numbers, **keys):
    scene = Document.open({"size": "128x72", "fps": 10, "quality": "draft"} | keys).scene()
    return np.array(list(open_source(scene).frames(numbers)), int)


def shots(transition, **own):
    first, second = ({"duration": 1, "objects": {"it": {"mesh": mesh}}} | own for mesh in ("box", "cone"))
    return {"shots": [first, second | {"transition": {transition: {"duration": 0.8}}}]}


@pytest.mark.parametrize("transition", ["push", "fade", "fold"])
@pytest.mark.parametrize("nested", [lambda clip: clip, lambda clip: {"panes": [clip]}], ids=["shots", "pane"])
def test_an_outline_goes_along_with_its_shot(transition, nested):
    wanted, plain = frames([4, 5, 7], **shots(transition, post=OUTLINE)), frames([4, 5, 7], **shots(transition))
    assert (np.abs(wanted - plain).max(axis=(1, 2, 3)) > 60).all()
    found = frames([4, 5, 7], **nested(shots(transition)), post=OUTLINE)
    assert (np.abs(found - wanted) > 8).mean() < 0.002


def test_it_keeps_the_clock_of_the_whole_clip():
    late = [{"outline": {"width": {"keys": {0: 0, 1.05: 0.03}, "ease": "step"}}}]
    found, plain = frames([10, 11], **shots("push"), post=late), frames([10, 11], **shots("push"))
    assert np.abs(found - plain).max(axis=(1, 2, 3)).tolist() == [pytest.approx(0, abs=1), pytest.approx(200, abs=60)]
