"""Makes the controls of an effect, a transition or an entrance, each of which is a name with parameters."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache

from vfxrender.document.overrides import title_of
from vfxrender.effects.effect import builtin, builtin_names
from vfxrender.effects.transition import builtin_transitions
from vfxrender.effects.use import Use
from vfxrender.preview.controls import Control, controls_of, record_controls
from vfxrender.preview.trees import Cursor, variables_in
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.transitions import CARD, ShaderTransition, Transition
from vfxrender.scene.keys.layers.entrances import NAMES, Entrance
from vfxrender.values.animated import is_animation
from vfxrender.values.nodes import Mapping, Node, Scalar, canonical, from_python
from vfxrender.values.reading import Reading
from vfxrender.values.records import Key
from vfxrender.values.tracks import Track
from vfxrender.values.writing import inline


@cache
def effect_names(*, on_picture: bool) -> tuple[str, ...]:
    """Gives the built-in effects that need no parameter."""
    names = builtin_names(on_picture=on_picture)
    return tuple(name for name in names if not any(param.required for param in builtin(name).params.values()))


def effect_controls(use: Use, cursor: Cursor, owner: Control, scene: Scene | None) -> Iterator[Control]:
    """Without a `scene` the effect is a transition, which has animations of its own."""
    for name, param in use.effect.params.items():
        value, own, blank = use.values[name], cursor.into(name), replace(owner.inner(name, name), help=param.doc or "")
        if scene and param.default and is_animation(param.default):
            default = _in_full(param.default, scene)
            blank.seed = 0, inline(default)
            if own.node is None:
                own = own._replace(node=default)
                value = param.kind.read(default, name, Reading.new(duration=scene.duration))
        if scene or own.node or not (isinstance(value, Track) and value.curve):
            yield from controls_of(Key(param.kind, _number(param.default), ""), value, own, blank)


def _in_full(default: Node, scene: Scene) -> Node:
    """In a loop a default animation runs out and back. Once a scene has it, that must be written out."""
    if scene.loop != "true" or not isinstance(default, Mapping) or not default.get("from"):
        return default
    times = [getattr(default.get(word), "text", usual) for word, usual in (("start", "0%"), ("end", "100%"))]
    start, end = (float(one[:-1]) if "%" in one else 100 * float(one.rstrip("s")) / scene.duration for one in times)
    ends = (start / 2, "from"), (end / 2, "to"), (100 - end / 2, "to"), (100 - start / 2, "from")
    keys = {f"{share:g}%": default.get(word) for share, word in ends}
    return from_python({"keys": keys, "ease": default.get("ease") or "linear"}, default.where)


def _number(default: Node | None) -> float | None:
    """Gives the size of a default value, or of the end of a default animation."""
    default = default.get("to") if isinstance(default, Mapping) else default
    with suppress(ValueError):
        return float(default.text) if isinstance(default, Scalar) else None
    return None


def transition_controls(transition: Transition | None, cursor: Cursor, owner: Control) -> Iterator[Control]:
    yield _name(cursor, replace(owner, label="transition"), ("cut",))
    if transition:
        yield from record_controls(transition, cursor, owner)
        yield from _own_parameters(transition, cursor, owner)


def entrance_controls(entrance: Entrance | None, cursor: Cursor, owner: Control) -> Iterator[Control]:
    yield _name(cursor, owner, ("none", *NAMES))
    if entrance:
        unused = ("direction",) * (not entrance.direction) + ("stagger",) * (not entrance.by)
        yield from record_controls(entrance, cursor, owner, but=unused)
    if entrance and entrance.transition:
        yield from _own_parameters(entrance.transition, cursor, owner)


def _name(cursor: Cursor, control: Control, first: tuple[str, ...]) -> Control:
    """The first of the choices stands for having none."""
    title = title_of(cursor.node)
    if written := next(variables_in(title), None):
        return control.locked(written)
    names = (*first, *builtin_transitions(), "shatter", *effect_names(on_picture=False))
    value = first[0] if not title or title.empty else canonical(title.text)
    return replace(control, type="choice", value=value, choices=tuple(dict.fromkeys(names)))


def _own_parameters(transition: Transition, cursor: Cursor, owner: Control) -> Iterator[Control]:
    if isinstance(how := transition.how, ShaderTransition):
        for name, uniform in how.file.uniforms.items():
            key, blank = Key(uniform.kind, _number(uniform.default), ""), replace(owner.inner(name, name), help="")
            yield from controls_of(key, how.values.get(name), cursor.into(name), blank)
    elif how:
        for use in how.scene.objects[CARD].effects[:1]:
            yield from effect_controls(use, cursor, owner, None)
