"""Places a scene's layers at one instant. Each is worked out when first asked for, after those that it depends on."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from vfxrender.compose.flat.marks import DropShadow, Group, Node, Shape, rgba
from vfxrender.compose.flat.plane import IDENTITY, Affine, Area, Point
from vfxrender.compose.layers.contents.stacks import wrap_width
from vfxrender.compose.layers.entrances import Passing, passing_at
from vfxrender.compose.layers.mounted import MountedLayer
from vfxrender.compose.layers.view import USABLE, Look, Request, Room
from vfxrender.scene.keys.layers.clocks import NUDGE
from vfxrender.scene.keys.layers.entrances import Entrance
from vfxrender.scene.keys.layers.layer import ANCHORS, RowContent
from vfxrender.values.instant import Instant


class Arrangement:
    """This is all the layers at one instant. Times are the scene's clock, and lengths are points."""

    def __init__(
        self,
        picture: Point,
        time: float,
        frame_time: float,
        followed: Mapping[MountedLayer, tuple[MountedLayer, str | None]],
    ) -> None:
        """`frame_time` differs from `time` under motion blur. It alone decides which layers show."""
        self.room, self.time, self.frame_time, self.followed = Room(Area.of(picture)), time, frame_time, followed
        self._placed: dict[MountedLayer, PlacedLayer] = {}

    def __getitem__(self, mounted: MountedLayer) -> PlacedLayer:
        if mounted not in self._placed:
            self._placed[mounted] = PlacedLayer(mounted, self)
        return self._placed[mounted]

    def shows(self, mounted: MountedLayer) -> bool:
        """Tells whether a layer shows, if its parent does."""
        own = self.frame_time - mounted.start + NUDGE
        return own >= 0 and (own < mounted.timeline.duration or mounted.lasts_to_the_end)

    @property
    def in_use(self) -> set[MountedLayer]:
        """Gives the layers that anything has asked about."""
        return set(self._placed)


