"""Works out when an emitter's pieces are born and where they fly. All is in closed form, so any frame is immediate."""

from __future__ import annotations

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vfxrender.arrays import Floats, Ints, Mask
from vfxrender.frozen import frozen_keywords
from vfxrender.geometry.mesh import unit
from vfxrender.scene.keys.pieces.declarations import Emit
from vfxrender.scene.keys.pieces.layout import Pieces
from vfxrender.values.randomness import random
from vfxrender.values.timeline import Moments, PieceFacts, Timeline
from vfxrender.values.tracks import Track


class Lives(NamedTuple):
    """This says where pieces are in their lives at some moments."""

    numbers: Ints  # as expressions know them
    births: Floats  # the clip's clock at their latest births
    ages: Floats  # in seconds, held within their lives
    are_alive: Mask


@frozen_keywords
class Emission(Pieces):
    """These pieces are each born, fly and die. Each has a clock that runs from its birth through its life.

    In a loop every piece is born again in each round. One that lives longer than a round is then in the air more than
    once, so the table has a row for each *generation* of it.
    """

    emit: Emit
    clip: Timeline  # without frames
    gravity: Track | None = None  # the scene's

    @cached_property
    def _generations(self) -> int:
        return math.ceil(self.emit.life / self.clip.duration - 1e-9) if self.clip.loop == "true" else 1

    def _cycle(self, clip: Timeline) -> float:
        """Gives the seconds after which the same piece is born again, or infinity."""
        if clip.loop != "true":
            return self.emit.life if self.emit.stream else math.inf
        return clip.end / max(math.floor(self.clip.duration / self.emit.life + 1e-9) * self.emit.stream, 1)

    @cached_property
    def _distinct(self) -> int:
        """Gives how many pieces are born in a cycle."""
        emit = self.emit
        return max(round(emit.emit * self._cycle(self.clip) / emit.life), 1) if emit.stream else emit.emit

    @property
    def copies(self) -> int:
        return self._distinct * self._generations

    @cached_property
    def delays(self) -> Floats:
        return self._first_births(self.clip, np.arange(self.count))

    def _first_births(self, clip: Timeline, rows: Ints) -> Floats:
        emit, cycle, (generations, numbers) = self.emit, self._cycle(clip), np.divmod(rows, self._distinct)
        births = (emit.start or 0) + numbers / self._distinct * (cycle if emit.stream else emit.over)
        return births + generations * cycle if self._generations > 1 else births

    def lives(self, clip: Moments, rows: Ints | None = None) -> Lives:
        """Takes one moment for all the pieces, or one for each."""
        emit, timeline, rows = self.emit, clip.timeline, np.arange(self.count) if rows is None else rows
        # The nudge lets a frame that rounding put just before a birth count as on it.
        ages = clip.times - self._first_births(timeline, rows) + 1e-9
        has_begun = (ages >= 0) | (timeline.loop == "true" or (emit.stream and emit.start is None))
        if math.isfinite(cycle := self._cycle(timeline)):
            ages = ages % (cycle * self._generations)
        births = clip.times - ages + 1e-9
        births = births % timeline.end if timeline.loop == "true" else births.clip(0, timeline.end)
        return Lives(rows % self._distinct, births, (ages - 1e-9).clip(0, emit.life), has_begun & (ages < emit.life))

    @property
    def launch_tracks(self) -> list[Track]:
        """Gives the animations, and their components, whose values a piece takes at its birth."""
        tracks = (one for one in vars(self.emit).values() if isinstance(one, Track))
        return [part for track in tracks for part in track.parts or (track,)]

    def at_births(self, clip: Timeline, lives: Lives) -> Moments:
        return Moments(clip, lives.births, PieceFacts(lives.numbers.astype(float), self._distinct, np.zeros((1, 3))))

    def timeline(self, clip: Timeline) -> Timeline:
        return Timeline.without_frames(self.emit.life)

    def moments(self, clip: Moments, numbers: Ints | None = None) -> Moments:
        lives = self.lives(clip, numbers)
        places = self._pattern[lives.numbers] * self._at_birth(self.length, clip.timeline, lives)
        now = np.broadcast_to(clip.times, lives.ages.shape)
        facts = PieceFacts(lives.numbers.astype(float), self._distinct, places, now)
        return Moments(self.timeline(clip.timeline), lives.ages, facts)

    def varies(self, track: Track) -> bool:
        return track.curve is not None

    def flown(self, clip: Moments, own: Moments, lives: Lives, world_from_object: Floats) -> tuple[Floats, Floats]:
        """Gives world_from_piece, as linear parts and offsets. The matrices are the object's at the pieces' births.

        A piece that is not alive has no size, and lies on one that is, so that it widens no bounds.
        """
        emit, timeline, carried = self.emit, clip.timeline, world_from_object[:, :3, :3]
        stretch = np.linalg.norm(carried, axis=1, keepdims=True)
        frame = carried if emit.units == "object" else carried / np.where(stretch > 0, stretch, 1)
        gravity = self._at_birth(emit.gravity or self.gravity or Track(None, np.zeros(3)), timeline, lives)
        if emit.units == "object" and emit.gravity:
            gravity = gravity * stretch.mean(axis=2)
        launch = _times(frame, self._spread(self._at_birth(emit.velocity, timeline, lives), timeline, lives))
        moved, velocity = _under_drag(launch, gravity, self._at_birth(emit.drag, timeline, lives), lives.ages[:, None])

        linear, offsets = self.transforms(own)
        places = own.pieces.centers
        middles = world_from_object[:, :3, 3] + _times(frame, places) + moved
        middles = middles + _times(carried, offsets + linear @ self.pivot - places)
        linear = carried @ linear
        if emit.streak is not None:
            linear = _streaked(
                linear, velocity, emit.streak * np.minimum(lives.ages / (emit.streak or 1), 1), self.mesh.box.extent[1]
            )
        is_alive = lives.are_alive[:, None]
        linear = linear * is_alive[..., None]
        resting = middles[lives.are_alive.argmax()] if is_alive.any() else world_from_object[0, :3, 3]
        return linear, np.where(is_alive, middles - linear @ self.pivot, resting)

    @cached_property
    def _pattern(self) -> Floats:
        return self._luck[:, :3] - 0.5

    @cached_property
    def _luck(self) -> Floats:
        return random(*self.seeds, np.arange(self._distinct)[:, None], np.arange(5))

    def _at_birth(self, track: Track, clip: Timeline, lives: Lives) -> Floats:
        """Gives a row for each piece, or one for all."""
        return track.sample(self.at_births(clip, lives)) if track.curve else track.constant[None]

    def _spread(self, velocity: Floats, clip: Timeline, lives: Lives) -> Floats:
        """Turns each velocity to a direction that is picked evenly from the cone round it."""
        tilt, turn = self._luck[lives.numbers, 3:4], 2 * np.pi * self._luck[lives.numbers, 4:]
        cosine = 1 - tilt * (1 - np.cos(np.radians(self._at_birth(self.emit.spread, clip, lives))))
        first, second = _across(unit(velocity))
        aside = (first * np.cos(turn) + second * np.sin(turn)) * np.linalg.norm(velocity, axis=1, keepdims=True)
        return velocity * cosine + aside * np.sqrt(np.maximum(1 - cosine**2, 0))


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return (matrices @ vectors[..., None])[..., 0]


