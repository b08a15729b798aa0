"""Says which of the things that fly about are the action, which an automatic camera frames."""

from __future__ import annotations

import numpy as np

from vfxrender.arrays import Floats, Mask
from vfxrender.caching import Cache
from vfxrender.geometry.mesh import Box
from vfxrender.world.flights import Flight
from vfxrender.world.placement import Placer
from vfxrender.world.shapes import NO_FACES, Figure, PointCloud

_CROWD = 6  # among fewer bodies than this, each one counts
_FRAMED = 0.7  # the share of a crowd that is followed
_SLACK = 1.15  # bodies that go this much farther than those are no stragglers either
_SHARDS_REACH = 0.6  # how far shards are followed from the middle of their cloud, in sizes of their object
_DEPTH = 0.3  # how far things are followed into the void, in sizes of the scene


class Action:
    """Leaves out the stragglers of a crowd, what is thrown at a crowd, and what falls past everything."""

    def __init__(self, placer: Placer, first_box: Box, *, has_floor: bool) -> None:
        self._placer, self._flights, self._breaks = placer, placer.simulation.flights, placer.simulation.breaks
        self._lowest = -np.inf if has_floor else float(first_box.low[1]) - _DEPTH * first_box.size
        lone = {name: placer.objects[name].physics for name, one in self._flights.items() if len(one.starts) == 1}
        thrown = {name for name, keys in lone.items() if keys and not keys.velocity.is_zero}
        self._lone = [name for name in lone if name not in thrown]
        targets = [one for name, one in self._flights.items() if name not in thrown]
        targets += [one.flight for name, one in self._breaks.items() if name not in thrown]
        self._missiles = thrown if sum(len(one.starts) for one in targets) >= _CROWD else set()
        self._lone_ones = Cache[Mask]()

    def part_of(self, name: str, figure: Figure, clock: float) -> Figure:
        """Gives as much of an object's figure as is to be in frame. What rides on a body goes with it."""
        owner = next((one for one in self._placer.links.ancestry(name) if self._placer.objects[one].falls), None)
        if owner is None or figure.kind == "props" or (box := self._box(owner, clock)) is None:
            return figure
        points = figure.cloud.kept
        is_inside = ((points >= box.low) & (points <= box.high)).all(axis=1)
        return figure._replace(cloud=PointCloud(points[is_inside], NO_FACES))

    def _box(self, name: str, clock: float) -> Box | None:
        """Gives None where all of an object counts."""
        nothing = Box(np.full(3, np.inf), np.full(3, -np.inf))
        if name in self._missiles and name not in self._breaks:
            return nothing
        if (broken := self._breaks.get(name)) and broken.has_happened(clock):
            flight = broken.flight
            reach = _SHARDS_REACH * Box.around(flight.poses[0, :, :3]).size
        elif name in self._flights and self._flights[name].are_free(clock).any():
            flight, reach = self._flights[name], np.inf
        else:
            return None
        places, moves = _travel(flight, clock)
        is_kept = _stay_together(moves, flight.radii, reach) & (places[:, 1] >= self._lowest)
        if name in self._lone and len(places) == 1:
            is_kept &= self._lone_ones.get(self._lone_together, clock)[self._lone.index(name)]
        if is_kept.all() or not is_kept.any():
            return None if is_kept.any() else nothing
        places, radii = places[is_kept], flight.radii[is_kept, None]
        return Box((places - radii).min(axis=0), (places + radii).max(axis=0))

    def _lone_together(self, clock: float) -> Mask:
        flights = [self._flights[name] for name in self._lone]
        moves = np.concatenate([_travel(flight, clock)[1] for flight in flights])
        return _stay_together(moves, np.concatenate([flight.radii for flight in flights]), np.inf)


def _travel(flight: Flight, clock: float) -> tuple[Floats, Floats]:
    """Gives where the bodies are, and how far each has come."""
    places = flight.poses_at(flight.step_at(clock))[:, :3]
    return places, places - flight.poses[0, :, :3]


def _stay_together(moves: Floats, radii: Floats, reach: float) -> Mask:
    """Tells which bodies have gone about where most have, or only fallen. Large ones count for more than chips."""
    if len(moves) < _CROWD:
        return np.ones(len(moves), bool)
    offsets = moves - np.median(moves, axis=0)
    offsets[:, 1] = np.maximum(np.minimum(offsets[:, 1], moves[:, 1]), 0)
    distances = np.linalg.norm(offsets, axis=1)
    few, most = np.quantile(distances, [0.3, _FRAMED], method="inverted_cdf", weights=radii**2 + 1e-30)
    return distances <= min(_SLACK * most + 1e-6, max(reach, few))
