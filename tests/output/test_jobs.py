import subprocess
import sys
import time

import numpy as np
import psutil
import pytest
from output.playback import centres, played, saved, slider
from support import command_of

import vfxrender
from vfxrender.gpu.gl.device import open_device
from vfxrender.job import plan
from vfxrender.job.plan import Machine, Plan, Task
from vfxrender.job.run import run
from vfxrender.job.targets import targets_of
from vfxrender.job.workers import drawing_pool, start_for_shots

SCENE = slider(fps=29.97, duration=0.47)  # 14 frames: segments of 5, 4 and 5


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
    def as_on_a_gpu(scene, frame_set, machine, jobs):
        made = plan.plan_of(scene, frame_set, Machine(6, draws_on_cpu=False), jobs)
        assert [len(task.queues) for task in made.tasks] == [3]
        return made

    monkeypatch.setattr(plan, "_GPU_FRAMES", 4)
    monkeypatch.setattr(plan, "_VP9_FRAMES", 4)
    monkeypatch.setattr("vfxrender.job.local.plan_of", as_on_a_gpu)
    scene = SCENE | {"background": background}
    vfxrender.render(scene, [tmp_path / name], jobs=1)
    frames, exact = played(tmp_path / name).frames, np.array(list(vfxrender.frames(scene)), int)
    assert np.abs(frames[..., 3] - exact[..., 3]).max() <= 16
    assert centres(frames * (frames[..., 3:] > 127)) == pytest.approx(centres(exact), abs=0.7)


def test_the_bytes_depend_on_the_segments_and_not_on_how_they_are_dealt_out(tmp_path, monkeypatch):
    shots = [{"duration": 0.8, "background": color} for color in ("navy", "teal", "maroon")]
    shots[2]["transition"] = {"fade": {"duration": 0.4}}
    scene, names = {"size": "32x32", "fps": 10, "quality": "draft", "shots": shots}, ["a.mp4", "a.apng", "{frame}.png"]

    def files(folder, deal):
        def planned(scene, frame_set, machine, jobs):
            segments = plan.cut_at_shots(scene, frame_set, machine)
            assert [len(segment.frames) for segment in segments] == [8, 4, 4, 4]
            return Plan(frame_set, segments, [deal(frame_set, segments)])

        monkeypatch.setattr("vfxrender.job.local.plan_of", planned)
        report = vfxrender.render(scene, [tmp_path / folder / name for name in names])
        return [one.path.read_bytes() for one in report.outputs]

    in_order = files("1", lambda frame_set, segments: Task(frame_set, [segments]))
    assert files("2", lambda frame_set, segments: Task(frame_set, [segments[2:], segments[1::-1]], 2)) == in_order
    video, exact = played(tmp_path / "1/a.mp4"), np.array(list(vfxrender.frames(scene)), int)
    assert np.abs(video.frames - exact).max() <= 4 and video.seconds == pytest.approx([0.1] * 20, abs=0.011)
    assert (played(tmp_path / "1/a.apng").frames[[0, -1]] == exact[[0, -1]]).all()


def test_a_script_needs_no_main_guard(tmp_path):
    saved(tmp_path / "s.yaml", SCENE)
    (tmp_path / "script.py").write_text("import vfxrender\nprint('ran')\nvfxrender.render('s.yaml', 'a.gif', jobs=2)\n")
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("ran\n", "")
    assert len(played(tmp_path / "a.gif").frames) == 14


@pytest.fixture
def three_in_turns(monkeypatch):
    if not open_device().profile.competes_for_cores:
        pytest.skip("processes take turns only on a CPU")
    monkeypatch.setattr(plan, "_BUSY_COST", 1)
    monkeypatch.setattr(plan, "_CPU_FRAMES", 4)
    monkeypatch.setattr("vfxrender.job.local.cores", lambda: 3)


def drawing_workers():
    return {one for one in psutil.Process().children() if "vfxrender.job.drawing" in command_of(one)}


def wait_for_a_helper(folder):
    """Holds up the first process until another has claimed a frame, or it might draw a short clip alone."""
    (claims,), end = folder.rglob("*.turns"), time.monotonic() + 60
    while not any(claims.read_bytes()):
        assert time.monotonic() < end
        time.sleep(0.01)


