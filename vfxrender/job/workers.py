"""Starts the worker processes that draw. It is cheap to import, so that they can start before a scene is read."""

from __future__ import annotations

from vfxrender.workers.pool import WorkerPool


def drawing_pool() -> WorkerPool:
    """Gives a pool whose workers load the renderer while they wait for a task."""
    return WorkerPool(["vfxrender.job.drawing", "vfxrender.gpu.renderer"])
