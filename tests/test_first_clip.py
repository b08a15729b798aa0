import numpy as np
from support import scene_of

import vfxrender


def test_a_four_line_scene_is_in_frame_and_moves():
    first, *_, last = vfxrender.frames(scene_of("objects: {hero: {mesh: knot, effects: [black_hole]}}"))
    coral = first[..., 0].astype(int) - first[..., 2] > 60
    assert np.ptp(np.nonzero(coral)[0]) > 120 / 3
    assert not coral[[0, -1]].any() and not coral[:, [0, -1]].any()
    assert (last[..., 0].astype(int) - last[..., 2] < 10).all()
