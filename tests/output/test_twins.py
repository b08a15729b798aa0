import numpy as np
import pytest
from PIL import Image
from random_scenes import random_clip
from support import scene_of

import vfxrender
from vfxrender.document.document import Document
from vfxrender.gpu.renderer import Renderer
from vfxrender.job import twins
from vfxrender.source import open_source

MOVING = {"mesh": "box", "position": {"from": [-1, 0, 0], "to": [1, 0, 0]}}
SCENE = {"size": "48x32", "duration": 1, "fps": 10, "loop": "pingpong", "quality": "draft", "objects": {"box": MOVING}}
TRAIL = {"grass": {"colliders": ["box"], "density": 200}}
LOOKING_BACK = {
    "blur": {"motion_blur": 1},
    "copies": {"objects": {"box": MOVING | {"effects": [{"afterimage": {"delay": 0.1}}]}}},
    "trail": {"objects": {"box": MOVING, "lawn": {"mesh": "plane", "scale": 3, "effects": [TRAIL]}}},
}


def rendered(scene, folder, monkeypatch, jobs=1):
    """The frames that are written, and the numbers of those that this process drew."""
    drawn, draw = [], Renderer.draw
    with monkeypatch.context() as patch:
        patch.setattr(Renderer, "draw", lambda self, number: drawn.append(number) or draw(self, number))
        vfxrender.render(scene, [folder / "{frame}.png"], jobs=jobs, cache=False)
    return np.array([Image.open(path).convert("RGBA") for path in sorted(folder.iterdir())]), drawn


@pytest.mark.parametrize(("duration", "expected"), [(1, range(6)), (0.9, range(5))])
def test_the_way_back_is_not_drawn_again(tmp_path, monkeypatch, duration, expected):
    scene = SCENE | {"duration": duration}
    frames, drawn = rendered(scene, tmp_path, monkeypatch)
    assert drawn == list(expected) and np.array_equal(frames, list(vfxrender.frames(scene)))


def test_the_switch_for_reuse_and_the_limit_on_bytes_have_more_drawn(tmp_path, monkeypatch):
    monkeypatch.setattr(twins, "_MOST_BYTES", 2 * 48 * 32 * 4)
    frames, drawn = rendered(SCENE, tmp_path / "few", monkeypatch)
    assert drawn == [*range(6), 8, 9]
    monkeypatch.setenv("VFXRENDER_NO_REUSE", "1")
    plain, drawn = rendered(SCENE, tmp_path / "plain", monkeypatch)
    assert drawn == list(range(10)) and np.abs(frames.astype(int) - plain).max() <= 1


@pytest.mark.parametrize("name", LOOKING_BACK)
def test_what_shows_earlier_times_differs_on_the_way_back_and_is_drawn(tmp_path, monkeypatch, name):
    frames, drawn = rendered(SCENE | LOOKING_BACK[name] | {"quality": "standard"}, tmp_path, monkeypatch)
    assert drawn == list(range(10)) and not np.array_equal(frames[3], frames[7])


def test_subtitles_run_on(tmp_path):
    (tmp_path / "a.srt").write_text("1\n00:00:00,000 --> 00:00:00,400\nOut\n")
    assert not twins.retraces_its_frames(scene_of(SCENE, subtitles=str(tmp_path / "a.srt")))


def test_a_scene_that_is_said_to_retrace_its_frames_does():
    clips = [random_clip(seed, "64x40")[0] | {"loop": "pingpong", "quality": "draft"} for seed in range(6)]
    scenes = [Document.open(clip).scene() for clip in clips]
    scenes = [scene for scene in scenes if twins.retraces_its_frames(scene)]
    assert len(scenes) >= 3
    for scene in scenes:
        source, count = open_source(scene), scene.timeline().frames
        for number in (count // 7, count // 3):
            assert np.array_equal(source.frame(number), source.frame(count - number))
