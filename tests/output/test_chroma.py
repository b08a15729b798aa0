"""A video's chroma sits where its tag says, whether a shader or ffmpeg has subsampled it."""

import re

import numpy as np
import pytest
from output.playback import played, slider
from recordings import ffmpeg

import vfxrender

TAGGED_PLACES = {"left": (0, 0.5), "center": (0.5, 0.5)}  # of the first chroma sample, in luma samples


@pytest.mark.parametrize("beside", [[], ["a.apng"]], ids=["shader", "ffmpeg"])
def test_chroma_is_centred_on_the_luma_when_read_as_tagged(tmp_path, monkeypatch, beside):
    monkeypatch.chdir(tmp_path)
    outputs = [{"path": name, "crf": 1} for name in ("a.mp4", "a.webm")]
    vfxrender.render(slider(duration=0.5, output=outputs + beside))
    for path in (tmp_path / "a.mp4", tmp_path / "a.webm"):
        planes = np.frombuffer(ffmpeg("-i", path, "-f", "rawvideo", "-"), np.uint8).reshape(5, -1).astype(float)
        luma, red = planes[:, : 96 * 64].reshape(5, 64, 96), planes[:, -48 * 32 :].reshape(5, 32, 48)
        first = TAGGED_PLACES[re.search(r" cl:(\w+)", played(path).facts)[1]]
        assert np.abs(centroid(luma) - (2 * centroid(red) + first)).max() < 0.1


def centroid(planes):
    """The mean x and y of what differs from the background."""
    weights = (planes - planes[:, -1:, -1:]).sum(axis=0)
    return np.array([np.average(grid, weights=weights) for grid in np.indices(weights.shape)[::-1]])
