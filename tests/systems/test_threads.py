"""A context that one thread has opened serves the others too, although each system has its own rules for that."""

from concurrent.futures import ThreadPoolExecutor

from output.playback import slider
from support import picture


def test_another_thread_draws_the_same_picture():
    here = picture(slider())
    with ThreadPoolExecutor(1) as pool:
        assert here.any() and (pool.submit(picture, slider()).result() == here).all()
