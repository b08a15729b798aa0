import subprocess
import sys

import numpy as np
import psutil
import pytest
from output.playback import centres, played, saved, slider

import vfxrender
from vfxrender.gpu.gl.device import open_device
from vfxrender.job import division
from vfxrender.job.targets import plan

SCENE = slider(fps=29.97, duration=0.47)  # 14 frames: stretches of 4, 5 and 5


def test_workers_give_the_same_frames_and_no_seam(tmp_path):
    names = ["a.gif", "a.webp", "{frame}.png", "a.mp4", "a.webm", "a.mov", "still.png"]
    drawn = []
    alone = vfxrender.render(SCENE, [tmp_path / "1" / name for name in names], jobs=1)
    shared = vfxrender.render(
        SCENE, [tmp_path / "3#?" / n for n in names], jobs=3, progress=lambda n, _: drawn.append(n)
    )
    assert drawn == list(range(1, 16)) and shared.triangles == alone.triangles == 12
    for one, other in zip(alone.outputs, shared.outputs, strict=True):
        if one.path.suffix in (".gif", ".webp", ".png"):
            assert one.path.read_bytes() == other.path.read_bytes()
        else:
            a, b = played(one.path), played(other.path)
            assert centres(b.frames) == pytest.approx(centres(a.frames), abs=0.8)
            assert b.seconds[:-1] == pytest.approx([1 / 29.97] * 13, abs=0.0015 if one.path.suffix == ".webm" else 2e-5)
            assert sum(b.seconds) == pytest.approx(14 / 29.97, abs=0.011)
            assert "bt709" in b.facts.split("Output")[0]
    data = (tmp_path / "3#?/a.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


@pytest.mark.parametrize(("name", "background"), [("a.mp4", "navy"), ("a.webm", "transparent")])
def test_one_context_can_feed_several_encoders(tmp_path, monkeypatch, name, background):
    def as_on_a_gpu(frame_set, processes, cores, on_cpu):
        (job,) = division.worker_jobs_of(frame_set, processes, 6, on_cpu=False)
        assert len(job.stretches) == 3
        return [job]

    monkeypatch.setattr(division, "_GPU_STRETCH", 4)
    monkeypatch.setattr(division, "_VP9_STRETCH", 4)
    monkeypatch.setattr("vfxrender.job.run.worker_jobs_of", as_on_a_gpu)
    scene = SCENE | {"background": background}
    vfxrender.render(scene, [tmp_path / name], jobs=1)
    frames, exact = played(tmp_path / name).frames, np.array(list(vfxrender.frames(scene)), int)
    assert np.abs(frames[..., 3] - exact[..., 3]).max() <= 16
    assert centres(frames * (frames[..., 3:] > 127)) == pytest.approx(centres(exact), abs=0.7)


def frame_set_of(output="a.mp4", **keys):
    scene = vfxrender.load(slider(output=output, fps=30, **keys))
    return scene, division.frame_sets_of([division.Draft(target, []) for target in plan(scene)])[0]


@pytest.mark.parametrize(
    ("keys", "cores", "on_cpu", "processes"),
    [
        ({"size": "720p", "duration": 4}, 2, True, 2),
        ({"size": "720p", "duration": 40}, 2, True, 2),
        ({"size": "720p", "duration": 4}, 1, True, 1),
        ({"size": "720p", "duration": 0.2}, 2, True, 1),
        ({"size": "160x90", "duration": 40}, 2, True, 1),
        ({"size": "720p", "output": "a.png"}, 16, True, 1),
        ({"size": "720p", "duration": 4}, 16, False, 1),
        ({"size": "1080p", "duration": 60}, 16, False, 4),
    ],
)
def test_the_default_suits_the_machine_and_covers_each_frame_once(keys, cores, on_cpu, processes):
    scene, frame_set = frame_set_of(**keys)
    assert division.processes_for(scene, frame_set, None, cores, on_cpu=on_cpu) == processes
    worker_jobs = division.worker_jobs_of(frame_set, processes, cores, on_cpu=on_cpu)
    assert [n for job in worker_jobs for stretch in job.stretches for n in stretch] == list(frame_set.frames)


def test_a_script_needs_no_main_guard(tmp_path):
    saved(tmp_path / "s.yaml", SCENE)
    (tmp_path / "script.py").write_text("import vfxrender\nprint('ran')\nvfxrender.render('s.yaml', 'a.gif', jobs=2)\n")
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("ran\n", "")
    assert len(played(tmp_path / "a.gif").frames) == 14


@pytest.fixture
def three_in_turns(monkeypatch):
    if not open_device().is_cpu:
        pytest.skip("processes take turns only on a CPU")
    monkeypatch.setattr(division, "_BUSY_PIXELS", 1)
    monkeypatch.setattr(division, "_CPU_STRETCH", 4)
    monkeypatch.setattr("vfxrender.job.run.cores", lambda: 3)


def test_processes_that_take_turns_give_the_file_of_one(tmp_path, three_in_turns):
    names, workers = ["a.mp4", "a.apng", "still.png"], set()

    def note_workers(*_):
        workers.update(one.pid for one in psutil.Process().children() if "vfxrender.job.drawing" in one.cmdline())

    alone = vfxrender.render(SCENE, [tmp_path / "1" / name for name in names], jobs=1)
    shared = vfxrender.render(SCENE, [tmp_path / "3" / name for name in names], progress=note_workers)
    assert len(workers) == 2
    assert [one.path.read_bytes() for one in shared.outputs] == [one.path.read_bytes() for one in alone.outputs]


def test_a_worker_that_dies_in_its_turn_fails_the_render(tmp_path, three_in_turns):
    def kill_workers(*_):
        for one in psutil.Process().children():
            if "vfxrender.job.drawing" in one.cmdline():
                one.kill()

    with pytest.raises(vfxrender.WorkError, match="a worker process crashed"):
        vfxrender.render(slider(duration=100), tmp_path / "a.mp4", progress=kill_workers)
    assert not list(tmp_path.iterdir())
