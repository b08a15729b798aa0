"""Declares the keys of a scene beside its objects: outputs, camera, lights, ground, bloom, fog and environment."""

from __future__ import annotations

import re

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.errors import NOWHERE, InputError, Where
from vfxrender.frozen import frozen, frozen_with_eq
from vfxrender.values.animated import Angle, Animated, Color, Direction, Vector, is_animation
from vfxrender.values.inputs import PanoramaFile
from vfxrender.values.kinds import Choice, Kind, ListOf, Number, ObjectName, Reading, Schema, Text
from vfxrender.values.nodes import Node, Scalar, Sequence, canonical
from vfxrender.values.records import REQUIRED, Optional, Record, Shorthand, key
from vfxrender.values.tracks import Track

NAMED_SIZES = {"360p": (640, 360), "480p": (854, 480), "720p": (1280, 720), "1080p": (1920, 1080)}
NAMED_SIZES |= {"1440p": (2560, 1440), "2160p": (3840, 2160), "4k": (3840, 2160)}
DEFAULT_OUTPUT = "{name}.mp4"
PRESETS = ("studio", "day", "sunset", "night")
_WIDEST = 20  # of the shapes that `camera.aspect` takes
FPS = Number(0, limits.FPS, above=True)


class Size(Kind[tuple[int, int]]):
    """Reads a picture's size in pixels, from `1280x720`, a list, or a name such as `1080p`."""

    wanted = "a size such as 1280x720, [1280, 720], 720p, 1080p or 4k"

    def read(self, node: Node, name: str, reading: Reading) -> tuple[int, int]:
        if isinstance(node, Scalar) and canonical(node.text) in NAMED_SIZES:
            return NAMED_SIZES[canonical(node.text)]
        sides: tuple[Node, ...] = node.items if isinstance(node, Sequence) else ()
        if isinstance(node, Scalar) and (found := re.fullmatch(r"\s*(\d+)\s*[xX\xd7]\s*(\d+)\s*", node.text)):
            sides = tuple(Scalar(side, node.where) for side in found.groups())
        if len(sides) != 2:
            raise self.refusal(node, name)
        width, height = (int(Number(1, whole=True).read(side, f"each side of {name}", reading)) for side in sides)
        if max(width, height) > limits.PICTURE_SIDE:
            raise InputError(f"{name} is {width}x{height}; the limit is {limits.PICTURE_SIDE} a side", node.where)
        return width, height

    def schema(self) -> Schema:
        side = Number(1, limits.PICTURE_SIDE, whole=True).schema()
        return {"type": ["string", "array"], "items": side, "minItems": 2, "maxItems": 2}


class Bytes(Kind[int]):
    """Reads a file size such as `5MB`, and gives it in bytes."""

    wanted = "a file size such as 500kB or 5MB"

    def read(self, node: Node, name: str, reading: Reading) -> int:
        found = re.fullmatch(r"(\d{0,15}\.?\d{1,15})\s*(?:([kmg])(i?))?b?", self.text(node, name).strip().lower())
        count = round(float(found[1]) * (1024 if found[3] else 1000) ** " kmg".index(found[2] or " ")) if found else 0
        if count < 1:
            raise self.refusal(node, name)
        return count


@frozen_with_eq
class Output:
    """These keys describe one file that a scene is rendered to."""

    path: str = key(
        Text(), REQUIRED, "The file to write. Its extension picks the format, and `{name}` stands for the scene's name."
    )
    size: tuple[int, int] | None = key(Size(), None, "The size of this output, if it differs from the scene's.")
    fps: float | None = key(FPS, None, "The frame rate of this output, if it differs from the scene's.")
    max_bytes: int | None = key(
        Bytes(), None, "The largest file size allowed. Quality is lowered until it fits. A kB is 1,000 bytes."
    )
    crf: float | None = key(Number(0, 51), None, "The video encoder's quality: lower is better and larger.")
    where: Where = NOWHERE


OUTPUT = Record(Output, "an output", lambda node: {"path": node})


class Target(Kind[Track | Scalar]):
    """Reads what the camera looks at, which is a point or the name of an object."""

    wanted = "a point or an object's name"

    def read(self, node: Node, name: str, reading: Reading) -> Track | Scalar:
        return (ObjectName() if isinstance(node, Scalar) else Vector()).read(node, name, reading)

    def schema(self) -> Schema:
        return {"anyOf": [ObjectName().schema(), Vector().schema()]}


