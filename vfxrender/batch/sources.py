"""Builds the scene that an entry stands for, from its file or its layers and the batch's changes."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce

from vfxrender.batch.jobs import Entry, Job, Settings
from vfxrender.document.document import Document
from vfxrender.document.durations import is_automatic
from vfxrender.document.nesting import OF_THE_WHOLE, outlined
from vfxrender.document.overrides import LISTS_OF_SCENES, Override, merged_scenes, parse_override
from vfxrender.document.reading import read_scene
from vfxrender.document.variables import Assignment, parse_assignment
from vfxrender.errors import InputError, Problem, Where, nearest, quoted
from vfxrender.files import Files
from vfxrender.scene.clips.scene import Scene
from vfxrender.values.nodes import Filled, Mapping, Node, Scalar, Sequence, canonical
from vfxrender.values.reading import Reading

_DECIDE_OUTPUTS = ("duration", "fps", "size", "loop", "output", "transition", "columns", "gap")


def document_of(entry: Entry, files: Files) -> Document:
    if not entry.layers:
        return replace(Document.open(entry.path, files), name=entry.stem)
    layers = [Document.of(layer, entry.stem, files, []) for layer in entry.layers]
    problems = tuple(problem for layer in layers for problem in layer.problems)
    return Document(reduce(_layered, layers[1:], layers[0].root), entry.stem, files, problems)


def batch_changes(entry: Entry, settings: Settings) -> list[Override]:
    """Gives the changes that are the same for every row and variant."""
    changes = []
    if entry.each:  # "./" keeps a file called `box`, `$x` or `~x` a file; first, so that --set can reach into it
        path = Filled(os.path.join(".", entry.each.file), Where(f"--each {entry.each.key}"), plain=False)
        changes.append(Override(entry.each.key, path))
    changes += map(parse_override, settings.sets)
    changes += map(parse_assignment, settings.variables)
    if settings.quality is not None:
        changes.append(Override("quality", Scalar(settings.quality, Where("--quality"))))
    return changes


def overrides_of(document: Document, job: Job, settings: Settings) -> list[Override]:
    entry, changes = job.entry, batch_changes(job.entry, settings)
    if entry.extension:
        root, has_alpha = document.resolved(changes, job.variant, job.row_name), False
        with suppress(InputError):  # its problems are reported when the whole scene is read
            has_alpha = sketch(document, [*changes, parse_override("output=clip.webm")], job).has_alpha
        changes.append(Override("output", _clip_and_poster(root, entry.extension, has_alpha)))
    return changes


def sketch(document: Document, changes: list[Override], job: Job) -> Scene:
    """Gives a scene with only the keys that decide which files it becomes, so that no model is loaded."""
    reading = Reading.new(document.files)
    root = _pruned(document.resolved(changes, job.variant, job.row_name))
    scene = read_scene(root, reading, document.name, job.variant, None, job.row_name)
    if reading.log.problems:
        raise InputError(reading.log.problems)
    return scene


def has_automatic_length(root: Mapping) -> bool:
    """Tells whether a scene, or a shot or pane at any depth, has `duration: auto`."""
    lists = (listed.items for word in LISTS_OF_SCENES if isinstance(listed := root.get(word), Sequence))
    parts = (part for items in lists for part in items if isinstance(part, Mapping))
    return is_automatic(root) or any(map(has_automatic_length, parts))


def _pruned(root: Mapping) -> Mapping:
    entries = list(root.only(_DECIDE_OUTPUTS).entries)
    for name, value in root.entries:
        word = canonical(name.text)
        if word in LISTS_OF_SCENES and isinstance(value, Sequence):
            parts = tuple(_pruned(part) for part in value.items if isinstance(part, Mapping))
            entries.append((name, Sequence(parts, value.where)))
        elif word == "background" and isinstance(value, Scalar) and canonical(value.text) == "transparent":
            entries.append((name, value))
    return Mapping(tuple(entries), root.where)


def doubtful_objects(document: Document, changes: list[Override], job: Job) -> Iterator[Problem]:
    """Warns of each change that adds an object whose name is close to that of one which the scene has."""
    adding = [change for change in changes if "objects." in change.path and not isinstance(change, Assignment)]
    root = None
    with suppress(InputError):  # the scene may be whole only with them
        others = [change for change in changes if change not in adding]
        root = document.resolved(others, job.variant, job.row_name) if adding else None
    for change in adding:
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


def _clip_and_poster(root: Mapping, extension: str, has_alpha: bool) -> Sequence:
    """Gives the outputs for a page. If the scene has one of that format, the clip keeps its size, rate and budget.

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

    outputs = [named(extension, kept.keys() - {"path"})]
    if extension == ".webm" and has_alpha:
        outputs.append(named(".webp", {"size", "fps", "max_bytes"}))
    if extension != ".png":
        outputs.append(named(".png", {"size"}))
    return Sequence(tuple(outputs), where)


def _layered(below: Mapping, layer: Document) -> Mapping:
    """Merges as `extends` does, except that what `layer` sets also wins over the variants below it."""
    variants, above = below.get("variants"), layer.root
    if not isinstance(variants, Mapping):
        return merged_scenes(below, above)
    written = outlined(above, (), layer.files, [], ())  # its problems are reported when the whole scene is read
    written = Mapping(written.entries + above.only(["vars"]).entries, written.where)
    left = tuple((name, _without(changes, written)) for name, changes in variants.entries)
    entries = [entry for entry in below.entries if entry[1] is not variants]
    if left == variants.entries or any(isinstance(changes, Mapping) and changes.entries for _, changes in left):
        entries.append((Scalar("variants", variants.where), Mapping(left, variants.where)))
    return merged_scenes(Mapping(tuple(entries), below.where), above)


def _without(changes: Node, scene: Mapping) -> Node:
    """Gives a variant without the paths at which `scene` has a value."""
    if not isinstance(changes, Mapping):
        return changes
    left = ((replace(name, text=path), value) for name, value in changes.entries for path in _unset(name.text, scene))
    return Mapping(tuple(left), changes.where)


def _unset(path: str, scene: Mapping) -> list[str]:
    """Gives `path` unless `scene` sets it. If only some shots or panes do, it gives a path into each other one."""
    node: Node | None = scene
    for part in path.split("."):
        node = node.get(canonical(part)) if isinstance(node, Mapping) else None
    if node is not None:
        return []
    for word in LISTS_OF_SCENES:
        if isinstance(listed := scene.get(word), Sequence) and canonical(path.partition(".")[0]) not in OF_THE_WHOLE:
            inner = [_unset(path, part) if isinstance(part, Mapping) else [path] for part in listed.items]
            if any(paths != [path] for paths in inner):
                return [f"{word}.{index}.{one}" for index, paths in enumerate(inner) for one in paths]
    return [path]
