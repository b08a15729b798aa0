"""Declares the keys of what surrounds the objects: the ground, bloom, fog and a panorama."""

from __future__ import annotations

from vfxrender.arrays import Floats
from vfxrender.frozen import frozen
from vfxrender.values.animated import Angle, Animated, Color, is_animation
from vfxrender.values.inputs import PanoramaFile
from vfxrender.values.nodes import Scalar
from vfxrender.values.records import REQUIRED, Optional, Record, Shorthand, key
from vfxrender.values.tracks import Track


@frozen
class Ground:
    """These keys describe the floor, which catches shadows and may mirror the objects."""

    color: Track | None = key(
        Color(), None, "Makes the floor a lit surface of this colour. Without it, only shadows and reflections show."
    )
    y: Track | None = key(
        Animated(), None, "The height of the floor. By default it touches the lowest point of the objects at time 0."
    )
    reflection: Track = key(
        Animated(0, 1), 0, "How strongly the floor reflects the objects. It works with or without a `color`."
    )
    roughness: Track = key(Animated(0, 1), 0, "Blurs the reflection, more with distance from the floor.")


@frozen
class Bloom:
    """These keys describe the glow round whatever is brighter than white."""

    strength: Track = key(Animated(0, 100), 1, "How strongly bright things glow. `bloom: 0.5` is short for it.")
    radius: Track = key(Animated(0, 1), 0.6, "How far the glow spreads.")


@frozen
class Fog:
    """These keys say how things fade with their distance from the camera."""

    density: Track = key(Animated(0, 1000), 1, "How thick the fog is. `fog: 0.5` is short for it.")
    start: Track | None = key(
        Animated(0), None, "The distance from the camera at which the fog begins. By default it is near the target."
    )
    end: Track | None = key(Animated(0), None, "The distance at which fog of density 1 hides nearly everything.")
    color: Track | None = key(Color(), None, "The colour of the fog. By default things fade into the background.")


@frozen
class Environment:
    """These keys name an HDR panorama that lights the scene, and may be its background."""

    file: Floats = key(PanoramaFile(), REQUIRED, "An equirectangular panorama. `environment: FILE` is short for it.")
    intensity: Track = key(Animated(0, 1e6), 1, "Multiplies the panorama's brightness.")
    rotation: Track = key(Angle(), 0, "Turns the panorama about the vertical axis, in degrees.")
    blur: Track = key(
        Animated(0, 1), 0, "Blurs the panorama where `background: environment` shows it. The lighting does not change."
    )


def _amount(word: str) -> Shorthand:
    return lambda node: {word: node} if isinstance(node, Scalar) or is_animation(node) else None


GROUND = Optional(Record(Ground, "the ground"))
BLOOM = Optional(Record(Bloom, "bloom", _amount("strength"), Animated(0).schema()))
FOG = Optional(Record(Fog, "fog", _amount("density"), Animated(0).schema()))
ENVIRONMENT = Record(Environment, "the environment", lambda node: {"file": node})
