"""Draws a run's segments on this machine: it plans them, opens the device, and executes what the cache lacks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from typing import TYPE_CHECKING, NamedTuple

from vfxrender.job.cache.segments import Order
from vfxrender.job.drawing import Setup, draw_on_one_thread
from vfxrender.job.executor import execute
from vfxrender.job.plan import Machine, Plan, Segment, Task, fills_the_cores, plan_of, tasks_for
from vfxrender.job.simulations import simulate_ahead
from vfxrender.job.sinks import spool_owner
from vfxrender.job.toolchain import toolchain_of
from vfxrender.job.work import Done, Work
from vfxrender.job.workers import drawing_pool
from vfxrender.workers.cores import cores
from vfxrender.workers.pool import WorkerPool

if TYPE_CHECKING:
    from vfxrender.gpu.gl.device import Device


class Staffing(NamedTuple):
    """These are numbers of processes. None stands for as many as suit the machine."""

    cut_for: int | None  # this decides the segments, and so the bytes
    drawing: int | None


def draw_here(work: Work, staffing: Staffing, pool: WorkerPool | None, is_only_run: bool) -> Done:
    scene, cache, available, triangles = work.scene, work.cache, cores(), list[int]()

    def tasks(segments: list[Segment], plan: Plan, machine: Machine) -> list[Task]:
        return tasks_for(segments, scene, plan.frame_set, machine, staffing.drawing)

    def plans_for(machine: Machine) -> list[Plan]:
        plans = [plan_of(scene, frame_set, machine, staffing.cut_for) for frame_set in work.frame_sets]
        if staffing.drawing == staffing.cut_for:
            return plans
        return [plan._replace(tasks=tasks(plan.segments, plan, machine)) for plan in plans]

    with nullcontext(pool) if pool else drawing_pool() as workers:
        on_cpu, on_gpu = (plans_for(Machine(available, draws_on_cpu)) for draws_on_cpu in (True, False))
        # The workers that both kinds of device need start now, and load their modules while this process opens it.
        workers.keep_idle(*sorted(map(_workers_for, (on_cpu, on_gpu))))
        on_one_thread = fills_the_cores(on_cpu, available)  # a GPU's driver ignores it
        with ThreadPoolExecutor(1) as meanwhile:  # finding ffmpeg runs it once
            finding = meanwhile.submit(lambda: work.ffmpeg)
            device, ffmpeg = _opened(work.device, on_one_thread and is_only_run), finding.result()
        machine = Machine(available, device.profile.competes_for_cores)
        plans = on_cpu if machine.draws_on_cpu else on_gpu
        workers.keep_idle(_workers_for(plans), _workers_for(plans))
        work.on_device(device.renderer)
        notes = simulate_ahead(scene, str(device.index))

        def narrowed(plan: Plan, orders: list[Order]) -> Plan:
            some = [order.segment for order in orders if order.frame_set is plan.frame_set]
            return plan if some == plan.segments else Plan(plan.frame_set, some, tasks(some, plan, machine))

        def draw(orders: list[Order], on_frame: Callable[[], None]) -> None:
            def count() -> None:
                on_frame()
                work.tally.add()

            if orders:
                setup = Setup(scene, str(device.index), ffmpeg, on_one_thread, cache.keeper(orders))
                triangles.append(execute([narrowed(plan, orders) for plan in plans], setup, workers, count))
            for order in orders:
                work.tally.note_drawn(order.frame_set, order.segment)

        toolchain = toolchain_of(str(device.index), ffmpeg) if cache.is_on else None
        every = [cache.order(plan.frame_set, segment, toolchain) for plan in plans for segment in plan.segments]
        cache.fill(every, draw, lambda order: work.tally.add(len(order.segment.frames)))
        # The next clip can use the workers, unless encoding what was spooled needs their memory.
        if is_only_run or any(map(spool_owner, work.frame_sets)):
            workers.keep_idle(0, 0)
    return Done([plan.segments for plan in plans], device.renderer, triangles[0] if triangles else 0, notes)


def _workers_for(plans: Sequence[Plan]) -> int:
    return max(plan.processes for plan in plans) - 1


def _opened(device: str, on_one_thread: bool) -> Device:
    from vfxrender.gpu.gl.device import open_device

    if on_one_thread:
        draw_on_one_thread()
    return open_device(device)
