"""Finds how many cores there are to work with."""

import math
import os
from contextlib import suppress
from pathlib import Path


def cores() -> int:
    """Counts the cores that this process may use. A container's quota can be far below what its host has."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        return min(count, math.ceil(int(quota) / int(period)))
    return count
