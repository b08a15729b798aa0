"""Declares the keys of the files that a scene is rendered to."""

from __future__ import annotations

import os
import re

from vfxrender import limits
from vfxrender.errors import NOWHERE, InputError, Where, quoted
from vfxrender.frozen import frozen_with_eq
from vfxrender.values.kinds import Kind, Number, Schema, Text
from vfxrender.values.nodes import Filled, Node, Scalar, Sequence, canonical
from vfxrender.values.reading import Reading
from vfxrender.values.records import REQUIRED, Record, key

NAMED_SIZES = {"360p": (640, 360), "480p": (854, 480), "720p": (1280, 720), "1080p": (1920, 1080)}
NAMED_SIZES |= {"1440p": (2560, 1440), "2160p": (3840, 2160), "4k": (3840, 2160)}
DEFAULT_OUTPUT = "{name}.mp4"
OUTPUT_OF_AN_MP4 = "{name}-clip.mp4"  # the default for a video, shown on its own, that the usual one would replace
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


class FilledPath(str):
    """This is an output's path that held a variable, and so needs no row's name after it."""


class OutputPath(Text):
    """Reads an output's path, in which a variable's value can only be a part of one name."""

    def read(self, node: Node, name: str, reading: Reading) -> str:
        path = super().read(node, name, reading)
        if not isinstance(node, Filled) or not (values := node.parts[1::2]):
            return path
        marks = "/\\:" if os.name == "nt" else "/\\"
        outline = "\0".join(node.parts[::2])
        names = [own for own, written in zip(path.split("/"), outline.split("/"), strict=False) if "\0" in written]
        if any(mark in value for value in values for mark in marks) or {"", ".", ".."} & set(names):
            fault = "a variable cannot add a folder to it, or take one away"
        elif path[0] == "~" != outline[0] or any(
            path.count(word) > outline.count(word) for word in ("{name}", "{frame}")
        ):
            fault = "a variable cannot add {name}, {frame} or a leading ~ to it"
        elif not all(value.isprintable() for value in values):
            fault = "a variable cannot add a character that does not print to it"
        else:
            return FilledPath(path)
        raise InputError(f"the output {quoted(node.source)} would be {quoted(path)}, but {fault}", node.where)


@frozen_with_eq
class Output:
    """These keys describe one file that a scene is rendered to."""

    path: str = key(
        OutputPath(),
        REQUIRED,
        "The file to write. Its extension picks the format, and `{name}` stands for the scene's name.",
    )
    size: tuple[int, int] | None = key(Size(), None, "The size of this output, if it differs from the scene's.")
    fps: float | None = key(FPS, None, "The frame rate of this output, if it differs from the scene's.")
    max_bytes: int | None = key(
        Bytes(), None, "The largest file size allowed. Quality is lowered until it fits. A kB is 1,000 bytes."
    )
    crf: float | None = key(Number(0, 51), None, "The video encoder's quality: lower is better and larger.")
    where: Where = NOWHERE


OUTPUT = Record(Output, "an output", lambda node: {"path": node})
