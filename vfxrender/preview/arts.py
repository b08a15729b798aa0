"""Finds what paints the layers of one frame, in whichever shot or pane they are."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from vfxrender.compose.layers.art import LayerArt
from vfxrender.compose.overlaid import Overlaid, Underlaid
from vfxrender.gpu.frames import DeviceSource
from vfxrender.scene.clips.scene import Scene
from vfxrender.values.instant import Instant


class FoundArt(NamedTuple):
    """These are some layers of a scene, with where and when that scene shows."""

    art: LayerArt
    scenes: tuple[str, ...]  # the shots and panes that lead to it, such as shots.2
    instant: Instant
    corner: tuple[int, int] = (0, 0)  # in pixels
    is_leaving: bool = False  # a transition is taking its shot away


def arts_in(source: DeviceSource, number: float) -> Iterator[FoundArt]:
    """Gives them from the back. The device's context must be current."""
    for part in (parts := source.parts(number)):
        is_leaving = part.path.startswith("shots") and part is not parts[-1]
        for art, scenes, instant, (x, y), was_leaving in arts_in(part.source, part.number):
            scenes = (part.path, *scenes) if part.path else scenes
            yield FoundArt(art, scenes, instant, (x + part.corner[0], y + part.corner[1]), is_leaving or was_leaving)
    arts = source.arts if isinstance(source, Overlaid) else [source.art] if isinstance(source, Underlaid) else []
    instant = Instant(source.timeline, source.timeline.time_of(number))
    yield from (FoundArt(art, (), instant) for art in arts if isinstance(art, LayerArt))


def rearrange(source: DeviceSource, number: int, scene: Scene, *, keeps_views: bool) -> None:
    """Lets a source draw this one frame with the layers of another scene. See `LayerArt.rearrange`."""
    with source.device.current():
        for found in list(arts_in(source, number)):
            inner = scene
            for path in found.scenes:
                inner = next(one.scene for one in inner.nested() if one.path == path)
            found.art.rearrange(inner, keeps_views=keeps_views)
        _hold_what_has_no_layers(source, number)


def _hold_what_has_no_layers(source: DeviceSource, number: float) -> None:
    for part in source.parts(number):
        if any(arts_in(part.source, part.number)):
            _hold_what_has_no_layers(part.source, part.number)
        elif isinstance(source, Overlaid):
            source.hold_under(number)
