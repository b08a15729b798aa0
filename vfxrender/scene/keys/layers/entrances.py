"""Reads a layer's `enter` and `exit`."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from vfxrender.errors import NOWHERE, InputError, Where
from vfxrender.frozen import frozen_keywords
from vfxrender.values.animated import Easing
from vfxrender.values.eases import Ease
from vfxrender.values.kinds import Choice, Delegated, Kind, Schema
from vfxrender.values.nodes import Mapping, Node, Scalar, canonical
from vfxrender.values.reading import Reading
from vfxrender.values.records import Record, key
from vfxrender.values.stretches import Moment

NAMES = ("fade", "rise", "blur", "grow", "wipe", "type", "draw")
_DIRECTED = {"rise": "up", "wipe": "right"}  # with the direction that each has by default
_TRANSITION = Delegated[Any]("transition", "", {})


@frozen_keywords
class Entrance:
    """These keys say how a layer comes or, as an `exit`, goes."""

    duration: float = key(Moment(0), 0.5, "How long it takes, in seconds. With `by`, each unit takes this long.")
    ease: Ease | None = key(Easing(), None, "The ease of its progress. By default it settles gently.")
    by: str | None = key(
        Choice("letters", "words", "lines", "parts", "layers"), None, "Brings these units in one after another."
    )
    stagger: float = key(Moment(0), 0.05, "With `by`, the seconds from each unit to the next.")
    direction: str | None = key(
        Choice("up", "down", "left", "right"), None, "The way that `rise` (`up`) or `wipe` (`right`) travels."
    )
    name: str = ""  # one of `NAMES`, or nothing if it is a transition
    transition: Any = None  # the `Transition` that takes the layer away
    where: Where = NOWHERE

    def seconds(self, units: int) -> float:
        """Gives the time from the start of the first unit to the end of the last."""
        return self.duration + self.stagger * max(units - 1, 0)


ENTRANCE = Record(Entrance, "an entrance")


class EntranceEntry(Kind[Entrance | None]):
    """Reads a name, or a name with its keys. Any name but the seven is an effect's or a transition's."""

    wanted = f"{', '.join(NAMES)}, an effect or a transition, alone or as name: {{keys}}"

    def read(self, node: Node, name: str, reading: Reading) -> Entrance | None:
        if isinstance(node, Mapping) and (stray := node.only(ENTRANCE.keys).entries):
            first = stray[0][0]
            raise InputError(f"{first.text} goes under the name, as in {{rise: {{{first.text}: ...}}}}", first.where)
        title, body = node.entries[0] if isinstance(node, Mapping) and len(node.entries) == 1 else (node, None)
        if not isinstance(title, Scalar):
            raise self.refusal(node, name)
        if body is None or (isinstance(body, Scalar) and body.empty):
            body = Mapping((), title.where)
        if not isinstance(body, Mapping):
            raise InputError(f"{title.text} takes a mapping, such as {{duration: 1}}", body.where)
        if (word := canonical(title.text)) not in NAMES:
            return self._of_transition(title, body, name, reading)
        entrance = ENTRANCE.read(body, name, reading)
        if entrance.direction and word not in _DIRECTED:
            raise InputError(f"{word} takes no direction; only {' and '.join(_DIRECTED)} do", body.where)
        return replace(entrance, name=word, direction=entrance.direction or _DIRECTED.get(word), where=title.where)

    def _of_transition(self, title: Scalar, body: Mapping, name: str, reading: Reading) -> Entrance | None:
        timing = ENTRANCE.read(body.only(ENTRANCE.keys.keys() - {"direction"}), name, reading)
        seconds = Scalar("duration", body.where), Scalar(str(timing.duration), body.where)
        own = Mapping((*body.without(("by", "stagger", "duration")).entries, seconds), body.where)
        transition = _TRANSITION.read(Mapping(((title, own),), title.where), name, reading)
        return transition and replace(timing, transition=transition, where=title.where)

    def schema(self) -> Schema:
        keys = ENTRANCE.schema() | {"type": ["object", "null"]}
        named = {"type": "object", "properties": dict.fromkeys(NAMES, keys), "maxProperties": 1}
        return {"anyOf": [{"enum": list(NAMES)}, {"type": "string"}, named]}
