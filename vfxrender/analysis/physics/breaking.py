"""Breaks an object in a simulation: it makes the shards, and throws them."""

from __future__ import annotations

import math
import zlib
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from vfxrender.analysis.physics.colliders import outlines_of
from vfxrender.analysis.physics.engine import NO_TURN, TUMBLING_DRAG, Blow, Engine, Substance
from vfxrender.analysis.physics.shapes import hulls
from vfxrender.arrays import Floats, Ints, Mask
from vfxrender.errors import InputError
from vfxrender.geometry.fracture.shards import fractured
from vfxrender.geometry.material import Material
from vfxrender.geometry.mesh import Mesh, surface_area, unit
from vfxrender.geometry.sampling import Samples
from vfxrender.geometry.shapes import shape_numbers
from vfxrender.scene.keys.objects import Object
from vfxrender.scene.keys.shading import ResolvedMaterial
from vfxrender.transforms import inverse, moved, nearest_rotation
from vfxrender.values.randomness import Dice
from vfxrender.world.flights import Break, Flight
from vfxrender.world.placement import Placement, Transform

_CLEARANCE = 0.97  # shards collide at this share of their size, so that they can turn as they part
_LIGHTEST = 0.02  # of the mean mass of a shard; the solver cannot hold a heavy body up on a lighter one
_SLIPPING = 0.45  # seconds, for an object 1 long; shards that gripped from the start would stay standing as a wall
_LOOK = 0.1  # seconds between two looks at whether shards still move
_CREEP = 0.1  # a shard in flight moves at least five times this much in one of two looks, in units of gravity
_FLAT = 0.35


class Cause(NamedTuple):
    """This is how an object was moving when it broke, and what hit it."""

    velocity: Floats  # that it had at the world's origin
    spin: Floats
    mass: float | None
    blow: Blow | None


@dataclass(eq=False)
class Debris:
    """These are the shards of one object, while they are simulated."""

    item: Object
    numbers: Ints
    transform: Transform
    rows: range
    body_from_own: Floats
    radii: Floats
    shares: Floats
    friction: float
    slips: float  # the seconds before they get that friction
    _places: list[Floats] = field(default_factory=list)  # at the latest looks
    _are_calm: Mask = field(default_factory=lambda: np.zeros(1, bool))

    def settle(self, steps: int, rate: float, gravity: float, bodies: Engine) -> None:
        """Gives the shards their grip, and brings them to rest, so many steps after the break.

        The engine has no rolling resistance, so without this a curved shard would rock for ever.
        """
        for row in self.rows if steps == math.ceil(self.slips * rate) else ():
            bodies.set_friction(row, self.friction, slips=False)
        if steps % round(_LOOK * rate) or steps < self.slips * rate:
            return
        self._places = [*self._places[-2:], bodies.poses[self.rows, :3]]
        if len(self._places) == 3:
            moves = np.linalg.norm(np.diff(self._places, axis=0), axis=2).max(axis=0)
            are_calm = moves < np.minimum(_CREEP * gravity * _LOOK**2, 0.3 * self.radii.max())
            for number in np.flatnonzero(are_calm != self._are_calm).tolist():
                bodies.calm(self.rows[number], are_calm[number])
            self._are_calm = are_calm

    def finished(self, flight: Flight) -> Break:
        return Break(self.item, self.numbers, flight, self.shares, *self.transform)


