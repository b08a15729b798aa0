"""Objects that name each other: every name must exist, and no object may wait for itself."""

from __future__ import annotations

from collections.abc import Iterator

from vfxrender.errors import Problem, nearest, quoted, suggestion
from vfxrender.scene.model import Scene
from vfxrender.scene.objects import Object
from vfxrender.values.kinds import Reading
from vfxrender.values.nodes import Mapping, Node, Scalar

_MOST_HINTS = 50  # each compares one name with all the others


def check_references(scene: Scene, root: Mapping, reading: Reading) -> None:
    written = root.get("objects")
    if not scene.objects and not reading.trusts(scene.where, "objects"):
        return
    places = {name.text: name.where for name, _ in written.entries} if isinstance(written, Mapping) else {}
    unknown = [name for name in reading.references if name.text not in places]
    for count, name in enumerate(unknown):
        hint = suggestion(name.text, places) if count < _MOST_HINTS else ""
        reading.refuse(f"there is no object {quoted(name.text)}{hint}", name.where)
    reading.problems += _circles(scene.objects)

    named = {name.text for name in reading.references}
    # A name that is misspelled, or stands in a part that could not be read, may give an empty object its purpose.
    meant = {nearest(name.text, places) for name in unknown[:_MOST_HINTS]} | (
        _texts(root) if reading.doubted else set()
    )
    empty = {name for name, item in scene.objects.items() if item.mesh is None and reading.trusts(item.where, "mesh")}
    for title, item in scene.objects.items():
        if title in empty and title not in named and title not in meant:
            reading.refuse(f"the object {quoted(title)} needs a mesh, such as mesh: box", places[title])
        elif title in empty and title in named and item.effects:
            message = f"{quoted(title)} has no mesh, so its effects do nothing; list them on its children"
            reading.warnings.append(Problem(message, item.effects[0].where))
        if item.rest_on and item.rest_on.text in empty:
            message = f"{quoted(item.rest_on.text)} has no mesh, so nothing can rest on it; give it one"
            reading.refuse(message, item.rest_on.where)


def _texts(node: Node) -> set[str]:
    """Every value that is written anywhere."""
    if isinstance(node, Scalar):
        return {node.text}
    inner = [value for _, value in node.entries] if isinstance(node, Mapping) else node.items
    return set[str]().union(*map(_texts, inner))


def _circles(objects: dict[str, Object]) -> Iterator[Problem]:
    """A depth-first walk without recursion, because a chain of parents may be long."""
    done: set[str] = set()
    for first in objects:
        path = {} if first in done else {first: iter(objects[first].needs())}
        while path:
            name = next(reversed(path))
            link = next(path[name], None)
            if link is None:
                done.add(name)
                del path[name]
            elif link.text in path:
                names = list(path)
                yield _circle([*names[names.index(link.text) :], link.text], objects[name], link)
            elif link.text in objects and link.text not in done:
                path[link.text] = iter(objects[link.text].needs())


def _circle(names: list[str], last: Object, link: Scalar) -> Problem:
    word = "parent" if link is last.parent else "rest_on" if link is last.rest_on else "this list of objects"
    shown = names if len(names) <= 12 else [*names[:5], "...", *names[-5:]]
    return Problem(f"{word} closes a circle: {' -> '.join(shown)}; remove one of these links", link.where)