def test_processes_that_take_turns_give_the_file_of_one(tmp_path, three_in_turns):
    names, workers = ["a.mp4", "a.apng", "still.png"], set()

    def note_workers(done, _):
        workers.update(drawing_workers())
        if done == 1:
            wait_for_a_helper(tmp_path)

    alone = vfxrender.render(SCENE, [tmp_path / "1" / name for name in names], jobs=1)
    shared = vfxrender.render(SCENE, [tmp_path / "3" / name for name in names], progress=note_workers)
    assert len(workers) == 2
    assert [one.path.read_bytes() for one in shared.outputs] == [one.path.read_bytes() for one in alone.outputs]


def test_a_worker_that_dies_in_its_turn_fails_the_render(tmp_path, three_in_turns):
    def kill_workers(*_):
        wait_for_a_helper(tmp_path)
        for one in drawing_workers():
            one.kill()

    with pytest.raises(vfxrender.WorkError, match="a worker process crashed"):
        vfxrender.render(slider(duration=100, size="640x360"), tmp_path / "a.mp4", progress=kill_workers)
    assert not list(tmp_path.iterdir())


def test_a_helper_that_cannot_draw_at_all_is_done_without(tmp_path, three_in_turns, monkeypatch):
    alone = vfxrender.render(SCENE, tmp_path / "1.mp4", jobs=1)
    monkeypatch.setenv("GLCONTEXT_DEVICE_INDEX", "30")  # this process has its device already
    shared = vfxrender.render(SCENE, tmp_path / "3.mp4")
    assert shared.outputs[0].path.read_bytes() == alone.outputs[0].path.read_bytes()


def rendered(keys, path, *, is_helped=False, **how):
    """Gives the bytes of a scene's file. With `is_helped`, another process draws some of its frames."""

    def progress(done, _):
        if is_helped and done == 1:
            wait_for_a_helper(path.parent)

    scene = vfxrender.load(keys | {"output": str(path)})
    run(scene, targets_of(scene), cache="off", progress=progress, **how)
    return path.read_bytes()


def test_a_pools_workers_go_on_to_the_next_clip_and_keep_nothing_of_the_last(tmp_path, three_in_turns):
    red, blue = (SCENE | {"background": color} for color in ("red", "blue"))
    with drawing_pool() as pool:
        rendered(red, tmp_path / "a.mp4", jobs=None, pool=pool, is_helped=True)
        first = drawing_workers()
        second = rendered(blue, tmp_path / "b.mp4", jobs=None, pool=pool, is_helped=True)
        assert len(first) == 2 and drawing_workers() == first
    assert not drawing_workers()
    assert second == rendered(blue, tmp_path / "c.mp4", jobs=1)


def test_spare_cores_help_with_the_file_of_one_process(tmp_path, three_in_turns):
    helped = rendered(SCENE, tmp_path / "a.mp4", jobs=1, takes_spare_cores=True, is_helped=True)
    assert helped == rendered(SCENE, tmp_path / "b.mp4", jobs=1)


def test_workers_that_opened_the_device_ahead_draw_the_same_shots(tmp_path, monkeypatch):
    keys = {"size": "64x48", "shots": [{"background": color, "duration": 0.5} for color in ("red", "green", "blue")]}
    monkeypatch.setattr("vfxrender.job.workers.cores", lambda: 8)
    with drawing_pool() as pool:
        start_for_shots(pool, "auto")
        early = drawing_workers()
        ahead = rendered(keys, tmp_path / "a.mp4", jobs=3, pool=pool)
        assert len(early) == 3 and len(drawing_workers()) == 2 and drawing_workers() < early
    assert ahead == rendered(keys, tmp_path / "b.mp4", jobs=1)


def test_a_device_that_is_missing_is_no_failure_of_a_worker_that_opens_it_ahead(monkeypatch):
    monkeypatch.setattr("vfxrender.job.workers.cores", lambda: 8)
    with drawing_pool() as pool:
        start_for_shots(pool, "30")
        with pool.worker() as worker:
            assert worker.call("vfxrender.job.drawing:open_ahead", "auto", 1) is None
