"""Decides how finely `tessellation: auto` refines each object. Both the limits and the renderer go by this.

An object's "detail" is the number of cells across its longest side. Effects ask for one in their headers.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cache
from itertools import islice

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.errors import InputError
from vfxrender.geometry.mesh import Mesh, surface_area
from vfxrender.scene.clips.stage import Stage
from vfxrender.scene.keys.links import Links
from vfxrender.scene.keys.objects import Object
from vfxrender.values.ranges import value_range
from vfxrender.values.timeline import Timeline

REFINED_FACES = 120_000  # about the most that `auto` adds to one mesh
_LEAST_DETAIL = 4
_FACES_IN_A_CELL = 3


def wanted_details(scene: Stage) -> dict[str, int]:
    """Gives the detail that its effects ask for, for each object that has a mesh. 0 leaves a mesh as it is."""
    return {name: _wanted_detail(item) for name, item in scene.objects.items() if item.mesh is not None}


def _wanted_detail(item: Object) -> int:
    """Each piece gets what an object of its own would, until together they have as much as one mesh may."""
    detail = max((one.header.detail for one in item.chain if one.has("deform", "triangle", "copy")), default=0)
    if not (pieces := item.pieces):
        return detail
    affordable = math.isqrt(REFINED_FACES // (_FACES_IN_A_CELL * pieces.count))
    if affordable < _LEAST_DETAIL:
        return 0
    pieces_across = pieces.mesh.box.size / (float(np.median(pieces.boxes.extent.max(axis=1))) or math.inf)
    return round(min(detail, affordable) * min(max(pieces_across, 1), pieces.shapes))


def reducible(scene: Stage, wanted: Mapping[str, int]) -> list[str]:
    """Gives the objects that may have less detail where they are small in the picture.

    The others' triangles matter in themselves: they are shown, or they decide where roots and resting objects are.
    """
    links = Links(scene.objects)
    supports = {links.find(item.rest_on.text).name for item in scene.objects.values() if item.rest_on}

    def may_reduce(item: Object) -> bool:
        shows_triangles = item.chain.shatters or item.material.wireframe
        return not (shows_triangles or item.tessellation.level or any(one.header.growth for one in item.chain))

    return [name for name in wanted if wanted[name] and name not in supports and may_reduce(scene.objects[name])]


def reduced_detail(wanted: int, enough: float) -> int:
    """Rounds `enough` up to 4, 6, 8, 12, 16 and so on, so that objects of about one size share a mesh."""
    if enough >= wanted:
        return wanted
    power = 2 ** math.ceil(math.log2(max(enough, _LEAST_DETAIL)))
    return min(wanted, max(power * 3 // 4 if enough <= power * 3 // 4 else power, _LEAST_DETAIL))


def area_shares(scene: Stage, names: list[str]) -> dict[str, float]:
    """Gives each of these objects' share of the area that they take up together, judged by their longest sides."""
    scales = WorldScales(scene.objects, scene.timeline())
    areas = {}
    for name in names:
        item = scene.objects[name]
        assert item.mesh is not None
        areas[name] = float((item.mesh.box.extent * scales.greatest(item)).max()) ** 2
    total = sum(areas.values()) or 1
    return {name: area / total for name, area in areas.items()}


def cell_size(mesh: Mesh, scale: Floats, detail: int) -> float:
    """Gives `detail` cells across, unless a bulky mesh would then have many more than both sides of a sheet."""
    size = float((mesh.box.extent * scale).max())
    return min(max(size, math.sqrt(surface_area(mesh, scale) / 2)), 2 * size) / detail


def auto_triangles(scene: Stage, details: Mapping[str, int]) -> dict[str, float]:
    """Estimates the triangles that `auto` adds to each object that it refines."""

    @cache
    def added(mesh: Mesh, proportions: tuple[float, ...], detail: int) -> float:
        scale = np.array(proportions)
        refined = _FACES_IN_A_CELL * surface_area(mesh, scale) / (cell_size(mesh, scale, detail) or math.inf) ** 2
        return min(max(refined - len(mesh.faces), 0), REFINED_FACES + len(mesh.faces) / 2)

    counts = {}
    for name, detail in details.items():
        item = scene.objects[name]
        if detail and item.mesh and not item.tessellation.level:
            scale = np.abs(value_range(item.scale, scene.timeline())).max(axis=0)
            counts[name] = added(item.mesh, tuple((scale / (scale.max() or 1)).tolist()), detail)
    return counts


def likely_details(scene: Stage) -> dict[str, int]:
    """Gives the details without knowing the camera, as if the objects filled the picture between them."""
    details, side = wanted_details(scene), math.sqrt(scene.size[0] * scene.size[1])
    for name, share in area_shares(scene, reducible(scene, details)).items():
        details[name] = reduced_detail(details[name], side * math.sqrt(share))
    return details


def check_refinement(scene: Stage, details: Mapping[str, int]) -> None:
    """Raises InputError if `auto` would make more triangles than the limit."""
    counts = auto_triangles(scene, details)
    if (total := sum(counts.values())) > limits.AUTO_TRIANGLES:
        excess = f"tessellation: auto adds about {total:,.0f} triangles; the limit is {limits.AUTO_TRIANGLES:,}"
        advice = "so deform fewer objects, or give them a low tessellation level"
        raise InputError(f"{excess}, {advice}", scene.objects[max(counts, key=counts.__getitem__)].where)


class WorldScales:
    """Estimates objects' scales from the scene alone, without placing them."""

    def __init__(self, objects: Mapping[str, Object], timeline: Timeline) -> None:
        self._links, self._timeline = Links(objects), timeline
        self._means: dict[Object, float] = {}

    def greatest(self, item: Object) -> Floats:
        """Gives the scale from object space to the world. A parent counts by its mean, as it may be turned."""
        scale, factor = np.abs(value_range(item.scale, self._timeline)).max(axis=0), 1.0
        for above in islice(self._links.lineage(item), 1, None):
            if above not in self._means:
                self._means[above] = float(np.cbrt(np.abs(value_range(above.scale, self._timeline)).max(axis=0).prod()))
            factor = min(factor * self._means[above], 1e30)
        return scale * factor
