"""What can only be judged once a whole scene has been read."""

from __future__ import annotations

from vfxrender.errors import Problem, quoted, suggestion
from vfxrender.scene.model import Scene
from vfxrender.values.kinds import Reading
from vfxrender.values.nodes import Mapping


def check(scene: Scene, root: Mapping, reading: Reading) -> None:
    """Notes problems and warnings in `reading`. Where a value was wrong, `scene` holds its default."""
    objects = root.get("objects")
    names = [name.text for name, _ in objects.entries] if isinstance(objects, Mapping) else []
    for reference in reading.references:
        if reference.text not in names:
            message = f"there is no object {quoted(reference.text)}{suggestion(reference.text, names)}"
            reading.problems.append(Problem(message, reference.where))