class PlacedLayer:
    """This is one layer at one instant. It need not be showing."""

    def __init__(self, mounted: MountedLayer, arrangement: Arrangement) -> None:
        self.mounted, self.layer, self._all = mounted, mounted.layer, arrangement
        self._parent = arrangement[mounted.parent] if mounted.parent else None
        self.instant = Instant(mounted.timeline, min(max(arrangement.time - mounted.start, 0), mounted.timeline.end))

    @cached_property
    def look(self) -> Look:
        if not ((passing := self.passing) and self._shows_passing(passing)):
            return self.mounted.look(self.request)
        own = passing.of_one(passing.shares[0]) if passing.entrance.by == "layers" else passing
        return self.mounted.look(self.request._replace(passing=own))

    @cached_property
    def request(self) -> Request:
        layer, instant, room = self.layer, self.instant, self._room
        return Request(
            instant,
            max(self._all.frame_time - self.mounted.start, 0),
            room,
            room.across(instant.value(layer.width)) if layer.width else None,
            room.down(instant.value(layer.height)) if layer.height else None,
            instant.number(layer.radius) if layer.radius else None,
            members=tuple(self._all[member].look.size for member in self.mounted.members),
        )

    @cached_property
    def matrix(self) -> Affine:
        """Gives the map from its box to its parent's."""
        layer, instant, (width, height) = self.layer, self.instant, self.look.size
        x, y = ANCHORS[layer.anchor]
        anchor, scale = (x * width, y * height), instant.value(layer.scale).tolist()
        if self._parent and self.mounted.slot is not None:
            slot = self._parent.look.slots[self.mounted.slot]
            return slot @ Affine.placing(anchor, anchor, scale, instant.number(layer.rotation))
        return Affine.placing(anchor, self._at, scale, instant.number(layer.rotation))

    @cached_property
    def to_picture(self) -> Affine:
        """Gives the map from its box to the picture's points."""
        return self._parent.to_picture @ self.matrix if self._parent else self.matrix

    @property
    def shrinkage(self) -> float:
        """Gives the scale that the rows and columns round it have had to give it, in order to fit."""
        if not (parent := self._parent):
            return 1.0
        return parent.shrinkage * (1 if self.mounted.slot is None else parent.look.slots[self.mounted.slot].scale)

    @cached_property
    def passing(self) -> Passing | None:
        """Gives its entrance or its exit if one is under way, or else a `draw` or `type` that its parent hands down."""
        time, last = self.instant.time, self.mounted.timeline.end
        if own := passing_at(self.layer, time, last, self._count, self.mounted.take_away):
            return own
        outer = self._parent.passing if self._parent else None
        return self._share_of(outer) if outer and outer.is_contents_own else None

    def _count(self, entrance: Entrance) -> int:
        by = entrance.by if entrance.by in self.layer.content.units else None
        return self.mounted.view.count(by, self.request) if by else self.layer.units(entrance)

    def _share_of(self, outer: Passing) -> Passing | None:
        """Gives its part in an entrance of its parent's."""
        is_unit = outer.entrance.by == "layers"
        share = outer.shares[self.mounted.index if is_unit else -1]
        return None if share == 1 else outer.of_one(share)

    def node(self) -> Node:
        """Gives all that it paints, in its parent's box."""
        layer, instant, look, passing = self.layer, self.instant, self.look, self.passing
        own, children = look.nodes, self._children()
        is_in_parts = bool(passing and (passing.is_contents_own or passing.entrance.by))
        if passing and is_in_parts and not self._shows_passing(passing):
            own = (passing.of_one(passing.shares[0]).apply(Group(own)),)
        clip = Shape(Area.of(look.size), None, radius) if (radius := self.request.radius) is not None else None
        if look.window and children:
            children = (Group(children, clip=look.window),)
        if clip and look.outline:
            children, clip = (Group(children, clip=look.outline),) * bool(children), None
        shadow, blur = self._shadow(bool(children), is_in_parts), instant.number(layer.blur)
        if look.on_top:
            children += look.on_top(self.to_picture.inverse.bounds(self._all.room.area))
        node: Node = Group((*own, *children), IDENTITY, clip, shadow, blur)
        if (
            passing and passing.take_away and not is_in_parts
        ):  # what is left of it casts the shadow, which does not fold
            taken = passing.apply(Group((*own, *children), IDENTITY, clip))
            node = Group((taken,), shadow=shadow and shadow._replace(caster=None), blur=blur)
        elif passing and not is_in_parts:
            node = passing.apply(node)
        return Group((node,), self.matrix, opacity=instant.number(layer.opacity), owner=self)

    def _shows_passing(self, passing: Passing) -> bool:
        """Tells whether its content shows that entrance itself."""
        content = self.layer.content
        return passing.entrance.by in content.units or passing.entrance.name in content.entrances

    def _children(self) -> tuple[Node, ...]:
        passing, nodes = self.passing, []
        for child in (self._all[one] for one in self.mounted.inner if self._all.shows(one)):
            part = child._share_of(passing) if passing and passing.entrance.by and not passing.is_contents_own else None
            nodes.append(part.apply(child.node()) if part else child.node())
        return tuple(nodes)

    def _shadow(self, has_children: bool, is_in_parts: bool) -> DropShadow | None:
        if not (shadow := self.layer.shadow):
            return None
        instant, look = self.instant, self.look
        is_plain = look.is_solid and (self.layer.radius or not has_children) and not is_in_parts
        caster = replace(look.outline, fill=(0, 0, 0, 255)) if look.outline and is_plain else None
        color = rgba(instant.value(shadow.color), instant.number(shadow.opacity))
        return DropShadow(instant.number(shadow.blur) / 2, tuple(instant.value(shadow.offset).tolist()), color, caster)

    @cached_property
    def _room(self) -> Room:
        if not (parent := self._parent):
            return self._all.room
        if self.mounted.slot is None:
            return parent.look.inner or Room(Area.of(parent.look.size), parent._room.unit)
        return parent._members_room

    @cached_property
    def _members_room(self) -> Room:
        """A member is measured before its row is, so it has the row's own room, or the size that the row is given."""
        outer, layer, instant = self._room, self.layer, self.instant
        width = outer.across(instant.value(layer.width)) if layer.width else outer.area.size[0]
        height = outer.down(instant.value(layer.height)) if layer.height else outer.area.size[1]
        wraps_at = math.inf if layer.width else outer.wraps_at
        if isinstance(layer.content, RowContent):
            longest = width if layer.width else min(USABLE * width, wraps_at)
            wraps_at = wrap_width([member.text_width for member in self.mounted.members], longest)
        return Room(Area.of((width, height)), outer.unit, wraps_at, is_shared=True)

    @property
    def _at(self) -> Point:
        """Gives where its anchor lies in its parent's box."""
        if not self.layer.follow:
            x, y = self._room.size(self.instant.value(self.layer.at))
            return self._room.area.left + x, self._room.area.top + y
        mounted, part = self._all.followed[self.mounted]
        leader, progress = self._all[mounted], self.layer.progress
        route = mounted.view.route(part, leader.request)
        share = self.instant.number(progress) if progress else float(self.instant.moments.phases[0])
        x, y = leader.to_picture(*route.at(share * route.length).tolist())
        return self._parent.to_picture.inverse(x, y) if self._parent else (x, y)
