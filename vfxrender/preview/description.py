"""Describes a scene to the page: all that it shows apart from the picture."""

from __future__ import annotations

import shlex
from typing import Any

from vfxrender.analysis.mix import has_sound
from vfxrender.preview.controls import Control
from vfxrender.preview.markers import markers_of
from vfxrender.preview.originals import AddressBook
from vfxrender.preview.plan import Placement
from vfxrender.preview.sections import Section, sections_of
from vfxrender.preview.trees import path_of
from vfxrender.preview.workspace import Workspace
from vfxrender.values.nodes import Mapping
from vfxrender.values.writing import inline


def description_of(workspace: Workspace) -> dict[str, Any]:
    scene, tree, plan, originals = workspace.scene(), workspace.tree, workspace.plan, workspace.originals
    subject, variant, book, timeline = workspace.subject, workspace.variant, AddressBook(), scene.timeline()
    sections, table = list(sections_of(scene, tree)), originals.document.table(originals.sets)

    def control(one: Control) -> dict[str, Any] | None:
        address, was = plan.address(variant, tree, one.words)
        if one.type == "switch" and isinstance(was, Mapping):  # switching it off would throw its keys away
            return None
        own = {"path": path_of(one.words), "address": book.written(address), "was": was and inline(was)}
        return {name: value for name, value in vars(one).items() if name not in ("words", "key_times")} | own

    def section(one: Section) -> dict[str, Any]:
        address, was = plan.address(variant, tree, one.words)
        entry = {"was": was and inline(was)} if one.kind in ("effect", "step") else {}  # these can be removed
        controls = list(filter(None, map(control, one.controls)))
        own = {"path": path_of(one.words), "address": book.written(address), "controls": controls}
        return entry | one._asdict() | own

    def placement(one: Placement) -> dict[str, Any]:
        now = {"address": book.written(one.address), "before": book.written(one.before), "was": one.was}
        return now | {"state": one.state, "trouble": one.trouble, "theirs": one.theirs, "destination": one.variant}

    return {
        "name": subject.path.name,
        "isSceneFile": subject.is_scene_file,
        "size": scene.size,
        "fps": scene.fps,
        "frames": max(timeline.frames, 1),
        "poster": timeline.frame_at(scene.poster_time) if timeline.frames else 0,
        "variant": variant,
        "variants": list(originals.variants),
        "row": originals.row,
        "rows": list(table.rows) if table else [],
        "hasSound": has_sound(scene),
        "warnings": list(map(str, scene.warnings)),
        "flags": _flags(workspace),
        "markers": [marker._asdict() for marker in markers_of(scene, tree, sections)],
        "sections": list(map(section, sections)),
        "edits": {one.edit.id: placement(one) for one in plan.placements},
        "lists": book.lists,
    }


def _flags(workspace: Workspace) -> str:
    """Gives the flags with which `render` draws what the page shows."""
    flags = [("--effect", name) for name in workspace.subject.effects]
    flags += [
        (flag, name) for flag, name in (("--variant", workspace.variant), ("--row", workspace.originals.row)) if name
    ]
    flags += [("--set", f"{path}={inline(value)}") for path, value in workspace.plan.overrides(workspace.variant)]
    return shlex.join(word for flag in flags for word in flag)
