import os
import signal

import pytest


@pytest.fixture(autouse=True)
def interruptible():
    """A shell's background jobs ignore SIGINT, and the processes that the tests interrupt would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture(autouse=True, scope="session")
def shared_segment_cache(tmp_path_factory):
    """Keeps fixtures that outlast a test away from the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VFXRENDER_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("VFXRENDER_CACHE_BYTES", raising=False)
        yield


@pytest.fixture(autouse=True)
def segment_cache(tmp_path_factory, monkeypatch):
    """Each test starts with an empty cache of its own."""
    folder = tmp_path_factory.getbasetemp() / "caches" / os.urandom(8).hex()
    monkeypatch.setenv("VFXRENDER_CACHE", str(folder))
    return folder
