"""Reads an object's pieces, and refuses the combinations of keys that cannot work."""

from __future__ import annotations

import zlib
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from vfxrender import limits
from vfxrender.errors import InputError, Where
from vfxrender.geometry import seams
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.shapes import shape_numbers, with_shapes
from vfxrender.scene.keys.objects import Object
from vfxrender.scene.keys.pieces.declarations import EACH, Emit, Repeat, Stagger
from vfxrender.values.nodes import Mapping, Node
from vfxrender.values.reading import LIFE, Reading
from vfxrender.values.timeline import Timeline
from vfxrender.values.tracks import Track

if TYPE_CHECKING:
    from vfxrender.scene.keys.pieces.emission import Emission
    from vfxrender.scene.keys.pieces.layout import Pieces

_WHITE = Track(None, np.ones(3))


def for_pieces(word: str, earlier: dict[str, Any], reading: Reading) -> Reading:
    """Has an object's `each`, `effects` and `physics` read on its pieces' clock. `earlier` has its keys so far."""
    has_pieces = (
        earlier.get("repeat") or earlier.get("split") or not reading.log.trusts(earlier["where"], "repeat", "split")
    )
    if word != "each" and not (word in ("effects", "physics") and has_pieces):
        return reading
    if isinstance(emit := earlier["repeat"], Emit):
        scope = reading.scope._replace(duration=float(emit.life), loop="false", owner=LIFE, stagger=0.0)
        # Times within a life say nothing of how long the clip should be.
        own = reading.on_clock(scope, earlier["where"])
        return replace(own, inventory=replace(own.inventory, reaches=[]))
    if not reading.log.trusts(earlier["where"], "repeat"):  # it may have been meant to emit
        return reading.on_clock(reading.scope._replace(duration=None, owner=LIFE, stagger=0.0), earlier["where"])
    stagger, shortening = earlier["stagger"], 0.0
    if stagger and reading.scope.loop != "true":
        seconds = stagger.seconds(_count(earlier["mesh"], earlier["split"], earlier["repeat"], reading))
        shortening = seconds if seconds < (reading.scope.duration or 0) else 0.0
    return reading.on_clock(reading.scope._replace(stagger=shortening), earlier["where"])


def _count(mesh: Mesh | None, split: str | None, repeat: Repeat | None, reading: Reading) -> int:
    parted = _split(mesh, split, reading) if mesh and split else None
    return (int(shape_numbers(parted).max()) + 1 if parted else 1) * (repeat.count if repeat else 1)


def _split(mesh: Mesh, split: str, reading: Reading) -> Mesh | None:
    """Gives the mesh with a shape for each piece, or None if it cannot be taken apart in that way."""

    def parted() -> Mesh:
        if not mesh.lettering or split == "parts":
            return with_shapes(mesh, seams.parts_or_pieces(mesh))
        text = mesh.lettering.split(split)
        assert text.parts is not None
        return with_shapes(replace(text, lettering=mesh.lettering), text.parts)

    is_possible = not mesh.lettering.counter if mesh.lettering else split == "parts"
    return reading.loader.once(("split", mesh, split), parted) if is_possible else None


def with_split_mesh(item: Object, node: Node, reading: Reading) -> Object:
    """Gives the object the mesh that its `split` makes, before that is turned upright or fitted."""
    if not item.split or not item.mesh:
        return item
    if (mesh := _split(item.mesh, item.split, reading)) is not None:
        return replace(item, mesh=mesh)
    if item.mesh.lettering:
        message = "split cannot take apart a text that counts, since its letters change; remove split or value"
    else:
        message = f"split: {item.split} needs a text mesh; use split: parts for a model or a drawing"
    reading.log.refuse(message, _place(node, "split"))
    reading.log.doubted.add((item.where, "split"))
    return replace(item, split=None)


