"""Checks `physics` and `shatter`: the keys that cannot go with them, and the limits of a simulation."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from vfxrender import limits
from vfxrender.analysis.times import placing_tracks
from vfxrender.errors import Problem, Where, quoted
from vfxrender.geometry.mesh import surface_area
from vfxrender.libraries import absence_of
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.links import Links
from vfxrender.scene.keys.objects import Object
from vfxrender.values.reading import Reading


def check_physics(scene: Stage, reading: Reading) -> None:
    simulated = {name: item for name, item in scene.objects.items() if item.physics or item.shatter}
    if not simulated:
        return
    links, log = Links(scene.objects), reading.log
    for name, item in simulated.items():
        if item.mesh:
            log.problems += _conflicts(name, item, links)
        elif log.trusts(item.where, "mesh"):
            word = "physics" if item.physics else "shatter"
            log.refuse(f"{word} needs a mesh, and does not reach an object's children", _place(item))
        if item.shatter and item.shatter.waits_for_hit and not log.doubted and not _may_be_hit(item, scene, links):
            advice = "give it or another object physics, or give at a time"
            log.refuse(f"at: hit waits for a contact, but nothing can hit {quoted(name)}; {advice}", item.shatter.where)
    if not (falling := [item for item in simulated.values() if item.falls]):
        return
    log.problems += _excess(scene, simulated)
    if missing := absence_of("rapier3d"):
        log.refuse(missing, _place(falling[0]))
    if scene.loop == "true" and not scene.time:
        cure = "use loop: pingpong, or a time that comes back to its start"
        log.warn(f"bodies do not come back by themselves, so the loop jumps; {cure}", _place(falling[0]))


def _conflicts(name: str, item: Object, links: Links) -> Iterator[Problem]:
    physics, shatter, mesh = item.physics, item.shatter, item.mesh
    assert mesh is not None
    if physics and physics.is_solid:
        if any(one.falls for one in links.lineage(item) if one is not item):
            yield Problem("a solid cannot ride on a body, which it would push along; remove one physics", physics.where)
        if len(mesh.faces) > limits.SOLID_TRIANGLES:
            excess = f"has {len(mesh.faces):,} triangles; the limit for a solid is {limits.SOLID_TRIANGLES:,}"
            yield Problem(f"{quoted(name)} {excess}, so let a simpler, invisible mesh stand in for it", physics.where)
    elif physics and not physics.start and not (item.shatter and item.shatter.at == 0):
        if item.rolling:
            yield Problem(
                "a body rolls by itself, so physics cannot go with rolling, unless it starts later", physics.where
            )
        if item.heading == "path":
            yield Problem(
                "a body turns by itself, so physics cannot go with heading, unless it starts later", physics.where
            )
    if not surface_area(mesh, np.ones(3)):
        yield Problem(f"{quoted(name)} has no area, so it can neither collide nor be broken", _place(item))
    if not shatter:
        return
    each = item.each
    others: dict[str, object] = {
        "repeat": item.repeat,
        "both split and physics": item.split and physics and not physics.is_solid,
    }
    others |= {"each.color or each.opacity": each and (each.color or each.opacity)}
    if word := next((word for word, is_given in others.items() if is_given), None):
        yield Problem(f"shatter breaks the object as one, so it cannot go with {word}; remove one", shatter.where)
    for use in (use for use in item.effects if use.effect.header.growth):
        yield Problem(f"{use.effect.name} grows on a whole object, so it cannot go with shatter", use.where)
    if len(mesh.faces) > limits.SHATTERED_TRIANGLES:
        excess = f"has {len(mesh.faces):,} triangles; the limit for shatter is {limits.SHATTERED_TRIANGLES:,}"
        yield Problem(f"{quoted(name)} {excess}, so use a lighter mesh", shatter.where)


def _may_be_hit(item: Object, scene: Stage, links: Links) -> bool:
    """Tells whether there is anything for it to meet, and one of the two can move."""

    def may_move(one: Object) -> bool:
        is_free = (one.physics and not one.physics.is_solid) or (one.shatter and not one.shatter.waits_for_hit)
        is_led = any(other.rest_on or other.posing or other.falls for other in list(links.lineage(one))[1:])
        return bool(is_free or is_led or one.rest_on or one.each or placing_tracks(one, links))

    others = [one for one in scene.objects.values() if one is not item and one.body_count]
    floor_moves = bool(scene.ground and scene.ground.y and scene.ground.y.curve)
    return floor_moves or any(map(may_move, others)) or (may_move(item) and bool(others or scene.ground))


def _excess(scene: Stage, simulated: dict[str, Object]) -> Iterator[Problem]:
    total, most = (
        sum(item.body_count for item in simulated.values()),
        max(simulated.values(), key=lambda one: one.body_count),
    )
    if total > limits.BODIES:
        excess = f"the scene has {total:,} bodies, with its pieces and shards; the limit is {limits.BODIES:,}"
        yield Problem(f"{excess}, so use fewer", _place(most))
    elif scene.duration > limits.SIMULATED_SECONDS:
        excess = f"a scene with bodies lasts at most {limits.SIMULATED_SECONDS} s, which is the limit"
        yield Problem(f"{excess}, and this lasts {scene.duration:g} s; cut it into shots", _place(most))
    elif total * scene.duration > limits.BODY_SECONDS:
        excess = f"{total:,} bodies times {scene.duration:g} s is past the limit of {limits.BODY_SECONDS:,}"
        yield Problem(f"{excess}; use fewer, or shorten the scene", _place(most))


def _place(item: Object) -> Where:
    keys = item.physics or item.shatter
    return keys.where if keys else item.where
