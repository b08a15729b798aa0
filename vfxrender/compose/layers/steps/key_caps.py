"""Shows the keys of a step as caps on a tray, low on the screen unless it would hide what a step is about."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from vfxrender.compose.flat.glyphs import colored
from vfxrender.compose.flat.marks import Group, Node, Shape, rgba
from vfxrender.compose.flat.plane import Affine, Area
from vfxrender.compose.layers.contents.text import Fitting, fitted_text
from vfxrender.compose.layers.steps.motion import NUDGE, coming, progress, staying
from vfxrender.compose.layers.steps.scenery import Scenery
from vfxrender.scene.keys.layers.steps import Step

_TRAY, _RIM = rgba("#1c1f27"), rgba("#ffffff", 0.18)
_FACE, _SIDE, _INK = rgba("#f7f8fa"), rgba("#a9aeba"), rgba("#171920")
_SIZE, _HEIGHT, _PADDING, _DEPTH, _RADIUS = 46, 86, 26, 8, 16
_GAP, _CHORD_GAP, _INSET = 12, 34, 16
_STAGGER, _PRESS = 0.09, 0.25  # seconds


def key_nodes(steps: Sequence[Step], scenery: Scenery, picture: Area) -> Iterator[Node]:
    """Steps that show at once share a tray."""
    time, room = scenery.time, picture & scenery.screen
    shown = [step for step in steps if step.keys and step.at <= time + NUDGE < step.end]
    if not shown or room.empty:
        return
    caps: list[Node] = []
    x = _INSET - _CHORD_GAP
    for step in shown:
        pressed_at = step.at + 2 * _STAGGER
        for chord in step.chords:
            x += _CHORD_GAP - _GAP
            for name in chord:
                share = progress(time, pressed_at, _PRESS)
                cap, width = _cap(step, name, 4 * share * (1 - share))
                caps.append(Group(cap, Affine.moving(x + _GAP, _INSET)))
                x, pressed_at = x + _GAP + round(width), pressed_at + _STAGGER
            pressed_at += _PRESS
    tray = Area.of((x + _INSET, _HEIGHT + _DEPTH + 2 * _INSET))
    come = max(coming(time, step.at, step.end) for step in shown)
    scale = min(scenery.unit, 0.9 * room.size[0] / tray.right, 0.4 * room.size[1] / tray.bottom)
    margin, (width, height) = 0.06 * room.size[1], (side * scale for side in tray.size)
    places = (
        Area.of((width, height), (room.center[0] - width / 2, top))
        for top in (room.bottom - margin - height, room.top + margin)
    )
    subjects = list(_subjects(steps, shown[0], scenery))
    place = min(places, key=lambda place: sum(not (place & one).empty for one in subjects))
    foot = place.center[0], place.bottom + (1 - come) * _INSET * scale
    placed = Affine.placing((tray.center[0], tray.bottom), foot, (scale * (0.92 + 0.08 * come),) * 2)
    whole = Group((Shape(tray, _TRAY, _RADIUS + 0.75 * _INSET, _RIM, 1.5), *caps), placed)
    yield Group((whole,), opacity=come * max(staying(time, step.at, step.end) for step in shown))


def _subjects(steps: Sequence[Step], keys: Step, scenery: Scenery) -> Iterator[Area]:
    """Gives what is highlighted, pointed at or clicked while some keys show, with room for a label."""
    for step in (one for one in steps if one.at < keys.end and one.end > keys.at):
        for subject in filter(None, (step.highlight, step.arrow, step.click)):
            yield scenery.area(subject, step, max(step.at, keys.at) + keys.duration).padded(_HEIGHT * scenery.unit)


def _cap(step: Step, name: str, pressed: float) -> tuple[tuple[Node, ...], float]:
    """Gives its marks and its width."""
    text = step.styled(name)
    block = fitted_text(text, (text,), Fitting(_SIZE, 1, (_PADDING, 0), None, _HEIGHT, 1e6, 1, (0.5, 0.5)))
    width, sunk = max(block.box[0], _HEIGHT), 0.8 * _DEPTH * pressed
    glyphs = colored([glyph for line in block.lines for glyph in line.glyphs], block.size, [_INK])
    return (
        Shape(Area(0, sunk, width, _HEIGHT + _DEPTH), _SIDE, _RADIUS),
        Shape(Area(0, sunk, width, _HEIGHT + sunk), _FACE, _RADIUS),
        Group(glyphs, Affine.moving((width - block.box[0]) / 2, sunk)),
    ), width
