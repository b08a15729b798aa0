import numpy as np
from support import vfxrender

from vfxrender.gpu.renderer import Renderer


def test_all_is_well(run):
    status, out, _ = run("doctor")
    passed = [line.split(maxsplit=1)[1] for line in out.splitlines() if line.startswith("ok")]
    assert status == 0 and "FAILED" not in out
    for subject in ("device", "vertex", "tessellation", "geometry", "grown", "light", "MP4", "WebM"):
        assert any(line.startswith(subject) for line in passed)


def test_a_driver_that_silently_draws_nothing_and_a_missing_encoder(run, monkeypatch):
    monkeypatch.setattr(Renderer, "frames", lambda *_: iter(np.zeros((1, 64, 64, 4), np.uint8)))
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", "./no-ffmpeg")
    status, out, err = run("doctor")
    assert status == 1 and out.count("FAILED") == 8
    assert "tessellation stages: 1024 pixels of the test frame are wrong" in err
    assert "IMAGEIO_FFMPEG_EXE" in err.splitlines()[-1]


def test_no_driver_names_the_package_and_the_variable_and_still_tries_the_encoder(tmp_path):
    done = vfxrender("doctor", env={"__EGL_VENDOR_LIBRARY_FILENAMES": str(tmp_path / "none.json")})
    assert done.returncode == 1 and "libegl1" in done.stderr and "__EGL_VENDOR_LIBRARY_FILENAMES" in done.stderr
    assert "ok      MP4 encoder" in done.stdout and "Traceback" not in done.stderr
