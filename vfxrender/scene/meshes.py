"""The forms of an object's `mesh`."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np

from vfxrender.errors import InputError, quoted, suggestion
from vfxrender.geometry import images, primitives
from vfxrender.geometry.curve import tube
from vfxrender.geometry.mesh import Mesh
from vfxrender.values.inputs import ImageFile
from vfxrender.values.kinds import Kind, ListOf, Number, Reading, Schema
from vfxrender.values.nodes import Mapping, Node, canonical
from vfxrender.values.records import REQUIRED, Record, key


@dataclass(frozen=True)
class Plane:
    plane: tuple[float, ...] = key(ListOf(Number(0, above=True), 2, 2), REQUIRED, "Its width and depth.")

    def build(self, reading: Reading) -> Mesh:
        return primitives.plane(*self.plane)


@dataclass(frozen=True)
class Curve:
    curve: tuple[tuple[float, ...], ...] = key(
        ListOf(ListOf(Number(), 3, 3), 10_000, 2), REQUIRED, "The points. It is closed if the last is the first."
    )
    width: float | None = key(Number(0, above=True), None, "Across the tube. By default 4% of the points' extent.")

    def build(self, reading: Reading) -> Mesh:
        points = np.array(self.curve)
        return tube(points, self.width or 0.04 * np.ptp(points, axis=0).max())


FORMS: dict[str, Record[Any]] = {"plane": Record(Plane, "a plane"), "curve": Record(Curve, "a curve")}


class MeshSource(Kind[Mesh]):
    wanted = (
        f"a shape ({', '.join(primitives.PRIMITIVES)}), a model or image file, or a mapping with {', '.join(FORMS)}"
    )

    def read(self, node: Node, name: str, reading: Reading) -> Mesh:
        if isinstance(node, Mapping):
            form = next((FORMS[word] for word in FORMS if node.get(word)), None)
            if form is None:
                raise self.refusal(node, name)
            recipe = form.read(node, name, reading)
            return reading.once(recipe, lambda: recipe.build(reading))
        text = self.text(node, name)
        if (word := canonical(text)) in primitives.PRIMITIVES:
            return reading.once(word, primitives.PRIMITIVES[word])
        if PurePath(text).suffix.lower() in images.SUFFIXES:
            image = ImageFile().read(node, name, reading)
            return reading.once(("card", image), lambda: primitives.card(image))
        raise InputError(f"there is no shape {quoted(text)}{suggestion(word, primitives.PRIMITIVES)}", node.where)

    def schema(self) -> Schema:
        forms = [form.schema() for form in FORMS.values()]
        return {"anyOf": [{"enum": list(primitives.PRIMITIVES)}, {"type": "string", "pattern": r"\.\w+$"}, *forms]}
