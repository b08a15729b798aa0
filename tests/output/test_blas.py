"""The Python interface keeps NumPy's BLAS on one thread while it works, and leaves it as it was."""

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import vfxrender
from vfxrender.workers.blas import one_blas_thread

SCENE = {"size": "64x36", "duration": 0.1, "objects": {"it": {"mesh": "box"}}}


def threads():
    return {one["num_threads"] for one in threadpool_info() if one["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def two_threads():
    with threadpool_limits(2, "blas"):
        if threads() != {2}:
            pytest.skip("this BLAS has no threads to limit")
        yield


def test_a_render_uses_one_thread(tmp_path):
    seen = []
    vfxrender.render(SCENE, tmp_path / "a.mp4", progress=lambda *_: seen.append(min(threads())))
    assert set(seen) == {1}
    assert threads() == {2}


def test_the_caller_has_its_threads_between_frames():
    assert [threads() for _ in vfxrender.frames(SCENE)] == [{2}] * 3


def test_calls_that_overlap_restore_the_threads():
    first, second = one_blas_thread(), one_blas_thread()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert min(threads()) == 1
    second.__exit__(None, None, None)
    assert threads() == {2}