class Focus(Kind[Track | Scalar]):
    """Reads what the camera focuses on. Anything written as a number is a distance, and the rest is a name."""

    distance = Animated(0, above=True)
    wanted = "a distance, or the name of an object or a part"

    def read(self, node: Node, name: str, reading: Reading) -> Track | Scalar:
        if isinstance(node, Sequence):
            raise self.refusal(node, name)
        is_name = isinstance(node, Scalar) and not re.fullmatch(r"\s*[-+]?[\d.,]*([eE][-+]?\d+)?\s*", node.text)
        return (ObjectName() if is_name else self.distance).read(node, name, reading)

    def schema(self) -> Schema:
        return {"anyOf": [ObjectName().schema(), self.distance.schema()]}


class Aspect(Kind[float]):
    """Reads an aspect ratio such as `16:9`, and gives the width over the height."""

    wanted = f"a shape such as 16:9 or 1.5, from 1:{_WIDEST} to {_WIDEST}:1"

    def read(self, node: Node, name: str, reading: Reading) -> float:
        side = r"\s*(\d{1,9}\.?\d{0,20}|\.\d{1,20})\s*"
        found = re.fullmatch(rf"{side}(?:[:/xX\xd7]{side})?", self.text(node, name))
        width, height = (float(found[1]), float(found[2] or 1)) if found else (0, 0)
        if not 0 < max(width, height) <= _WIDEST * min(width, height):
            raise self.refusal(node, name)
        return width / height

    def schema(self) -> Schema:
        return {"type": ["string", "number"]}


_VIEW = Choice("auto", "front")


@frozen
class Camera:
    """These keys place and aim the camera, and describe its lens."""

    view: str = key(
        _VIEW, "auto", "`front` looks straight at the objects and frames them tightly. `camera: front` is short for it."
    )
    position: Track | None = key(
        Vector(), None, "The camera's position. Without this or `offset`, it is placed to frame the whole clip."
    )
    offset: Track | None = key(Vector(), None, "The camera's position relative to its target, which it then follows.")
    target: Track | Scalar | None = key(
        Target(), None, "What the camera looks at. By default it is the centre of all the objects."
    )
    fov: Track = key(Animated(0.1, 175), 35, "The vertical field of view, in degrees.")
    orbit: Track = key(Angle(), 0, "Turns the camera round its target by this many degrees, from +z toward +x.")
    projection: str = key(
        Choice("perspective", "orthographic"), "perspective", "With `orthographic`, things do not shrink with distance."
    )
    height: Track | None = key(Animated(0, above=True), None, "The height of an orthographic view, in scene units.")
    frame: str = key(
        Choice("clip", "start"), "clip", "What automatic framing fits: the whole clip, or its first frame."
    )
    elevation: Track | None = key(Animated(-90, 90), None, "How far an automatic camera looks down, in degrees.")
    zoom: Track = key(Animated(0, above=True), 1, "Magnifies the picture. Below 1 it shows more of the scene.")
    aspect: float | None = key(
        Aspect(), None, "The aspect ratio that the view is composed for. All of that view stays visible at any `size`."
    )
    aperture: Track = key(
        Animated(0, 0.5),
        0,
        "The strength of depth of field: the blur of a point at infinity, as a fraction of the picture's height.",
    )
    focus: Track | Scalar | None = key(
        Focus(), None, "What is in focus when `aperture` is above 0. By default it is the target."
    )
    where: Where = NOWHERE

    @property
    def is_automatic(self) -> bool:
        """Tells whether it finds its own place, from which everything is in frame."""
        return not (self.position or self.offset)

    @property
    def has_aperture(self) -> bool:
        return not self.aperture.is_zero


CAMERA = Record(Camera, "the camera", lambda node: {"view": node} if isinstance(node, Scalar) else None, _VIEW.schema())
CAMERA.may_be_blank = True


@frozen
class Light:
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


LIGHT = Record(Light, "a light")


class Lights(Kind[str | tuple[Light, ...]]):
    """Reads the name of a lighting preset, or a list of lights."""

    listed = ListOf(LIGHT, most=limits.LIGHTS)
    wanted = f"{', '.join(PRESETS)} or a list of lights"

    def read(self, node: Node, name: str, reading: Reading) -> str | tuple[Light, ...]:
        return (Choice(*PRESETS) if isinstance(node, Scalar) else self.listed).read(node, name, reading)

    def schema(self) -> Schema:
        return {"anyOf": [Choice(*PRESETS).schema(), self.listed.schema()]}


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
