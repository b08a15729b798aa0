"""Reads a shot's `transition`: a transition file, or an effect that takes the outgoing picture away as a card."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from vfxrender.checks.scene import check
from vfxrender.document.overrides import merged
from vfxrender.effects.effect import Effect, builtin, builtin_names, glsl_text, read_effect
from vfxrender.effects.header import Staging
from vfxrender.effects.transition import TransitionFile, builtin_transitions, is_transition, read_transition
from vfxrender.effects.use import EffectEntry
from vfxrender.errors import InputError, Where, quoted, suggestion
from vfxrender.files import Files, local_path
from vfxrender.scene.clips.baked import Baked
from vfxrender.scene.clips.stage import STAGE, Stage
from vfxrender.scene.clips.transitions import CARD, TIMING, EffectTransition, ShaderTransition, Transition
from vfxrender.values.animated import Easing
from vfxrender.values.kinds import Kind, Schema, entries
from vfxrender.values.nodes import Mapping, Node, Scalar, canonical, from_python
from vfxrender.values.reading import Reading, Scope
from vfxrender.values.records import Record
from vfxrender.world.flights import NO_SIMULATION

CUT = ("cut", "none", "false", "")
_SHATTER = "shatter"
# Whatever the transition's length, it shows this second. The card is 1 high, and its shards just leave the picture.
_FALL = {"duration": 1, "gravity": [0, -3.6, 0]}
_BREAK = {"at": 0, "shards": 90, "force": 0.3}
_STAGING_OF_SHARDS = {"shadow": 0.4, "fade_in": 0, "fade_out": 0.15}


class TransitionEntry(Kind[Transition | None]):
    """Reads a transition by its name or its file, and gives None for a cut."""

    wanted = "a transition's or an effect's name, a .glsl file, or name: {parameters}"

    def __init__(self, other_names: tuple[str, ...] = ()) -> None:
        """`other_names` are what else the key takes, for suggestions."""
        self._other_names = other_names

    def read(self, node: Node, name: str, reading: Reading) -> Transition | None:
        if isinstance(node, Scalar) and (node.empty or canonical(node.text) in CUT):
            return None
        if isinstance(node, Mapping) and (stray := node.only(TIMING.keys).entries):
            form = f"{{fade: {{{stray[0][0].text}: ...}}}}"
            raise InputError(f"{stray[0][0].text} goes under the transition's name, as in {form}", stray[0][0].where)
        if not isinstance(node, Scalar) and (not isinstance(node, Mapping) or len(node.entries) != 1):
            raise self.refusal(node, name)
        title, body = EffectEntry().split(node, name)
        if canonical(title.text) in CUT:
            return None
        timing = replace(TIMING.read(body.only(TIMING.keys), name, reading), where=title.where)
        own = reading.of_scene(Scope(timing.duration or None))  # its parameters are animated on its own clock
        if canonical(title.text) == _SHATTER:
            return replace(timing, how=_shatter_transition(title, body.without(TIMING.keys), reading))
        try:
            place = title.text, title.where.folder, self._other_names
            found = reading.loader.once(("transition", *place), lambda: _named(*place, reading.loader.files))
        except InputError as error:
            raise InputError(error.located(title.where)) from None
        if isinstance(found, Effect):
            return replace(timing, how=_effect_transition(found, title, body.without(TIMING.keys), own))
        usual = Easing().read(found.ease, "ease", own) if found.ease else None
        return replace(timing, how=_shader_transition(found, title, body, own), ease=timing.ease or usual)

    def schema(self) -> Schema:
        timing = TIMING.schema() | {"type": ["object", "null"], "additionalProperties": True}
        names = {
            "anyOf": [
                {"enum": ["cut", _SHATTER, *builtin_transitions(), *builtin_names(on_picture=False)]},
                {"pattern": r"\.[gG][lL][sS][lL]$"},
            ]
        }
        mapping = {"type": "object", "propertyNames": names, "additionalProperties": timing, "maxProperties": 1}
        return {"anyOf": [{"type": "string"} | names, mapping]}


def _named(name: str, folder: str, other_names: tuple[str, ...], files: Files) -> TransitionFile | Effect:
    if name.lower().endswith(".glsl"):
        return _from_file(local_path(name, folder), files)
    if (word := canonical(name)) in builtin_transitions():
        return _from_file(builtin_transitions()[word], Files())
    if word in builtin_names():
        return builtin(word)
    own = dict.fromkeys((*other_names, *builtin_transitions(), _SHATTER))
    hint = suggestion(word, [*own, "cut", *builtin_names()])
    choices = f"; use {', '.join(own)}, an effect on objects, or a .glsl file"
    noun = "entrance" if other_names else "transition"
    raise InputError(f"there is no {noun} {quoted(name)}{hint if hint.endswith('?') else choices}")


def _from_file(path: Path, files: Files) -> TransitionFile | Effect:
    text = glsl_text(path, files)
    if is_transition(text):
        return read_transition(text, Where(str(path), 1, 1))
    if "---" not in text:
        forms = 'a transition has "vec4 transition(vec2 uv)", and an effect a header between /*--- and ---*/'
        raise InputError(f"this file is neither a transition nor an effect: {forms}", Where(str(path), 1, 1))
    return read_effect(path, files)


def _shader_transition(file: TransitionFile, title: Scalar, body: Mapping, reading: Reading) -> ShaderTransition:
    given = entries(body, [*file.uniforms, *TIMING.keys], file.name, reading, "parameter")
    values = {}
    for word, uniform in file.uniforms.items():
        if node := given.get(word, uniform.default):
            with reading.log.noting(node.where):
                values[word] = uniform.kind.read(node, uniform.name, reading)
        elif len(given) == len(body.entries):
            reading.log.refuse(f"{file.name} needs the parameter {uniform.name}, an image file", title.where)
    return ShaderTransition(file, values)


def _effect_transition(effect: Effect, title: Scalar, body: Mapping, reading: Reading) -> EffectTransition:
    """The header's `transition` directs the card. The scene's parameters go over those of each of its steps."""
    if effect.is_on_picture:
        raise InputError(f"{effect.name} is an effect on the picture; a transition takes one on objects", title.where)
    staging, where = effect.header.transition, title.where
    steps = [Mapping(((title, merged(step, body)),), where) for step in staging.steps]
    plain = {"mesh": "plane", "material": {"unlit": True}, "effects": steps}
    card = merged(staging.card, from_python(plain, where))
    keys = {"duration": reading.scope.duration or 1, "bloom": staging.bloom or False}
    return EffectTransition(_card_scene(card, keys, where, reading), staging)


def _shatter_transition(title: Scalar, body: Mapping, reading: Reading) -> EffectTransition:
    """The scene's parameters are the keys of the card's `shatter`."""
    where = title.where
    for name, _ in body.only(["at"]).entries:
        raise InputError("a transition breaks as it begins, so it takes no at", name.where)
    card = {"mesh": "plane", "material": {"unlit": True}, "shatter": merged(from_python(_BREAK, where), body)}
    scene = _card_scene(from_python(card, where), _FALL, where, reading.of_scene(Scope(1)))
    staging = Record(Staging, "transition").read(from_python(_STAGING_OF_SHARDS, where), "transition", reading)
    return EffectTransition(replace(scene, baked=Baked(NO_SIMULATION)), staging)  # it waits for its real mesh


def _card_scene(card: Node, keys: dict[str, Any], where: Where, reading: Reading) -> Stage:
    plain = {"background": "transparent", "ground": False, "shadows": False}
    root = from_python(plain | keys | {"objects": {CARD: card}}, where)
    assert isinstance(root, Mapping)
    scene = STAGE.read(root, "the transition", reading)
    check(replace(scene, fps=max(scene.fps, 1 / scene.duration)), root, reading)
    return scene
