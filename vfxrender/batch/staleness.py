"""Explains why a job's outputs are out of date."""

from __future__ import annotations

from vfxrender.batch.folder import OutputFolder
from vfxrender.batch.records import Record
from vfxrender.errors import quoted

_NAMED = 4  # files in one message


def why_stale(old: Record | None, new: Record, folder: OutputFolder) -> str:
    """Compares the record of the last render, if there is one, with what the job would record now."""
    if old is None:
        return "it has not been rendered to these outputs"
    before, now = _states(old), _states(new)
    reasons = []
    if changed := [name for name, state in now.items() if before and before.get(name) != state]:
        reasons.append(f"{_listed(changed)} changed")
    if old.cells != new.cells:
        reasons.append("its row changed")
    if old.vfxrender != new.vfxrender:
        reasons.append(f"it was rendered by vfxrender {old.vfxrender}")
    elif old.engine != new.engine:
        reasons.append("it was rendered by another build of vfxrender")
    if not reasons and old.fingerprint != new.fingerprint:
        reasons.append("the options changed" if before else "the scene, its files or the options changed")
    if damaged := [quoted(name) for name, hashed in old.files if not folder.holds(name, hashed)]:
        reasons.append(f"{_listed(damaged)} {'is' if len(damaged) == 1 else 'are'} missing or altered")
    return "; ".join(reasons)


def _states(record: Record) -> dict[str, str]:
    names = [*map(quoted, record.inputs), *(f"the effect {name}" for name in record.effects)]
    return dict(zip(names, record.states, strict=False)) if record.inputs else {}


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED} more" if len(names) > _NAMED else "")
