"""Says where each layer lies in a frame, so that the page can pick, move and resize it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from vfxrender.compose.flat.plane import Affine, Area
from vfxrender.compose.layers.arrangement import Arrangement, PlacedLayer
from vfxrender.compose.layers.contents.screens import ScreenView
from vfxrender.compose.layers.contents.text import TextView
from vfxrender.compose.layers.mounted import MountedLayer
from vfxrender.gpu.frames import DeviceSource
from vfxrender.preview.arts import arts_in
from vfxrender.preview.sections import inner_layers
from vfxrender.scene.keys.layers.content import Content
from vfxrender.scene.keys.layers.layer import ANCHORS
from vfxrender.scene.keys.layers.monospace import MonospaceContent
from vfxrender.scene.keys.layers.screens import SceneContent
from vfxrender.scene.keys.layers.shapes import LineContent

_GRIP = 12  # points between a line and its outline
_PIECES = 48  # the straight pieces by which a line is picked


def boxes_in(source: DeviceSource, number: int) -> list[dict[str, Any]]:
    """Gives the layers that show, from the back. Their maps lead to shares of the picture's width and height."""
    found, to_shares = list[dict[str, Any]](), Affine(1 / source.size[0], 0, 0, 1 / source.size[1])
    with source.device.current():
        for art, scenes, instant, corner, is_leaving in arts_in(source, number):
            arrangement, prefix = art.arrangement(instant), "".join(f"{path}." for path in scenes)
            names = {layer: name for name, layer in art.scene.layers.items()}
            from_points = to_shares @ Affine.moving(*corner, art.pixels)
            for top in () if is_leaving else art.top:
                found += _of_layer(top, f"{prefix}layers.{names[top.layer]}", None, arrangement, from_points)
    return found


def _of_layer(
    mounted: MountedLayer, path: str, parent: str | None, arrangement: Arrangement, from_points: Affine
) -> Iterator[dict[str, Any]]:
    if not arrangement.shows(mounted):
        return
    placed, layer = arrangement[mounted], mounted.layer
    (width, height), (x, y), room = placed.look.size, ANCHORS[layer.anchor], placed.request.room
    outer = arrangement[mounted.parent].to_picture if mounted.parent else Affine()
    box: dict[str, Any] = {
        "path": path,
        "parent": parent,
        "isGroup": type(layer.content) is Content,
        "matrix": from_points @ placed.to_picture,
        "size": (width, height),
        "bounds": _outline(placed, arrangement),
        "anchor": (x * width, y * height),
        "parentMatrix": from_points @ outer,
        "room": room.area.size,
        "unit": room.unit,
    }
    view = mounted.view
    if isinstance(layer.content, LineContent):
        route = view.route(None, placed.request)
        box["route"] = [route.at(step / _PIECES * route.length).tolist() for step in range(_PIECES + 1)]
    if isinstance(view, TextView):
        box["fontSize"] = view.block(placed.request).size
    if isinstance(view, ScreenView) and not isinstance(layer.content, MonospaceContent | SceneContent):
        matrix = from_points @ placed.to_picture @ view.mounting(placed.request).from_source
        box["source"] = {"matrix": matrix, "size": view.content.extent, "time": placed.request.frame_time}
    yield box
    paths = [f"{path}.{word}.{name}" for word, inner in inner_layers(layer) for name in inner]
    for child, own in zip(mounted.inner, paths, strict=True):
        yield from _of_layer(child, own, path, arrangement, from_points)


def _outline(placed: PlacedLayer, arrangement: Arrangement) -> Area:
    """The box of a line or a group is its parent's, so its outline goes round what it shows."""
    content, mounted = placed.layer.content, placed.mounted
    if isinstance(content, LineContent):
        across, down = zip(*(placed.request.room.size(placed.instant.value(one)) for one in content.line), strict=True)
        return Area(min(across), min(down), max(across), max(down)).padded(_GRIP)
    if type(content) is Content:
        children = (arrangement[one] for one in mounted.inner if arrangement.shows(one))
        return Area.around(child.matrix.bounds(_outline(child, arrangement)) for child in children)
    return Area.of(placed.look.size)