def shattered(name: str, placement: Placement, seed: int, cause: Cause, bodies: Engine) -> Debris:
    """Puts the shards of an object into the engine, where the placement has the whole of it."""
    item, instant, transform = placement.placer.objects[name], placement.instant, placement.transform(name)
    keys, matrix, mesh = item.shatter, transform.world_from_object, _whole_mesh(name, placement)
    assert keys is not None
    linear, dice = matrix[:3, :3], Dice(seed, zlib.crc32(name.encode(errors="replace")))
    scales = np.linalg.svd(linear, compute_uv=False)
    if scales[2] <= 1e-6 * scales[0] or not surface_area(mesh, np.ones(3)):
        fault = "has no area" if scales[2] > 1e-6 * scales[0] else f"has a scale of 0 at {instant.clock:.4g} s"
        raise InputError(f"this object {fault}, so it cannot be broken", keys.where)
    if keys.from_:
        origin = instant.value(keys.from_)
    elif cause.blow:
        origin = moved(inverse(matrix), cause.blow.point)
    else:
        origin = _front_of(mesh, dice)
    inside = _inside(item) if keys.inside else None
    mesh, numbers = fractured(mesh, nearest_rotation(linear).T @ linear, keys.shards, origin, dice, inside)

    outlines = outlines_of(moved(matrix, mesh.positions), numbers)
    centers = np.array([points.mean(axis=0) for points in outlines])
    offsets = [points - center for points, center in zip(outlines, centers, strict=True)]
    shapes = [hulls([points * _CLEARANCE]) for points in offsets]
    volumes = np.array([shape.volume for shape in shapes])
    shares = (heavier := np.maximum(volumes, _LIGHTEST * volumes.mean())) / heavier.sum()
    radii = np.array([np.linalg.norm(points, axis=1).max() for points in offsets])
    size = float((mesh.box.extent * np.linalg.norm(linear, axis=0)).max())
    thrown, spins = _burst(np.concatenate(outlines), centers, moved(matrix, origin), radii, size, cause.blow, dice)
    force = instant.number(keys.force)
    velocities = cause.velocity + np.cross(cause.spin, centers) + size * thrown * force
    if cause.blow:
        velocities += min(force, 1) * _splash(cause, cause.blow, centers, dice)
    spins = cause.spin + spins * min(force, 3)

    friction, slips = instant.number(keys.friction), _SLIPPING * math.sqrt(size) * max(1 - force, 0)
    rows, masses = bodies.new_rows(len(shapes)), shares * (cause.mass or volumes.sum())
    for number, row in enumerate(rows):
        substance = Substance(instant.number(keys.bounce), friction, masses[number], TUMBLING_DRAG)
        bodies.release(
            row, shapes[number], np.r_[centers[number], NO_TURN], substance, velocities[number], spins[number]
        )
        bodies.set_friction(row, friction, slips=slips > 0)
    body_from_own = np.tile(matrix, (len(rows), 1, 1))
    body_from_own[:, :3, 3] -= centers
    return Debris(
        _broken_item(item, mesh, inside), numbers, transform, rows, body_from_own, radii, shares, friction, slips
    )


def _whole_mesh(name: str, placement: Placement) -> Mesh:
    """Gives the mesh that an object shows: in its pose, with its pieces in place, or with the text of its count."""
    mesh = placement.placer.objects[name].mesh
    assert mesh is not None
    if mesh.lettering and mesh.lettering.counter:
        return mesh.lettering.showing(mesh.lettering.counter.text_at(placement.instant))
    mesh = pose.of(mesh) if (pose := placement.pose(name)) else mesh
    if not (pieces := placement.placer.objects[name].pieces):
        return mesh
    linear, offsets = pieces.transforms(pieces.moments(placement.instant.moments))
    linear, numbers = np.broadcast_to(linear, (pieces.count, 3, 3)), shape_numbers(mesh)
    return replace(
        mesh,
        positions=np.einsum("nij,nj->ni", linear[numbers], mesh.positions - pieces.origins[numbers]) + offsets[numbers],
        normals=unit(np.einsum("nji,nj->ni", np.linalg.pinv(linear)[numbers], mesh.normals)),
        faces=np.where((np.linalg.det(linear) < 0)[numbers[mesh.faces[:, :1]]], mesh.faces[:, ::-1], mesh.faces),
    )


