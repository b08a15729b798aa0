"""How one long clip scales on a cluster: python benchmarks/cluster.py

The model takes the CPU time of two short clips on a new cluster of one worker, which gives a cost for starting and one
for each frame. A worker has one core, and waits while the command and the scheduler handle its own segments. Those two
share one core for all the workers, and the final join overlaps with nothing. With 16 cores it is also measured.
"""

import json
import resource
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe
from measures import VFXRENDER, cpu_seconds, run

import vfxrender
from vfxrender.job.frame_sets import FrameSet
from vfxrender.job.plan import Machine, cut_for_cluster
from vfxrender.workers.cores import cores

SCENE = {"size": "640x360", "fps": 30, "objects": {"it": {"mesh": "knot", "effects": ["twist"]}}}
MEASURED, LONG = (120, 360), 3600  # frames


def _render(frames: int, workers: int) -> np.ndarray:
    """Gives the wall seconds, the CPU seconds of the command with the scheduler, and those of the first worker."""
    import psutil
    from distributed import LocalCluster

    def clocks() -> np.ndarray:
        drawing = sum(sum(one.cpu_times()[:4]) for one in (worker, *worker.children(recursive=True)))
        central = time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        return np.array([time.perf_counter(), central, drawing])

    Path("long.yaml").write_text(json.dumps(SCENE | {"duration": frames / 30}))
    options = {"host": "127.0.0.1", "dashboard_address": None, "env": {"LP_NUM_THREADS": "0"}}
    with LocalCluster(n_workers=workers, threads_per_worker=1, **options) as dask:
        worker = psutil.Process(dask.workers[0].pid)
        before = clocks()
        run((*VFXRENDER, "render", "long.yaml", "--scheduler", dask.scheduler_address, "--device", "cpu"))
        return clocks() - before


def cluster() -> Iterator[tuple[str, str, str, str]]:
    (central, each), starts = np.polyfit(MEASURED, [_render(frames, 1)[1:] for frames in MEASURED], 1)
    copies = "-y", "-stream_loop", str(LONG // MEASURED[-1] - 1), "-i", "long.mp4", "-c", "copy", "joined.mp4"
    (join,) = cpu_seconds((get_ffmpeg_exe(), *copies))
    scene, frame_set = vfxrender.load(SCENE | {"duration": LONG / 30}), FrameSet((640, 360), 30, range(LONG), [])

    def seconds(workers: int) -> float:
        loads = np.zeros(workers)
        for segment in cut_for_cluster(scene, frame_set, Machine(1, True), workers):
            loads[loads.argmin()] += len(segment.frames)
        return starts.sum() + max((each + max(central, 0)) * loads.max(), central * LONG) + join

    def row(how: str, workers: int, own: float, alone: float) -> tuple[str, str, str, str]:
        job = f"A clip of two minutes on {workers} workers, {how}"
        return job, f"{own:.1f} s", f"one worker: {alone:.0f} s", f"{alone / own / workers:.0%} of perfect scaling"

    costs = [
        f"{1000 * cost:.1f} ms a frame, {start:.1f} s to start"
        for cost, start in zip((central, each), starts, strict=True)
    ]
    yield "CPU time on a cluster, 640x360", f"a worker: {costs[1]}", f"the command and the scheduler: {costs[0]}", ""
    yield from (row("modelled", workers, seconds(workers), seconds(1)) for workers in (8, 100))
    if cores() >= 16:
        yield row("measured", 8, _render(LONG, 8)[0], _render(LONG, 1)[0])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for row in cluster():
            print(f"| {' | '.join(row)} |", flush=True)
