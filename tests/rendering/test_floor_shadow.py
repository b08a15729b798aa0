"""The floor's shadow is smooth where it is soft, and stays sharp where it is not."""

import numpy as np
from support import picture


def test_the_far_end_of_a_boxs_shadow_has_no_steps():
    green = picture(objects={"it": {"mesh": "box"}}, size="1280x720")[450:530, 1080:1260, 1]
    profiles = green.reshape(4, 20, -1, 4).mean(axis=(1, 3))  # four strips along the shadow, without their dither
    assert np.ptp(profiles, axis=1).min() > 25
    assert np.abs(np.diff(profiles, 2)).max() < 1  # with four patterns of samples it bends by 1.6 codes


def test_a_hard_shadow_keeps_its_edge():
    sun = [{"direction": [1, -1, 0], "softness": 0}, {"type": "ambient", "intensity": 0.2}]
    camera = {"projection": "orthographic", "height": 2, "position": [1.5, 9, 0.01], "target": [1.5, 0, 0]}
    row = picture(objects={"it": {"mesh": "box"}}, lights=sun, camera=camera, background="white")[60, 70:90, 1]
    share = (row - row.min()) / np.ptp(row)
    assert np.ptp(row) > 50 and ((share > 0.05) & (share < 0.95)).sum() <= 3
