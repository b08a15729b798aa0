"""The limits count what shows only briefly, and all that shows at once."""

import subprocess

import pytest
from imageio_ffmpeg import get_ffmpeg_exe
from support import scene_of

from vfxrender.document.document import Document
from vfxrender.errors import InputError

GRASS = {"grass": {"density": 1.2e7, "far": 9, "near": 9}}
OVER_HALF = {
    "triangles": {"mesh": "knot", "repeat": {"grid": [100, 1, 60]}},
    "pieces": {"mesh": "plane", "repeat": {"scatter": 300_000}},
    "blades": {"mesh": "plane", "effects": [GRASS]},
}


def test_what_shows_for_a_moment_counts():
    knots = {"mesh": "knot", "repeat": {"grid": [100, 10, 100]}, "visible": {"keys": {0: 0, 10.05: 1, 10.2: 0}}}
    with pytest.raises(InputError, match="921,600,000 triangles"):
        scene_of(objects={"knots": knots}, duration=60)


def refuses_only_together(part, noun):
    cut, faded = part | {"duration": 1}, part | {"duration": 1, "transition": {"fade": {"duration": 0.4}}}
    light = {"duration": 1, "transition": {"fade": {"duration": 0.4}}}
    Document.open({"shots": [cut, cut, light, faded]}).scene()
    for together in ({"panes": [cut, cut]}, {"shots": [cut, faded]}, {"panes": [cut, {"shots": [light, cut]}]}):
        with pytest.raises(InputError, match=f"show together at .* {noun} between them"):
            Document.open(together).scene()


@pytest.mark.parametrize("noun", OVER_HALF)
def test_panes_and_transitions_add_up(noun):
    refuses_only_together({"objects": {"it": OVER_HALF[noun]}}, noun)


def test_videos_add_up(tmp_path):
    path = str(tmp_path / "a.mp4")
    subprocess.run([get_ffmpeg_exe(), "-v", "error", "-f", "lavfi", "-i", "color=s=16x16:d=0.2", path], check=True)
    cards = {f"card{n}": {"mesh": {"video": path, "speed": 1 + n}} for n in range(16)}
    refuses_only_together({"objects": cards, "background": {"video": path, "speed": 0.5}}, "34 videos")
