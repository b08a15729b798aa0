"""Makes the scene that stands in when a model, a drawing, a picture or a cast is rendered without one."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from vfxrender.assets import models, video
from vfxrender.document.document import Document
from vfxrender.effects.effect import Effect, named_effect
from vfxrender.errors import InputError, Where, quoted
from vfxrender.files import Files
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.sampling import base_colors
from vfxrender.scene.keys.layers.contents import CONTENTS
from vfxrender.scene.keys.layers.lengths import POINTS
from vfxrender.scene.keys.meshes import SUFFIXES, MeshSource
from vfxrender.scene.keys.outputs import DEFAULT_OUTPUT, OUTPUT_OF_AN_MP4
from vfxrender.values.nodes import Scalar, from_python
from vfxrender.values.reading import Reading
from vfxrender.values.videos import VideoFile

_UNREAD = (".fbx", ".blend", ".dae", ".3ds", ".3mf", ".usd", ".usdz", ".step", ".stp", ".pdf", ".eps", ".avi")
"""Such files are surely not scenes, so their error can name the formats that would do."""
_FLAT = 0.08  # a model no deeper than this share of its width or height would vanish from the side
_DARK = {"top": "#07080f", "bottom": "#1f2440"}
_CAST_WIDTH = 1280
_VIDEO_SIDE = 1920  # at most
_COLOR_SAMPLES = 400
_EFFECT_FLAG = Where("--effect")


def open_scene_or_mesh(path: Path, effects: Sequence[str] = (), files: Files | None = None) -> Document:
    """Opens a scene file. For any file that `mesh` takes, it makes a scene that shows it off with the `effects`."""
    files = files or Files()
    if path.suffix.lower() == ".cast":
        if effects:
            raise InputError(f"--effect is not for a cast; write a scene with mesh: {{terminal: {path.name}}}")
        return _terminal(path, files)
    if path.suffix.lower() in SUFFIXES + _UNREAD:
        return _showcase(path, effects, files)
    if effects:
        advice = "list the effects under its object's effects"
        raise InputError(f"--effect is for a model, an SVG or a picture, and {quoted(str(path))} is a scene; {advice}")
    return Document.open(path, files)


def open_to_review(path: Path) -> Document:
    """Opens any file as `open_scene_or_mesh` does, but a video fills the picture and plays to its end."""
    if path.suffix.lower() not in video.SUFFIXES:
        return open_scene_or_mesh(path)
    reading = Reading.new(files := Files())
    found = VideoFile().read(Scalar(str(path), Where()), "video", reading)
    shown = found.size[1] * found.aspect, found.size[1]
    size = [max(round(side * min(_VIDEO_SIDE / max(shown), 1)), 16) for side in shown]
    layer = {"video": str(path), "width": "100%", "height": "100%", "fit": "cover"}
    tree = from_python({"size": size, "duration": found.duration, "layers": {"video": layer}}, Where(str(path)))
    return replace(Document.of(tree, path.stem, files, []), read_before=reading)


def read_mesh(path: Path, reading: Reading) -> Mesh:
    """Reads a file as a scene's `mesh` would. Its problems have no place, since they name the file."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"cannot read {quoted(str(path))} as a mesh; convert it to one of {', '.join(SUFFIXES)}")
    mesh = MeshSource().read(Scalar(str(path), Where()), "mesh", reading)
    if reading.log.problems:
        raise InputError(reading.log.problems)
    return mesh