def _front_of(mesh: Mesh, dice: Dice) -> Floats:
    """Gives a point near the middle of the side of the mesh that faces +z, where its chips will be seen."""
    box = mesh.box
    aim = box.center + box.extent * (0.1 * dice(3) + [0, 0, 0.5])
    points = Samples.over(mesh.positions, mesh.faces, 200).of(mesh.positions, mesh.faces)
    return points[np.linalg.norm((points - aim) * [1, 1, 0.5], axis=1).argmin()]


def _inside(item: Object) -> Material:
    """Gives the material of broken faces that have a colour of their own. Those of glass are glass."""
    assert item.mesh is not None
    main = max(item.mesh.batches, key=lambda batch: batch[2])[0]
    main = ResolvedMaterial(main, item.material, item.material_variant, item.chain, item.mesh).model
    if main.transmission:
        return Material(transmission=main.transmission, roughness=main.roughness, ior=main.ior)
    return Material(roughness=0.7)


def _broken_item(item: Object, mesh: Mesh, inside: Material | None) -> Object:
    assert item.shatter is not None
    overrides = item.part_overrides
    if inside:
        textures = {word: None for word in vars(item.material) if word.endswith("texture")}
        own = replace(item.material, color=item.shatter.inside, **textures)  # type: ignore[arg-type]
        overrides = overrides | {inside: own}
    mesh = replace(mesh, derivation=()).compact()
    return replace(item, mesh=mesh, part_overrides=overrides, posing=None, split=None, pieces=None)


def _splash(cause: Cause, blow: Blow, centers: Floats, dice: Dice) -> Floats:
    """Gives changes of velocity that turn aside some of an object's run into its obstacle, as when it is dropped."""
    back = unit(blow.velocity)
    speed = max(-float((cause.velocity + np.cross(cause.spin, blow.point)) @ back), 0)
    away = centers - blow.point
    aside = unit(away - np.outer(away @ back, back))
    return speed * (0.5 * back + 0.25 * aside) * (1 + 0.8 * dice(len(centers))[:, None])


def _burst(
    points: Floats, centers: Floats, origin: Floats, radii: Floats, size: float, blow: Blow | None, dice: Dice
) -> tuple[Floats, Floats]:
    """Gives velocities whose mean length is 1, and the spins that go with them. `points` stand for the whole object.

    Shards part from the blow, and those near it are driven on ahead of it. The small ones are the quickest.
    """
    offsets = points - points.mean(axis=0)
    spreads, axes = np.linalg.eigh(offsets.T @ offsets)
    away = (centers - origin) / size
    distances = np.linalg.norm(away, axis=1, keepdims=True)
    near = np.exp(-distances / (0.8 * distances.mean() + 1e-9))
    is_slab, shares = spreads[0] < _FLAT**2 * spreads[1], dice(len(centers))[:, None]
    if blow:
        ahead = unit(blow.velocity) * (1 + 0.5 * shares)
    elif is_slab:  # it bursts out of both its faces, but mostly the one toward the usual camera
        ahead = axes[:, 0] * np.copysign(1, axes[:, 0] @ [0.2, 0.5, 1]) * (0.4 + shares)
    else:  # nothing drives into it, so its chips spray out
        ahead = unit(origin - centers.mean(axis=0))
    # A lump or a vessel parts from its middle, or the shards of its near side would only run into the others.
    outward = 0.6 * unit(away) if is_slab else 1.1 * unit(centers - (origin + 3 * centers.mean(axis=0)) / 4)
    scatter, twist = dice(6 * len(centers)).reshape(2, -1, 3)
    smallness = np.clip(np.median(radii) / radii, 0.4, 2.5)[:, None]
    velocities = (outward + (0.15 + 2 * near) * ahead + 0.22 * scatter + [0, 0.3, 0]) * smallness**0.3
    return velocities / np.linalg.norm(velocities, axis=1).mean(), twist * smallness * (2 + 9 * near)
