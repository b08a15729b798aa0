"""Time, memory and picture quality of whole processes."""

import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe

Command = Sequence[str | Path]
VFXRENDER = (sys.executable, "-m", "vfxrender")
RUNS = int(os.environ.get("RUNS", "3"))
os.environ["VFXRENDER_CACHE_BYTES"] = "0"  # a command that is timed again must draw again


def run(command: Command) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def seconds(*commands: Command, runs: int = RUNS) -> list[float]:
    """Each command's median. They take turns, so that other work on the machine slows all alike."""

    def once(command: Command) -> float:
        began = time.perf_counter()
        run(command)
        return time.perf_counter() - began

    rounds = [[once(command) for command in commands] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def cpu_seconds(*commands: Command, runs: int = RUNS) -> list[float]:
    """Each command's median of user and system time, with that of its children. They take turns."""

    def once(command: Command) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        run(command)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    rounds = [[once(command) for command in commands] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def peak_megabytes(command: Command) -> float:
    """Resident memory, summed over the process and all its children, sampled every 20 ms."""
    import psutil

    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
        time.sleep(0.02)
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed")
    return peak / 1e6


def decoded(path: str, size: tuple[int, int], fps: int, *, luma: bool = False) -> Iterator[np.ndarray]:
    """A clip's frames at a steady rate: RGB, or the coded luma."""
    chain = f"fps={fps}," + ("extractplanes=y" if luma else "format=rgb24")
    command = [get_ffmpeg_exe(), "-v", "error", "-i", path, "-vf", chain, "-f", "rawvideo", "-"]
    shape = (size[1], size[0]) if luma else (size[1], size[0], 3)
    with subprocess.Popen(command, stdout=subprocess.PIPE) as decoder:
        while data := decoder.stdout.read(int(np.prod(shape))):
            yield np.frombuffer(data, np.uint8).reshape(shape)


def psnr(exact: Sequence[np.ndarray], frames: Sequence[np.ndarray]) -> float:
    error = np.mean([np.mean((a.astype("f4") - b) ** 2) for a, b in zip(exact, frames, strict=True)])
    return float(10 * np.log10(255**2 / error))


def ssim(exact: Sequence[np.ndarray], frames: Sequence[np.ndarray]) -> float:
    """Of every fifth frame."""
    from skimage.metrics import structural_similarity

    pairs = zip(exact[::5], frames[::5], strict=True)
    return float(np.mean([structural_similarity(a, b, channel_axis=2) for a, b in pairs]))
