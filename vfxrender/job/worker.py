"""A worker process. It reads one task from standard input, and answers on standard output.

It is a program of its own, not `multiprocessing`'s, which would run the caller's main script again in every worker.
"""

from __future__ import annotations

import os
import pickle
import signal
import sys
from contextlib import suppress
from importlib import import_module

from vfxrender.errors import VfxError, WorkError
from vfxrender.job.crew import DONE, DRAWN
from vfxrender.job.drawing import draw


def main() -> None:
    answers = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # drivers print
    import_module("vfxrender.gpu.renderer")  # while the parent is still opening its device

    def answer(message: str | VfxError) -> None:
        answers.write(pickle.dumps(message))

    with suppress(EOFError, BrokenPipeError):  # the parent has gone
        try:
            task = pickle.load(sys.stdin.buffer)
            # The exception ends the encoders. Any sooner, it could break an import, which prints a traceback.
            signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
            draw(task, lambda: answer(DRAWN))
            answer(DONE)
        except VfxError as error:
            answer(error)
        except MemoryError:
            answer(WorkError("a worker ran out of memory; try fewer --jobs or a smaller size"))
    os._exit(0)  # taking a context apart is slow, and nobody needs it


if __name__ == "__main__":
    main()
