"""Checks the names by which objects refer to each other. Each must exist, and no object may depend on itself."""

from __future__ import annotations

from collections.abc import Iterator

from vfxrender.errors import Problem, nearest, quoted, suggestion
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.links import Links
from vfxrender.scene.keys.objects import Object
from vfxrender.scene.keys.parts import no_such_part
from vfxrender.values.nodes import Mapping, Node, Scalar
from vfxrender.values.reading import Reading

_MOST_HINTS = 50  # each compares one name with all the others


def check_references(scene: Stage, root: Mapping, reading: Reading) -> None:
    written = root.get("objects")
    if not scene.objects and not reading.log.trusts(scene.where, "objects"):
        return
    places = {name.text: name.where for name, _ in written.entries} if isinstance(written, Mapping) else {}
    links = Links(scene.objects)
    unknown = [name for name in reading.inventory.references if links.find(name.text).name not in places]
    for count, name in enumerate(unknown):
        if message := _unknown(name.text, list(places), scene.objects, reading, hinted=count < _MOST_HINTS):
            reading.log.refuse(message, name.where)
    reading.log.problems += _circles(scene.objects, links)

    named = {name.text for name in reading.inventory.references}
    # A name that is misspelled, or stands in a part that could not be read, may give an empty object its purpose.
    meant = {nearest(name.text, places) for name in unknown[:_MOST_HINTS]} | (
        _texts(root) if reading.log.doubted else set()
    )
    empty = {
        name for name, item in scene.objects.items() if item.mesh is None and reading.log.trusts(item.where, "mesh")
    }
    for title, item in scene.objects.items():
        if title in empty and title not in named and title not in meant:
            reading.log.refuse(f"the object {quoted(title)} needs a mesh, such as mesh: box", places[title])
        elif title in empty and title in named and item.effects:
            message = f"{quoted(title)} has no mesh, so its effects do nothing; list them on its children"
            reading.log.warn(message, item.effects[0].where)
        if item.rest_on and item.rest_on.text in empty:
            message = f"{quoted(item.rest_on.text)} has no mesh, so nothing can rest on it; give it one"
            reading.log.refuse(message, item.rest_on.where)


def _unknown(text: str, written: list[str], objects: dict[str, Object], reading: Reading, *, hinted: bool) -> str:
    """Gives the message about a name that stands for nothing. There is none if its object could not be read."""
    owners = [name for name in written if text.startswith(f"{name}/")]
    if not owners:
        first, slash, _ = text.partition("/")
        wanted = first if slash and not (hinted and any("/" in name for name in written)) else text
        return f"there is no object {quoted(wanted)}{suggestion(wanted, written) if hinted else ''}"
    name = max(owners, key=len)
    if not (item := objects.get(name)) or not reading.log.trusts(item.where, "mesh"):
        return ""
    part = text[len(name) + 1 :]
    return no_such_part(quoted(name), part, item.mesh) if hinted else f"{quoted(name)} has no part {quoted(part)}"


def _texts(node: Node) -> set[str]:
    """Gives every value that is written anywhere in the tree."""
    if isinstance(node, Scalar):
        return {node.text}
    inner = [value for _, value in node.entries] if isinstance(node, Mapping) else node.items
    return set[str]().union(*map(_texts, inner))


def _circles(objects: dict[str, Object], links: Links) -> Iterator[Problem]:
    """Finds cycles by a depth-first walk. It has no recursion, because a chain of parents may be long."""
    done: set[str] = set()
    for first in objects:
        path = {} if first in done else {first: iter(objects[first].needs())}
        while path:
            name = next(reversed(path))
            link = next(path[name], None)
            if link is None:
                done.add(name)
                del path[name]
            elif (other := links.find(link.text).name) in path:
                names = list(path)
                yield _circle([*names[names.index(other) :], link.text], objects[name], link)
            elif other in objects and other not in done:
                path[other] = iter(objects[other].needs())


def _circle(names: list[str], last: Object, link: Scalar) -> Problem:
    word = "parent" if link is last.parent else "rest_on" if link is last.rest_on else "this list of objects"
    shown = names if len(names) <= 12 else [*names[:5], "...", *names[-5:]]
    return Problem(f"{word} closes a circle: {' -> '.join(shown)}; remove one of these links", link.where)
