import json
import os
import signal

import psutil
import pytest

# Python runs this in every worker. It stands in for a model that hangs its loader, and one that crashes it.
FAULTS = """
import os, signal, sys, time

def fault(event, arguments):
    if event == "open" and str(arguments[0]).endswith("hangs.png"):
        time.sleep(3600)
    if event == "open" and str(arguments[0]).endswith("crashes.png"):
        os.kill(os.getpid(), signal.SIGKILL)

if "vfxrender.workers" in sys.orig_argv:
    sys.addaudithook(fault)
    with open(os.environ["STARTS"], "a") as starts:
        starts.write("x")
"""


@pytest.fixture
def faults(project):
    project.write("faults/sitecustomize.py", FAULTS)
    return {"PYTHONPATH": str(project.folder / "faults"), "STARTS": str(project.folder / "starts")}


def test_a_scene_that_is_wrong_or_crashes_fails_alone(project, faults):
    project.image("scenes/crashes.png", "red")
    project.write("scenes/bad.glsl", "/*---\n---*/\nvoid shade(inout Surface surface, Params params) { nonsense; }")
    project.scene("scenes/a_crashes.yaml", {"texture": "crashes.png"})
    project.scene("scenes/b_wrong.yaml", fsp=3)
    project.scene("scenes/c_shader.yaml", effects=["bad.glsl"])
    project.scene("scenes/d_good.yaml")
    project.scene("scenes/e_good.yaml")
    done = project.batch(status=2, env=faults)
    assert list(done.statuses.values()) == ["failed", "failed", "failed", "rendered", "rendered"]
    crash, wrong, shader = (scene["errors"][0] for scene in done.scenes[:3])
    assert "crashed" in crash["message"]
    assert (wrong["file"], shader["file"], shader["line"]) == ("scenes/b_wrong.yaml", "scenes/bad.glsl", 3)
    assert project.outputs() == ["d_good.mp4", "e_good.mp4"]
    assert (project.folder / "starts").read_text() == "xx", "only the crash should cost a worker"


def test_the_timeout_ends_reading_and_rendering(project, faults):
    project.image("scenes/hangs.png", "red")
    project.scene("scenes/reads.yaml", {"texture": "hangs.png"})
    project.endless("scenes/renders.yaml")
    done = project.batch("--timeout", 2, "--jobs", 2, status=1, env=faults)
    assert ["timed out after 2 s" in scene["errors"][0]["message"] for scene in done.scenes] == [True, True]
    assert not project.out.exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_batch_leaves_nothing_and_resumes(project, number):
    project.scene("scenes/a.yaml")
    project.endless("scenes/b.yaml")
    with project.start("--jobs", "1") as process:
        try:
            project.until(project.records)
            parent = psutil.Process(process.pid)
            project.until(lambda: len(project.outputs()) > 1)  # the second clip's draft
            children = parent.children(recursive=True)
        finally:
            os.killpg(process.pid, number)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    assert children
    project.until(lambda: not any(map(_lives, children)))
    assert project.outputs() == ["a.mp4"]
    assert [path.suffix for path in (project.out / "_vfxrender").iterdir()] == [".json"]
    if number == signal.SIGKILL:
        project.scene("scenes/b.yaml")
        assert project.batch().statuses == {"a": "cached", "b": "rendered"}


def _lives(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_failure_keeps_the_last_good_output(project):
    project.scene("scenes/a.yaml")
    project.batch()
    good = (project.out / "a.mp4").read_bytes()
    project.scene("scenes/a.yaml", seed=2)
    done = project.batch(status=1, env={"IMAGEIO_FFMPEG_EXE": "false"})
    assert "_vfxrender" not in json.dumps(done.scenes)
    assert (project.outputs(), (project.out / "a.mp4").read_bytes()) == (["a.mp4"], good)
