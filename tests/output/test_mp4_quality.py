import numpy as np
import pytest
from recordings import ffmpeg

import vfxrender

BT709 = "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p"


def luma(*source, filters="null"):
    return np.frombuffer(ffmpeg(*source, "-vf", f"{filters},extractplanes=y", "-f", "rawvideo", "-"), np.uint8)


@pytest.mark.parametrize("camera", [{}, {"orbit": {"from": 0, "to": 120}}], ids=["still", "turning"])
def test_an_mp4_is_within_a_decibel_and_a_quarter_more_bytes_of_the_medium_preset(tmp_path, camera):
    objects = {
        "knot": {"mesh": "knot"},
        "box": {"mesh": "box", "scale": 0.4, "position": [1, 0, 0], "effects": ["squash"]},
    }
    scene = {"size": "320x180", "duration": 2, "fps": 30, "shadows": False, "camera": camera, "objects": objects}
    ours, medium = tmp_path / "ours.mp4", tmp_path / "medium.mp4"
    vfxrender.render(scene, [ours, tmp_path / "{frame}.png"], jobs=1)
    frames = ("-framerate", "30", "-i", tmp_path / "%04d.png")
    ffmpeg(*frames, "-vf", BT709, "-preset", "medium", "-crf", "18", "-threads", "1", medium)
    exact = luma(*frames, filters=BT709).astype(float)
    our_error, medium_error = (np.mean((luma("-i", path) - exact) ** 2) for path in (ours, medium))
    assert 10 * np.log10(our_error / medium_error) < 1
    assert ours.stat().st_size < 1.25 * medium.stat().st_size
