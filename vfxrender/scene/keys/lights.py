"""Declares the keys of a scene's lights."""

from __future__ import annotations

from vfxrender import limits
from vfxrender.frozen import frozen
from vfxrender.values.animated import Animated, Color, Direction, Vector
from vfxrender.values.kinds import Choice, Kind, ListOf, Schema
from vfxrender.values.nodes import Node, Scalar
from vfxrender.values.reading import Reading
from vfxrender.values.records import Record, key
from vfxrender.values.tracks import Track

PRESETS = ("studio", "product", "day", "sunset", "night")


@frozen
class LightKeys:
    """These keys describe one of a scene's own lights."""

    type: str = key(
        Choice("sun", "point", "spot", "ambient"), "sun", "The kind of light. A `sun` is a directional light."
    )
    direction: Track | None = key(
        Direction(), None, "The direction in which the light travels. By default it points at the objects."
    )
    position: Track | None = key(
        Vector(), None, "The position of a point or spot light. By default it is above the objects and to their left."
    )
    color: Track = key(Color(), "white", "The colour of the light.")
    intensity: Track = key(
        Animated(0, 1e6), 1, "The brightness. At 1, a surface that faces the light shows its own colour."
    )
    angle: Track = key(Animated(1, 170), 50, "The full angle of a spot light's cone, in degrees.")
    softness: Track = key(
        Animated(0, 45), 6, "The angular size of the light, in degrees. A larger light casts softer shadows."
    )


LIGHT = Record(LightKeys, "a light")


class Lights(Kind[str | tuple[LightKeys, ...]]):
    """Reads the name of a lighting preset, or a list of lights."""

    listed = ListOf(LIGHT, most=limits.LIGHTS)
    wanted = f"{', '.join(PRESETS)} or a list of lights"

    def read(self, node: Node, name: str, reading: Reading) -> str | tuple[LightKeys, ...]:
        return (Choice(*PRESETS) if isinstance(node, Scalar) else self.listed).read(node, name, reading)

    def schema(self) -> Schema:
        return {"anyOf": [Choice(*PRESETS).schema(), self.listed.schema()]}