def _showcase(path: Path, names: Sequence[str], files: Files) -> Document:
    try:
        effects = [(name, named_effect(name, ".", files)) for name in names]
    except InputError as error:
        raise InputError(error.located(_EFFECT_FLAG)) from None
    on_hero = [effect for _, effect in effects if not effect.is_on_picture]
    suffix, mesh = path.suffix.lower(), read_mesh(path, reading := Reading.new(files))
    hero: dict[str, Any] = {"mesh": {"svg": str(path)} if suffix == ".svg" else str(path)}
    scene: dict[str, Any] = {"duration": 4, "loop": True, "output": _output(path), "objects": {"hero": hero}}
    for name, effect in effects:
        (scene.setdefault("post", []) if effect.is_on_picture else hero.setdefault("effects", [])).append(name)

    is_flat = suffix not in models.SUFFIXES
    if not is_flat:
        width, height, depth = mesh.box.extent
        is_flat = suffix != ".stl" and depth <= _FLAT * min(width, height)
        hero |= {"fit": 1, "up": "z" if suffix == ".stl" else "y"}  # as CAD programs and 3D printers have it
        if mesh.hierarchy and mesh.hierarchy.clip_names:
            hero["animation"] = mesh.hierarchy.clip_names[0]
    if is_flat and not on_hero:
        hero["rotation"] = [0, {"expr": "22 * sin(tau * phase)"}, 0]
    scene |= {"camera": _camera(on_hero, is_flat=is_flat)} | _backdrop(mesh, on_hero)
    return replace(Document.of(from_python(scene, Where(str(path))), path.stem, files, []), read_before=reading)


def _terminal(path: Path, files: Files) -> Document:
    """The window fills the picture. Its padding takes up what is left when cells are a whole number of pixels wide."""
    from vfxrender.scene.keys.layers.monospace import BAR, USUAL_PADDING

    reading, where = Reading.new(files), Where(str(path))
    with reading.log.noting(Where()):
        content = CONTENTS["terminal"].read(from_python({"terminal": str(path)}, Where()), "terminal", reading)
    if reading.log.problems:
        raise InputError(reading.log.problems)
    content = content.finished(Reading.new())
    (_, _, across, down), columns = content.grid.box(0, 0, *content.dimensions), content.dimensions[0]
    cell = _CAST_WIDTH / content.extent[0] * across / columns
    scale = (math.floor(cell) if cell % 1 < 0.06 * cell else cell) * columns / across
    inner = scale * across, scale * (BAR + down)
    size = _CAST_WIDTH, min(2 * round(inner[1] / 2 + scale * USUAL_PADDING[1] * 1.2), 4 * _CAST_WIDTH)
    padding = [max(whole - part, 0) / 2 * POINTS / min(size) for whole, part in zip(size, inner, strict=True)]
    layer = {"terminal": str(path), "width": "100%", "height": "100%", "radius": 0, "padding": padding}
    scene = {"size": list(size), "fps": 25, "duration": "auto", "background": f"#{bytes(content.paper).hex()}"}
    tree = from_python(scene | {"layers": {"terminal": layer}}, where)
    return replace(Document.of(tree, path.stem, files, []), read_before=reading)


def _camera(effects: Sequence[Effect], *, is_flat: bool) -> dict[str, Any]:
    """The camera stands still for an effect, which is motion enough."""
    if not effects:
        # An orbit of -26 undoes the automatic camera's own turn.
        return {"elevation": 8, "orbit": -26} if is_flat else {"orbit": {"from": 0, "to": 360}}
    camera: dict[str, Any] = {"elevation": 10, "orbit": -8} if is_flat else {}
    if any(effect.has("triangle") for effect in effects):  # shards may fly out of the picture
        camera |= {"frame": "start", "zoom": 0.8}
    elif any(effect.header.props for effect in effects):  # a prop's faint halo is margin enough
        camera["zoom"] = 1.12
    return camera


def _backdrop(mesh: Mesh, effects: Sequence[Effect]) -> dict[str, Any]:
    """Sets what glows, or is nearly white, against a dark backdrop, unless much of it is dark itself."""
    glows = any(effect.traits.glows for effect in effects)
    colors = base_colors(mesh, _COLOR_SAMPLES)
    shown = colors[colors[:, 3] >= 0.5, :3]
    dark, pale = (shown.max(axis=1) < 0.05).sum(), (shown.min(axis=1) > 0.6).sum()
    is_dark = dark <= 0.15 * len(shown) and (glows or pale > 0.6 * len(shown))
    return ({"background": _DARK} if is_dark else {}) | ({"bloom": 0.25} if glows and is_dark else {})


def _output(path: Path) -> str:
    """Gives the default output, which for a video in the current folder must not be the video itself."""
    usual = f"{path.stem}.mp4"
    is_itself = os.path.exists(usual) and os.path.exists(path) and os.path.samefile(usual, path)
    return OUTPUT_OF_AN_MP4 if is_itself else DEFAULT_OUTPUT
