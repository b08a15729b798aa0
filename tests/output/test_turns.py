"""Processes that share a run of frames draw each once between them, and the quicker ones draw more."""

from itertools import islice

import pytest

from vfxrender.errors import WorkError
from vfxrender.job.turns import Turns

NUMBERS = range(100, 130)


@pytest.fixture
def turns(tmp_path):
    return Turns(tmp_path / "turns", tmp_path / "a.mp4")


def share(turns, place, drawn, ahead=0):
    """Each frame is its own number. Like a GPU, it may begin on some frames before it gives the first."""

    def draw(numbers):
        begun = list(islice(numbers, ahead))
        for number in numbers:
            begun.append(number)
            drawn.append((place, begun[0]))
            yield begun.pop(0)
        drawn.extend((place, number) for number in begun)
        yield from begun

    return turns.taken(place, NUMBERS, draw)


def eager(items, each):
    """Begins unasked, and works through `each` items for every one that is taken, as so much quicker a process does."""

    def rest(ready):
        while ready := ready + list(islice(items, each)):
            yield ready.pop(0)

    return rest(list(islice(items, 1)))


@pytest.mark.parametrize("ahead", [0, 2])
@pytest.mark.parametrize("speeds", [(1, 1), (3, 1), (1, 5)])
def test_every_frame_is_drawn_once_and_comes_in_order(turns, speeds, ahead):
    drawn = []
    turns.begin()
    helpers = [eager(share(turns, place, drawn, ahead), speed) for place, speed in enumerate(speeds, 1)]
    assert list(turns.in_order([share(turns, 0, drawn, ahead), *helpers], len(NUMBERS))) == list(NUMBERS)
    assert sorted(number for _, number in drawn) == list(NUMBERS)
    counts = [sum(one == place for one, _ in drawn) for place in (1, 2)]
    assert min(counts) > 0 and (speeds[0] == speeds[1] or (counts[0] > counts[1]) == (speeds[0] > speeds[1]))


def test_no_frame_waits_for_a_process_that_has_not_begun(turns):
    turns.begin()
    assert list(turns.in_order([share(turns, 0, []), iter(())], len(NUMBERS))) == list(NUMBERS)


def test_there_may_be_more_processes_than_frames(turns):
    turns.begin()
    helpers = [eager(share(turns, place, []), 1) for place in range(1, 40)]
    assert list(turns.in_order([share(turns, 0, []), *helpers], len(NUMBERS))) == list(NUMBERS)


def test_a_frame_that_two_processes_drew_comes_once(turns):
    turns.file.write_bytes(bytes([0, 1, 1, 1]))
    shares = [iter([(0, "a"), (2, "c")]), iter([(1, "b"), (2, "c"), (3, "d")])]
    assert "".join(turns.in_order(shares, 4)) == "abcd"


def test_a_failure_of_the_disk_names_the_output(tmp_path):
    with pytest.raises(WorkError, match=r"cannot write .*a\.mp4"):
        Turns(tmp_path / "gone" / "turns", tmp_path / "a.mp4").begin()
