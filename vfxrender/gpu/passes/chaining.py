"""Chooses, makes and runs a sequence of passes, of which each reads what those before it wrote."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from vfxrender.effects.assembly import Defines
from vfxrender.gpu.passes.base import Pass, PassContext, PassSetup, Resource


def needed_passes(kinds: Sequence[type[Pass]], setup: PassSetup) -> list[type[Pass]]:
    """Gives those that the scene uses. `setup.read_later` has what is wanted of them afterwards."""
    chosen: list[type[Pass]] = []
    read = set(setup.read_later)
    for kind in reversed(kinds):
        if kind.is_needed(setup) and not (kind.on_demand and read.isdisjoint(kind.writes)):
            chosen.insert(0, kind)
            read.update(kind.reads_in(setup))
    return chosen


def make_passes(kinds: Sequence[type[Pass]], setup: PassSetup) -> list[Pass]:
    """Makes each, and tells it about the passes before and after it."""
    passes: list[Pass] = []
    for index, kind in enumerate(kinds):
        read_later = setup.read_later.union(*(later.reads_in(setup) for later in kinds[index + 1 :]))
        defines = setup.defines | defines_for(kind.reads, passes)
        passes.append(kind(replace(setup, defines=defines, read_later=read_later)))
    return passes


def defines_for(reads: Iterable[Resource], passes: Iterable[Pass]) -> Defines:
    """Gives what a shader is compiled with in order to read these resources, after `passes` have written them."""
    defines: Defines = {}
    for earlier in passes:
        defines |= {} if set(reads).isdisjoint(earlier.writes) else earlier.defines
    return defines


def run_passes(passes: Iterable[Pass], context: PassContext) -> None:
    """Runs each on those of `context.inputs` that it reads, and adds what it writes to them."""
    written = context.inputs
    for one in passes:
        inputs = {resource: written[resource] for resource in one.reads if resource in written}
        for block in one.run(replace(context, inputs=inputs)):
            assert type(block) in one.writes, f"{type(one).__name__} does not declare {type(block).__name__}"
            written[type(block)] = block
