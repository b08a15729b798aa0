"""Lists every key that can stand at the top of a scene, whichever kind it is."""

from __future__ import annotations

from vfxrender.scene.clips.panes import PANE_GRID
from vfxrender.scene.clips.sequence import SHOT_SEQUENCE
from vfxrender.scene.clips.stage import STAGE

KEYS = STAGE.keys | PANE_GRID.keys

READ_EARLIER = {
    "extends": (
        "a file's path, vfxrender:material or vfxrender:github",
        "A base scene. This scene's keys are merged over it.",
    ),
    "variants": (
        "a mapping from name to changes",
        "Named sets of `--set` paths and values. Each renders to its own file.",
    ),
    "vars": (
        "a mapping from name to text",
        "Variables. `$name` or `${name}` stands for one in any value, and `$$` for a dollar sign.",
    ),
    "table": (
        "a CSV, TSV or JSON file, or a list of mappings",
        "Each row is one clip, and each column a variable.",
    ),
    "shots": ("a list of scenes or their paths", "Scenes that play in turn. Keys beside the list are their defaults."),
    "transition": (
        "a name, a .glsl file, or name: {parameters}",
        "How a shot takes over from the one before. The default is a cut.",
    ),
    "panes": (
        "a list of scenes or their paths",
        "Scenes that play side by side. Keys beside the list are their defaults.",
    ),
}
"""These keys are taken out before a scene's record is read. Each has what it takes and what it means."""

for _kind in (STAGE, SHOT_SEQUENCE, PANE_GRID):
    _kind.taken_out = tuple(word for word in (*KEYS, *READ_EARLIER) if word not in _kind.keys)
