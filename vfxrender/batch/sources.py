"""The scene that an entry stands for: its file or its layers, and the batch's changes to it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from vfxrender.batch.jobs import Entry, Settings
from vfxrender.errors import Problem, Where, nearest, quoted
from vfxrender.files import Files
from vfxrender.scene.document import Document
from vfxrender.scene.overrides import Override, merged_scenes, parse_override
from vfxrender.values.nodes import Mapping, Node, Scalar, Sequence, canonical


def document_of(entry: Entry, files: Files) -> Document:
    if not entry.layers:
        return replace(Document.open(entry.path, files), name=entry.stem)
    layers = [Document.of(layer, entry.stem, files, []) for layer in entry.layers]
    problems = tuple(problem for layer in layers for problem in layer.problems)
    return Document(reduce(_layered, (layer.root for layer in layers)), entry.stem, files, problems)


def overrides_of(document: Document, entry: Entry, variant: str | None, settings: Settings) -> list[Override]:
    changes = []
    if entry.each:  # "./" keeps a file called `box` or `~x` a file; first, so that --set can reach into it
        path = Scalar(os.path.join(".", entry.each.file), Where(f"--each {entry.each.key}"), plain=False)
        changes.append(Override(entry.each.key, path))
    changes += map(parse_override, settings.sets)
    if settings.quality is not None:
        changes.append(Override("quality", Scalar(settings.quality, Where("--quality"))))
    if entry.extension:
        changes.append(Override("output", _clip_and_poster(document.resolved(changes, variant), entry.extension)))
    return changes


def doubtful_objects(document: Document, changes: list[Override], variant: str | None) -> Iterator[Problem]:
    """Warns of each change that adds an object whose name is close to that of one which the scene has."""
    root = document.resolved([], variant) if changes else None
    for change in changes:
        place, found, rest = f".{change.path}".partition(".objects.")
        objects: Node | None = root
        for part in [*place.split(".")[1:], "objects"] if found else ["."]:
            if isinstance(objects, Sequence):
                objects = {str(index): item for index, item in enumerate(objects.items)}.get(part)
            else:
                objects = objects.get(canonical(part)) if isinstance(objects, Mapping) else None
        names = [name.text for name, _ in objects.entries] if isinstance(objects, Mapping) else []
        added = rest.partition(".")[0]
        if not any(f"{rest}.".startswith(f"{name}.") for name in names) and (meant := nearest(added, names)):
            yield Problem(f"this adds an object {quoted(added)}; did you mean {quoted(meant)}?", change.value.where)


def _clip_and_poster(root: Mapping, extension: str) -> Sequence:
    """If the scene has an output of that format, the clip keeps its size, rate and budget.

    A transparent WebM comes with an animated WebP, because Safari ignores its alpha.
    """
    given, kept, where = root.get("output"), Mapping((), root.where), root.where
    for output in given.items if isinstance(given, Sequence) else (given,):
        path = output.get("path") if isinstance(output, Mapping) else None
        if isinstance(output, Mapping) and isinstance(path, Scalar) and path.text.lower().endswith(extension):
            kept = output
            break

    def named(suffix: str, keys: set[str]) -> Mapping:
        entries = (entry for entry in kept.entries if canonical(entry[0].text) in keys)
        return Mapping(((Scalar("path", where), Scalar("{name}" + suffix, where)), *entries), where)

    outputs, background = [named(extension, kept.keys() - {"path"})], root.get("background")
    if extension == ".webm" and isinstance(background, Scalar) and canonical(background.text) == "transparent":
        outputs.append(named(".webp", {"size", "fps", "max_bytes"}))
    if extension != ".png":
        outputs.append(named(".png", {"size"}))
    return Sequence(tuple(outputs), where)


def _layered(below: Mapping, above: Mapping) -> Mapping:
    """As `extends`, but what `above` sets holds against the variants below: a page that asks for a sky gets one."""
    variants = below.get("variants")
    if not isinstance(variants, Mapping):
        return merged_scenes(below, above)
    left = tuple((name, _without(changes, above)) for name, changes in variants.entries)
    entries = [entry for entry in below.entries if entry[1] is not variants]
    if left == variants.entries or any(isinstance(changes, Mapping) and changes.entries for _, changes in left):
        entries.append((Scalar("variants", variants.where), Mapping(left, variants.where)))
    return merged_scenes(Mapping(tuple(entries), below.where), above)


def _without(changes: Node, scene: Mapping) -> Node:
    """A variant without the paths at which `scene` has a value."""

    def is_set(path: str) -> bool:
        node: Node | None = scene
        for part in path.split("."):
            node = node.get(canonical(part)) if isinstance(node, Mapping) else None
        return node is not None

    if not isinstance(changes, Mapping):
        return changes
    return Mapping(tuple(entry for entry in changes.entries if not is_set(entry[0].text)), changes.where)
