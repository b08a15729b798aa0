"""How one long clip scales on a cluster, by a model: python benchmarks/cluster.py

It measures the CPU time of two short clips on a new cluster of one worker, which gives a cost for starting and one
for each frame. What the command and the scheduler do is taken to overlap with nothing. Each worker has a core, pays
for starting, and draws its share of the segments.
"""

import json
import resource
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import numpy as np
from measures import VFXRENDER, run

import vfxrender
from vfxrender.job.frame_sets import FrameSet
from vfxrender.job.plan import Machine, cut_for_cluster

SCENE = {"size": "640x360", "fps": 30, "objects": {"it": {"mesh": "knot", "effects": ["twist"]}}}
MEASURED, MODELLED = (120, 360), 3600  # frames


def _costs(frames: int) -> tuple[float, float]:
    """Gives the CPU seconds of the command with the scheduler, and those of the worker."""
    import psutil
    from distributed import LocalCluster

    def clocks() -> np.ndarray:
        drawing = sum(sum(one.cpu_times()[:4]) for one in (worker, *worker.children(recursive=True)))
        return np.array([time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), drawing])

    Path("long.yaml").write_text(json.dumps(SCENE | {"duration": frames / 30}))
    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as dask:
        worker = psutil.Process(dask.workers[0].pid)
        before = clocks()
        run((*VFXRENDER, "render", "long.yaml", "--scheduler", dask.scheduler_address, "--device", "cpu"))
        return tuple(clocks() - before)


def cluster() -> Iterator[tuple[str, str, str, str]]:
    (serial, each), (serial_start, start) = np.polyfit(MEASURED, [_costs(frames) for frames in MEASURED], 1)
    scene, frame_set = (
        vfxrender.load(SCENE | {"duration": MODELLED / 30}),
        FrameSet((640, 360), 30, range(MODELLED), []),
    )

    def seconds(workers: int) -> float:
        loads = np.zeros(workers)
        for segment in cut_for_cluster(scene, frame_set, Machine(1, True), workers):
            loads[loads.argmin()] += len(segment.frames)
        return serial_start + max(serial, 0) * MODELLED + start + each * loads.max()

    costs = f"{1000 * each:.0f} ms a frame, {start:.1f} s to start", f"{1000 * serial:.1f} ms, {serial_start:.1f} s"
    yield "CPU time on a cluster, 640x360", f"a worker: {costs[0]}", f"the command and the scheduler: {costs[1]}", ""
    for workers in (8, 100):
        job, share = f"A clip of two minutes on {workers} workers, modelled", seconds(1) / seconds(workers) / workers
        yield job, f"{seconds(workers):.1f} s", f"one worker: {seconds(1):.0f} s", f"{share:.0%} of perfect scaling"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for row in cluster():
            print(f"| {' | '.join(row)} |", flush=True)
