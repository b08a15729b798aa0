"""Starts the worker processes that draw. It is cheap to import, so that they can start before a scene is read."""

from __future__ import annotations

from vfxrender.workers.cores import cores
from vfxrender.workers.pool import WorkerPool

# These are the most processes of plan.py, less the first. Importing them from there would load NumPy.
_MOST_EARLY, _FOR_SHOTS = 3, 7


def drawing_pool() -> WorkerPool:
    """Gives a pool whose workers load the renderer while they wait for a task."""
    return WorkerPool(["vfxrender.job.drawing", "vfxrender.gpu.renderer"])


def start_early(pool: WorkerPool) -> None:
    """Starts workers before the scene is read, so that they load their modules on cores that would be idle."""
    pool.keep_idle(count := min(cores() // 2, _MOST_EARLY), count)


def start_for_shots(pool: WorkerPool, device: str) -> None:
    """Shots are slow to read. On many cores they get more workers, and those open the device meanwhile.

    On few cores that must wait for the plan, which may tell a software driver to start no threads.
    """
    if (count := min(cores() // 2 - 1, _FOR_SHOTS)) >= _MOST_EARLY:
        pool.keep_idle(count, count)
        pool.prepare_idle("vfxrender.job.drawing:open_ahead", device)
