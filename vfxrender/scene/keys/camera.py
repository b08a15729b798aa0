"""Declares the keys of the camera."""

from __future__ import annotations

import re

from vfxrender.errors import NOWHERE, Where
from vfxrender.frozen import frozen
from vfxrender.values.animated import Angle, Animated, Vector
from vfxrender.values.kinds import Choice, Kind, Number, ObjectName, Schema
from vfxrender.values.nodes import Node, Scalar, Sequence
from vfxrender.values.reading import Reading
from vfxrender.values.records import Record, key
from vfxrender.values.tracks import Track

_WIDEST = 20  # of the shapes that `camera.aspect` takes


class CameraTarget(Kind[Track | Scalar]):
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
class CameraKeys:
    """These keys place and aim the camera, and describe its lens."""

    view: str = key(
        _VIEW, "auto", "`front` looks straight at the objects and frames them tightly. `camera: front` is short for it."
    )
    position: Track | None = key(
        Vector(), None, "The camera's position. Without this or `offset`, it is placed to frame the whole clip."
    )
    offset: Track | None = key(Vector(), None, "The camera's position relative to its target, which it then follows.")
    target: Track | Scalar | None = key(
        CameraTarget(), None, "What the camera looks at. By default it is the centre of all the objects."
    )
    fov: Track = key(Animated(0.1, 175), 35, "The vertical field of view, in degrees.")
    orbit: Track = key(
        Angle(),
        0,
        "Turns the camera round its target by this many degrees, from +z toward +x. "
        "An automatic camera begins 26 degrees round, unless its `view` is `front`.",
    )
    projection: str = key(
        Choice("perspective", "orthographic"), "perspective", "With `orthographic`, things do not shrink with distance."
    )
    height: Track | None = key(Animated(0, above=True), None, "The height of an orthographic view, in scene units.")
    frame: str = key(
        Choice("clip", "start"), "clip", "What automatic framing fits: the whole clip, or its first frame."
    )
    margin: float | None = key(
        Number(0, 0.45),
        None,
        "The share of the picture that automatic framing leaves free on each side. It is 0.1, or 0.03 with `front`.",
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


CAMERA = Record(
    CameraKeys, "the camera", lambda node: {"view": node} if isinstance(node, Scalar) else None, _VIEW.schema()
)
CAMERA.may_be_blank = True
