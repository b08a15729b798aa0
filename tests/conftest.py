import signal

import pytest


@pytest.fixture(autouse=True)
def interruptible():
    """A shell's background jobs ignore SIGINT, and the processes that the tests interrupt would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)
