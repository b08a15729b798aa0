"""The parts of a scene around its objects: outputs, camera, lights, ground and finishing."""

from __future__ import annotations

import re
from dataclasses import dataclass

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.errors import NOWHERE, InputError, Where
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
    wanted = "a file size such as 500kB or 5MB"

    def read(self, node: Node, name: str, reading: Reading) -> int:
        found = re.fullmatch(r"(\d{0,15}\.?\d{1,15})\s*(?:([kmg])(i?))?b?", self.text(node, name).strip().lower())
        count = round(float(found[1]) * (1024 if found[3] else 1000) ** " kmg".index(found[2] or " ")) if found else 0
        if count < 1:
            raise self.refusal(node, name)
        return count


@dataclass(frozen=True)
class Output:
    path: str = key(Text(), REQUIRED, "The file. Its extension picks the format; `{name}` is the scene's name.")
    size: tuple[int, int] | None = key(Size(), None, "In place of the scene's size.")
    fps: float | None = key(FPS, None, "In place of the scene's frame rate.")
    max_bytes: int | None = key(Bytes(), None, "The most that the file may take. A kB is 1,000 bytes.")
    crf: float | None = key(Number(0, 51), None, "The video encoder's quality: lower is better and larger.")
    where: Where = NOWHERE


OUTPUT = Record(Output, "an output", lambda node: {"path": node})


class Target(Kind[Track | Scalar]):
    wanted = "a point or an object's name"

    def read(self, node: Node, name: str, reading: Reading) -> Track | Scalar:
        return (ObjectName() if isinstance(node, Scalar) else Vector()).read(node, name, reading)

    def schema(self) -> Schema:
        return {"anyOf": [ObjectName().schema(), Vector().schema()]}


class Focus(Kind[Track | Scalar]):
    """Anything that is written as a number is a distance."""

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
    """A width over a height."""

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


@dataclass(frozen=True, eq=False)
class Camera:
    view: str = key(_VIEW, "auto", "`front` is flat on and tightly fitted; `camera: front` for short.")
    position: Track | None = key(Vector(), None, "Where it stands. Without this or `offset` it frames the whole clip.")
    offset: Track | None = key(Vector(), None, "Where it stands relative to the target, which it then follows.")
    target: Track | Scalar | None = key(Target(), None, "What it looks at. By default the middle of everything.")
    fov: Track = key(Animated(0.1, 175), 35, "The vertical field of view, in degrees.")
    orbit: Track = key(Angle(), 0, "Degrees turned about the target's vertical axis, from +z toward +x.")
    projection: str = key(Choice("perspective", "orthographic"), "perspective", "How depth is shown.")
    height: Track | None = key(Animated(0, above=True), None, "The units that an orthographic view spans vertically.")
    frame: str = key(
        Choice("clip", "start"), "clip", "What automatic framing fits: the whole clip, or its first frame."
    )
    elevation: Track | None = key(Animated(-90, 90), None, "The degrees by which an automatic camera looks down.")
    zoom: Track = key(Animated(0, above=True), 1, "Magnifies the picture.")
    aspect: float | None = key(Aspect(), None, "The view of this shape stays wholly in a picture of any size.")
    aperture: Track = key(
        Animated(0, 0.5),
        0,
        "Depth of field: how wide a point infinitely far away is blurred, as a share of the picture's height.",
    )
    focus: Track | Scalar | None = key(Focus(), None, "What is sharp when there is an aperture. By default the target.")
    where: Where = NOWHERE

    @property
    def is_automatic(self) -> bool:
        """Whether it finds its own place, from which everything is in frame."""
        return not (self.position or self.offset)

    @property
    def has_aperture(self) -> bool:
        return not self.aperture.is_zero


CAMERA = Record(Camera, "the camera", lambda node: {"view": node} if isinstance(node, Scalar) else None, _VIEW.schema())
CAMERA.may_be_blank = True


@dataclass(frozen=True, eq=False)
class Light:
    type: str = key(Choice("sun", "point", "spot", "ambient"), "sun", "What kind of light it is.")
    direction: Track | None = key(Direction(), None, "The way its light travels. By default toward the objects.")
    position: Track | None = key(Vector(), None, "Where it stands. By default above the objects and to their left.")
    color: Track = key(Color(), "white", "Its colour.")
    intensity: Track = key(Animated(0, 1e6), 1, "At 1 a surface that faces it shows its own colour.")
    angle: Track = key(Animated(1, 170), 50, "The whole width of a spot's cone, in degrees.")
    softness: Track = key(Animated(0, 45), 6, "How wide the source looks, in degrees: wider gives softer shadows.")


LIGHT = Record(Light, "a light")


class Lights(Kind[str | tuple[Light, ...]]):
    listed = ListOf(LIGHT, most=limits.LIGHTS)
    wanted = f"{', '.join(PRESETS)} or a list of lights"

    def read(self, node: Node, name: str, reading: Reading) -> str | tuple[Light, ...]:
        return (Choice(*PRESETS) if isinstance(node, Scalar) else self.listed).read(node, name, reading)

    def schema(self) -> Schema:
        return {"anyOf": [Choice(*PRESETS).schema(), self.listed.schema()]}


@dataclass(frozen=True, eq=False)
class Ground:
    color: Track | None = key(Color(), None, "Makes the floor a lit surface. Without it only its shadows show.")
    y: Track | None = key(Animated(), None, "Its height. By default that of the lowest point at time 0.")
    reflection: Track = key(Animated(0, 1), 0, "How strongly it mirrors the objects, with or without a colour.")
    roughness: Track = key(Animated(0, 1), 0, "Blurs the reflection, more with distance from the floor.")


@dataclass(frozen=True, eq=False)
class Bloom:
    strength: Track = key(Animated(0, 100), 1, "How strongly bright things glow; `bloom: 0.5` for short.")
    radius: Track = key(Animated(0, 1), 0.6, "How far the glow spreads.")


@dataclass(frozen=True, eq=False)
class Fog:
    density: Track = key(Animated(0, 1000), 1, "How thick it is; `fog: 0.5` for short.")
    start: Track | None = key(Animated(0), None, "The distance at which it begins. By default near the target.")
    end: Track | None = key(Animated(0), None, "The distance at which a density of 1 hides nearly all.")
    color: Track | None = key(Color(), None, "By default things fade into the background.")


@dataclass(frozen=True, eq=False)
class Environment:
    file: Floats = key(PanoramaFile(), REQUIRED, "A Radiance `.hdr` panorama; `environment: FILE` for short.")
    intensity: Track = key(Animated(0, 1e6), 1, "Multiplies its light.")
    rotation: Track = key(Angle(), 0, "Degrees turned about the vertical axis.")
    blur: Track = key(Animated(0, 1), 0, "Softens it as `background: environment` shows it, but not its light.")


def _amount(word: str) -> Shorthand:
    return lambda node: {word: node} if isinstance(node, Scalar) or is_animation(node) else None


GROUND = Optional(Record(Ground, "the ground"))
BLOOM = Optional(Record(Bloom, "bloom", _amount("strength"), Animated(0).schema()))
FOG = Optional(Record(Fog, "fog", _amount("density"), Animated(0).schema()))
ENVIRONMENT = Record(Environment, "the environment", lambda node: {"file": node})