def with_pieces(item: Object, name: str, node: Node, reading: Reading) -> Object:
    """Gives the object its `pieces`, if it has any. Its mesh is in object space."""
    if not (item.repeat or item.split):
        for word in ("each", "stagger") if reading.log.trusts(item.where, "repeat", "split") else ():
            if getattr(item, word):
                reading.log.refuse(f"{word} is for pieces, so the object needs repeat or split too", _place(node, word))
        return item
    if item.mesh is None:
        word = "repeat" if item.repeat else "split"
        if reading.log.trusts(item.where, "mesh"):
            reading.log.refuse(f"{word} needs a mesh, and does not reach an object's children", _place(node, word))
            reading.log.doubted.add((item.where, "mesh"))
        return item
    from vfxrender.scene.keys.pieces.layout import Pieces

    each = item.each or EACH.read(Mapping((), item.where), "each", reading)
    seeds, animated = (
        (reading.scope.seed, zlib.crc32(name.encode(errors="replace"))),
        reading.inventory.on_other_clocks.get(item.where),
    )
    pieces = Pieces(item.mesh, item.split, item.repeat, item.stagger, each, seeds, tuple(animated or ()))
    if isinstance(item.repeat, Emit):
        pieces = _emission(item, item.repeat, pieces, node, reading)
    elif pieces.count > limits.PIECES:
        excess = f"repeat and split make {pieces.count:,} pieces; the limit is {limits.PIECES:,}"
        raise InputError(excess, _place(node, "repeat"))
    if item.stagger:
        _check_stagger(item.stagger, pieces.count, reading)
    if item.repeat and item.rolling:
        reading.log.refuse(
            "rolling turns one ball, so it cannot go with repeat; use each.rotation", _place(node, "rolling")
        )
    if item.collider == "fitted":
        reading.log.refuse("collider: fitted follows one shape, so it cannot go with pieces", _place(node, "collider"))
    for use in item.effects:
        if use.effect.header.growth:
            word = "repeat" if item.repeat else "split"
            message = f"{use.effect.name} grows on a whole object, so it cannot go with {word}; remove one of the two"
            reading.log.refuse(message, use.where)
    return replace(_whitened(item) if each.color else item, pieces=pieces)


def _emission(item: Object, emit: Emit, pieces: Pieces, node: Node, reading: Reading) -> Emission:
    from vfxrender.scene.keys.pieces.emission import Emission

    cures = {
        "split": "remove split",
        "stagger": "over spreads out their births",
        "physics": "particles hit nothing, so for bodies use repeat: {scatter}",
        "rest_on": "give it a parent that rests there",
    }
    if word := next((word for word in cures if getattr(item, word)), None):
        raise InputError(
            f"{word} cannot go with {'particles' if item.particles else 'emit'}; {cures[word]}", _place(node, word)
        )
    clip = Timeline.without_frames(reading.scope.duration or emit.life, reading.scope.loop)
    emission = Emission(pieces.mesh, None, emit, None, pieces.each, pieces.seeds, pieces.animated, emit=emit, clip=clip)
    if emission.count > limits.PIECES:
        excess = f"in this loop the emitter needs {emission.count:,} pieces; the limit is {limits.PIECES:,}"
        raise InputError(f"{excess}, so emit fewer or shorten their life", emit.where)
    return emission


def with_gravity(item: Object, gravity: Track) -> Object:
    """Gives an emitter the scene's gravity."""
    if not isinstance(item.repeat, Emit):
        return item
    from vfxrender.scene.keys.pieces.emission import Emission

    return replace(item, pieces=replace(item.pieces, gravity=gravity)) if isinstance(item.pieces, Emission) else item


def _whitened(item: Object) -> Object:
    """Makes the object's materials white. The shader multiplies them by each piece's colour, which so replaces them."""
    part_overrides = {material: replace(override, color=_WHITE) for material, override in item.part_overrides.items()}
    return replace(item, material=replace(item.material, color=_WHITE), part_overrides=part_overrides)


def _check_stagger(stagger: Stagger, count: int, reading: Reading) -> None:
    """In a loop the pieces' times wrap, so there the steps may add up to more than the clip."""
    loops, duration = reading.scope.loop == "true", reading.scope.duration
    seconds = stagger.total if loops else stagger.seconds(count)
    if not duration or seconds < duration or (loops and seconds == duration):
        return
    taken = f"a stagger of {stagger.total:g} s"
    if stagger.is_step and not loops:
        taken += f" over {count:,} pieces takes {seconds:g} s, which"
    verdict = "is longer than the clip" if seconds > duration else "leaves no time in the clip"
    reading.log.refuse(f"{taken} {verdict} of {duration:g} s; lower it, or raise the duration", stagger.where)


def _place(node: Node, word: str) -> Where:
    return ((node.get(word) if isinstance(node, Mapping) else None) or node).where
