"""Lets several processes draw one run of frames. Whichever is free takes the next, so that none waits for another."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from vfxrender.encode.files import writing

if TYPE_CHECKING:
    from vfxrender.arrays import Pixels

Turn = tuple[int, "Pixels"]
"""A turn is a frame, with its index in the run."""
_LEAD = 3  # frames that the first process draws ahead, so that the earlier ones of the others are ready by then


class Turns(NamedTuple):
    """A process claims a frame by appending its own place to a file, whose length is then the count of claims.

    Windows does not append atomically, so there two processes may now and then draw the same frame.
    """

    file: Path
    output: Path  # which a failure of the disk is reported for

    def begin(self) -> None:
        """Gives the first process the first frame. No other is dealt out, so none waits for a process to start."""
        with writing(self.output):
            self.file.write_bytes(bytes([0]))

    def taken(
        self, place: int, numbers: Sequence[int], draw: Callable[[Iterator[int]], Iterator[Pixels]]
    ) -> Iterator[Turn]:
        """Draws those of the frames `numbers` that fall to the process at this `place`."""
        claimed = deque[int]()  # a GPU begins on a few before it gives the first

        def claim() -> int:
            # The file is not held open, or Windows could not remove it after a failure.
            with writing(self.output), self.file.open("ab", buffering=0) as claims:
                claims.write(bytes([place]))
                return claims.tell() - 1

        def own_numbers() -> Iterator[int]:
            index = claim() if place else 0
            while index < len(numbers):
                claimed.append(index)
                yield numbers[index]
                index = claim()

        for frame in draw(own_numbers()):
            yield claimed.popleft(), frame

    def in_order(self, shares: Sequence[Iterator[Turn]], count: int) -> Iterator[Pixels]:
        """Merges what `taken` gives in each process. The first of `shares` is that of this one."""
        own = deque(islice(shares[0], _LEAD))
        with self.file.open("rb", buffering=0) as claims:
            for index in range(count):
                (place,) = claims.read(1)
                if own and own[0][0] == index:
                    yield own.popleft()[1]
                    own.extend(islice(shares[0], 1))
                else:
                    yield next(frame for drawn, frame in shares[place] if drawn == index)