def _across(ways: Floats) -> tuple[Floats, Floats]:
    """Gives x and z of a right-handed frame whose y is each of these unit vectors."""
    first = unit(np.cross(ways, np.where(np.abs(ways[:, 2:]) < 0.999, [0, 0, 1], [0, -1, 0])))
    return first, np.cross(first, ways)


def _under_drag(velocity: Floats, gravity: Floats, drag: Floats, seconds: Floats) -> tuple[Floats, Floats]:
    """Solves v' = gravity - drag * v, and gives the way that was flown and the velocity."""
    x = drag * seconds
    safe, is_slight = np.maximum(x, 1e-4), x < 1e-4
    coasted = seconds * np.where(is_slight, 1 - x / 2, -np.expm1(-safe) / safe)
    fallen = seconds**2 * np.where(is_slight, 0.5 - x / 6, (safe + np.expm1(-safe)) / safe**2)
    return velocity * coasted + gravity * fallen, velocity * np.exp(-x) + gravity * coasted


def _streaked(linear: Floats, velocity: Floats, seconds: Floats, height: float) -> Floats:
    """Turns each piece's y along its velocity, and lengthens it by the way that it flies in these seconds."""
    speeds = np.linalg.norm(velocity, axis=1)
    ways = np.where(speeds[:, None] > 0, unit(velocity), [0, 1, 0])
    sides = np.broadcast_to(np.linalg.norm(linear, axis=1), velocity.shape).copy()
    sides[:, 1] += speeds * seconds * (sides[:, 1] > 0) / (height or math.inf)
    first, second = _across(ways)
    return np.stack([first, ways, second], axis=2) * sides[:, None]
