"""A terminal recording as a GIF: against its own length, a still one, and a far longer one."""

import json
import random
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np
from measures import VFXRENDER, Command, peak_megabytes, run, seconds
from PIL import Image

_WORDS = ("cache", "index", "server", "render", "token", "layout", "parser", "worker", "stream", "config", "router")


def _shell(chance: random.Random, clears: bool) -> Iterator[tuple[float, str]]:
    """Commands are typed without end. Each lists coloured lines, or shows a progress bar. Three fill the screen."""
    for number in count():
        yield 0, "\x1b[H\x1b[2J" * (clears and number % 6 == 0)
        yield 0.2, "\x1b[1;34m~/project\x1b[0m \x1b[32m$\x1b[0m "
        command = ("git log --oneline -12", "make build", "pytest -v tests/")[number % 3]
        yield from ((chance.uniform(0.05, 0.16) + 0.8 * (not index), key) for index, key in enumerate(command))
        yield 0.4, "\r\n"
        if number % 3 == 1:
            yield from ((0.05, f"\r\x1b[36m{'━' * n}\x1b[90m{'━' * (40 - n)}\x1b[0m {n / 40:4.0%}") for n in range(41))
            yield 0.1, "\r\n\x1b[32m✔\x1b[0m Built\r\n"
        elif number % 3:
            for _ in range(6):
                yield 0.2, f"tests/test_{'_'.join(chance.sample(_WORDS, 4))}.py \x1b[32mPASSED\x1b[0m\r\n"
        else:
            log = (
                f"\x1b[33m{chance.getrandbits(28):07x}\x1b[0m {' '.join(chance.sample(_WORDS, 5))}" for _ in range(12)
            )
            yield 0.05, "\r\n".join(log) + "\r\n"
        yield 1, ""


def write_cast(name: str, length: float, *, clears: bool = True) -> str:
    """With the two seconds that `duration: auto` adds, its clip lasts `length` seconds.

    With `clears`, the screen is cleared after every sixth command. Otherwise every line scrolls it.
    """
    lines, time = [json.dumps({"version": 2, "width": 80, "height": 24})], 0.0
    for pause, text in _shell(random.Random(1), clears):
        if (time := time + pause) >= length - 2:
            break
        lines.append(json.dumps([round(time, 3), "o", text]))
    Path(name).write_text("\n".join([*lines, json.dumps([length - 2, "o", ""])]) + "\n")
    return name


def _render(cast: str, output: str, *more: str) -> Command:
    return (*VFXRENDER, "render", cast, "-o", output, "--device", "cpu", "--quiet", *more)


def _last_frames_differences(gif: str, png: str) -> tuple[float, float]:
    """Gives the shares of the pixels that are exact, and the largest error in codes."""
    with Image.open(gif) as moving, Image.open(png) as still:
        moving.seek(moving.n_frames - 1)
        errors = np.abs(np.asarray(moving.convert("RGB"), int) - np.asarray(still.convert("RGB"))).max(axis=2)
    return float((errors == 0).mean()), float(errors.max())


def terminals() -> Iterator[tuple[str, str, str, str]]:
    minute, hour = write_cast("minute.cast", 60), write_cast("hour.cast", 3600)
    own, still = seconds(
        _render(minute, "own.gif"),
        _render(minute, "still.gif", "--set", "layers.terminal.speed=0", "--set", "duration=60"),
    )
    yield "A shell session as a GIF, 1280 wide", f"{own:.2f} s", "it plays for 60 s", f"{60 / own:.1f}x as fast"
    yield "The same, with nothing changing", f"{still:.2f} s", f"changing: {own:.2f} s", f"{still / own:.2f}x the time"
    run(_render(minute, "last.png", "--at", "59.9"))
    (exact, worst), size = _last_frames_differences("own.gif", "last.png"), Path("own.gif").stat().st_size
    yield "Its GIF", f"{size / 1e6:.2f} MB", f"{exact:.1%} of pixels exact", f"at most {worst:.0f} codes off"
    (busy,) = seconds(_render(write_cast("busy.cast", 60, clears=False), "busy.gif"))
    size = Path("busy.gif").stat().st_size
    yield "A session that never clears its screen", f"{busy:.2f} s", f"{size / 1e6:.2f} MB", f"{60 / busy:.1f}x as fast"
    last, first = (peak_megabytes(_render(hour, "own.gif", "--frames", part)) for part in ("89975:89999", "0:24"))
    yield (
        "Peak memory, the last second of an hour",
        f"{last:.0f} MB",
        f"the first: {first:.0f} MB",
        f"{last / first:.2f}x",
    )
