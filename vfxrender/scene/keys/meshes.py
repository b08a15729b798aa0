"""Reads an object's `mesh` in each of its forms, and builds the mesh."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import field
from pathlib import Path, PurePath

import numpy as np

from vfxrender import limits
from vfxrender.assets import images, models, video
from vfxrender.errors import NOWHERE, InputError, Where, nearest, quoted, suggestion
from vfxrender.frozen import frozen_with_eq
from vfxrender.geometry import primitives
from vfxrender.geometry.curve import tube
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.parts import Extrusion
from vfxrender.scene.keys.drawings import extruded
from vfxrender.values.forms import Forms
from vfxrender.values.inputs import ImageFile
from vfxrender.values.kinds import InputPath, Kind, ListOf, Number, Schema
from vfxrender.values.nodes import Mapping, Node, Scalar, canonical
from vfxrender.values.reading import Reading
from vfxrender.values.records import REQUIRED, Record, key
from vfxrender.values.videos import VideoKeys, as_mapping


@frozen_with_eq
class Plane:
    """These keys make a flat, level rectangle."""

    plane: tuple[float, ...] = key(ListOf(Number(0, above=True), 2, 2), REQUIRED, "The width and depth of the plane.")

    def build(self, reading: Reading) -> Mesh:
        return primitives.plane(*self.plane)


@frozen_with_eq
class Tube:
    """These keys make a smooth tube through some points."""

    curve: tuple[tuple[float, ...], ...] = key(
        ListOf(ListOf(Number(), 3, 3), limits.CURVE_LENGTH, 2),
        REQUIRED,
        "The points that the tube passes through. It is closed if the last point equals the first.",
    )
    width: float | None = key(
        Number(0, above=True), None, "The diameter of the tube. By default it is 4% of the extent of the points."
    )

    def build(self, reading: Reading) -> Mesh:
        if (total := reading.inventory.add("curve points", self, len(self.curve))) > limits.CURVE_POINTS:
            excess = f"the scene's different curves have {total:,} points"
            raise InputError(f"with this curve {excess}; the limit is {limits.CURVE_POINTS:,}, so use fewer")
        points = np.array(self.curve)
        return tube(points, self.width or 0.04 * np.ptp(points, axis=0).max())


_DEPTH = Number(0, 1000)
_BEVEL = "The width of the chamfer on the edges. It is narrower where the shape is too thin for it."


@frozen_with_eq
class Drawing:
    """These keys make a solid of an SVG file, by extruding what it draws."""

    svg: Path = key(
        InputPath(), REQUIRED, "The SVG file. The drawing is scaled to a height of 1 and keeps its colours."
    )
    depth: float = key(_DEPTH, 0.1, "The depth of the extrusion. 0 gives a flat sheet.")
    bevel: float = key(Number(0, 1), 0.008, _BEVEL)
    where: Where = field(default=NOWHERE, compare=False)

    def build(self, reading: Reading) -> Mesh:
        return extruded(Extrusion(self.svg, self.depth, self.bevel), self.where, reading)


FORMS = Forms(
    {
        "plane": Record(Plane, "a plane"),
        "curve": Record(Tube, "a curve"),
        "text": ("vfxrender.scene.keys.text:TextMesh", "a text"),
        "svg": Record(Drawing, "a drawing"),
        "box": ("vfxrender.scene.keys.cards:RoundedBox", "a box"),
        "image": ("vfxrender.scene.keys.cards:ImageCard", "a card"),
        "video": ("vfxrender.scene.keys.cards:VideoCard", "a video"),
        "scene": ("vfxrender.scene.keys.cards:SceneCard", "a card with a scene"),
        "terminal": ("vfxrender.scene.keys.cards:TerminalCard", "a card with a terminal"),
        "code": ("vfxrender.scene.keys.cards:CodeCard", "a card with code"),
    }
)
SUFFIXES = (*models.SUFFIXES, *images.SUFFIXES, *video.SUFFIXES, ".svg")


def _warner(reading: Reading, where: Where) -> Callable[[str], None]:
    return lambda message: reading.log.warn(message, where)


@contextmanager
def _about(subject: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"cannot make a mesh of {subject}: {error}") from None


def _formless(node: Mapping, name: str) -> InputError:
    """Says what is wrong with a mapping that has none of the keys that pick a form."""
    known = {word for form in FORMS.values() for word in form.keys}
    unknown = [given for given, _ in node.entries if canonical(given.text) not in known]
    forms = f"one of the keys {', '.join(FORMS)}"
    if not unknown:
        return InputError(f"{name} needs {forms}", node.where)
    stray = next((given for given in unknown[:20] if nearest(given.text, FORMS)), unknown[0])
    if nearest(stray.text, FORMS):
        hint = suggestion(stray.text, FORMS)
    elif canonical(stray.text) in primitives.PRIMITIVES:
        hint = f"; write {name}: {canonical(stray.text)}, and size it with the object's scale"
    else:
        hint = f"; it needs {forms}, or is a shape or a file written alone, as in {name}: model.glb"
    return InputError(f"{name} has no key {quoted(stray.text)}{hint}", stray.where)


class MeshSource(Kind[Mesh]):
    """Reads a shape's name, a file's path or one of the `FORMS`, and gives the mesh."""

    wanted = (
        f"a shape ({', '.join(primitives.PRIMITIVES)}), a model, image or video file, "
        f"or a mapping with {', '.join(FORMS)}"
    )

    def read(self, node: Node, name: str, reading: Reading) -> Mesh:
        if isinstance(node := as_mapping(node) or node, Mapping):
            form = next((FORMS[word] for word in FORMS if node.get(word)), None)
            if form is None:
                raise _formless(node, name)
            known = len(reading.log.problems)
            recipe = form.read(node, name, reading)
            if len(reading.log.problems) > known:
                raise InputError(())  # built with a default in place of a bad font, it would report more than is wrong
            if isinstance(recipe, VideoKeys):  # its playback counts in each scene, though its mesh is made once
                recipe.picture(reading)
            return reading.loader.once(recipe, lambda: recipe.build(reading))
        text = self.text(node, name)
        if (word := canonical(text)) in primitives.PRIMITIVES:
            return reading.loader.once(word, primitives.PRIMITIVES[word])
        suffix = PurePath(text).suffix.lower()
        if suffix in images.SUFFIXES:
            image = ImageFile().read(node, name, reading)
            return reading.loader.once(("card", image), lambda: primitives.card(image))
        if suffix in models.SUFFIXES:
            path, warn = InputPath().read(node, name, reading), _warner(reading, node.where)
            return reading.loader.once(("model", path), lambda: models.read_model(path, reading.loader.files, warn))
        if suffix == ".svg":
            return self.read(Mapping(((Scalar("svg", node.where), node),), node.where), name, reading)
        if suffix:
            raise InputError(
                f"cannot read {quoted(text)} as a mesh; convert it to one of {', '.join(SUFFIXES)}", node.where
            )
        raise InputError(f"there is no shape {quoted(text)}{suggestion(word, primitives.PRIMITIVES)}", node.where)

    def schema(self) -> Schema:
        forms = [form.schema() for form in FORMS.values()]
        return {"anyOf": [{"enum": list(primitives.PRIMITIVES)}, {"type": "string", "pattern": r"\.\w+$"}, *forms]}
