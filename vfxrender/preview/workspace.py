"""Keeps the scene that the page last asked about, with all that was loaded and opened for it."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from vfxrender.caching import may_reuse
from vfxrender.document.overrides import Override, parse_override
from vfxrender.document.showcase import open_scene_or_mesh
from vfxrender.errors import InputError, Where
from vfxrender.gpu.frames import DeviceSource
from vfxrender.preview.originals import Originals
from vfxrender.preview.plan import Change, Plan
from vfxrender.preview.subject import Subject
from vfxrender.preview.trees import Cursor
from vfxrender.scene.clips.scene import Scene
from vfxrender.source import open_source
from vfxrender.values.nodes import Scalar
from vfxrender.values.reading import Loaded, Reading
from vfxrender.watching import WatchedFiles

_DRAFT_PIXELS = 640 * 360
_DRAFT = Override("quality", Scalar("draft", Where()))
_PLACING_KEYS = ("at", "width", "height", "scale", "size", "rect", "ellipse")  # those that a drag changes


class _Opened(NamedTuple):
    source: DeviceSource
    scene: Scene
    plan: Plan
    frame: int | None = None  # the only one that it draws rightly, once its layers have been rearranged


class Workspace:
    """What one scene loaded is kept for the next, unless its files change."""

    def __init__(self) -> None:
        self.files = WatchedFiles()
        self.loaded: dict[Any, Loaded] = {}
        self._subject: Subject | None = None
        self._originals: Originals | None = None
        self._plan: Plan | None = None
        self._scenes: dict[bool, Scene] = {}  # by whether it is the draft
        self._sources: dict[bool, _Opened] = {}

    def turn_to(self, subject: Subject) -> None:
        changed, before = set(self.files.watcher.changed()), self._subject
        if changed or subject != before:
            kept = {key: one for key, one in self.loaded.items() if one.is_used and changed.isdisjoint(one.inputs)}
            self.loaded = {key: one for key, one in kept.items() if not isinstance(one.value, InputError)}
            for one in self.loaded.values():
                one.is_used = not self._scenes  # a reading that failed may not have come to it
            self._subject, self._plan, self._scenes = subject, None, {}
        if changed or not before or subject._replace(edits=(), variant=None) != before._replace(edits=(), variant=None):
            self._originals, self.files.asked = None, {}

    @property
    def subject(self) -> Subject:
        assert self._subject
        return self._subject

    @property
    def originals(self) -> Originals:
        """The first row shows until another is chosen."""
        if not self._originals:
            path, sets = self.subject.path, list(map(parse_override, self.subject.sets))
            load = partial(open_scene_or_mesh, path, self.subject.effects, self.files)
            document = Reading.new(self.files, loaded=self.loaded).loader.once(("document", path), load)
            document = replace(document)  # it forgets its table, whose file may have changed
            rows = table.rows if (table := document.table(sets)) else {}
            row = self.subject.row if self.subject.row in rows else next(iter(rows), None)
            self._originals = Originals(document, sets, row)
        return self._originals

    @property
    def variant(self) -> str | None:
        """So does the first variant."""
        variants = self.originals.variants
        return self.subject.variant if self.subject.variant in variants else next(iter(variants), None)

    @property
    def plan(self) -> Plan:
        """Gives the edits, less those with which the scene cannot be read. Raises InputError for the files' faults."""
        if not self._plan:
            self.scene()
        assert self._plan
        return self._plan

    @property
    def tree(self) -> Cursor:
        originals = self.originals
        return Cursor(originals.document.resolved(self.plan.overrides(self.variant), self.variant, originals.row))

    def scene(self, *, is_draft: bool = False) -> Scene:
        if is_draft not in self._scenes:
            read = partial(self._read, is_draft=is_draft)
            try:
                plan = self._plan or Plan(self.originals, self.subject.edits)
                scene = read(plan)
            except InputError:
                read(Plan(self.originals, ()))  # this raises all the faults of the files, if they have any
                scene = read(plan := self._sifted(read))
            self._plan, self._scenes[is_draft] = plan, scene
            self.files.watcher.follow(chain(self.files.asked, *(one.inputs for one in self.loaded.values())))
        return self._scenes[is_draft]

    def _read(self, plan: Plan, *, is_draft: bool) -> Scene:
        changes, originals = [*plan.overrides(self.variant), *[_DRAFT] * is_draft], self.originals
        return originals.document.scene(changes, self.variant, loaded=self.loaded, row=originals.row)

    def _sifted(self, read: partial[Scene]) -> Plan:
        """Takes the edits in one at a time. One that is refused gets another try, since it may need a later one."""
        edits = self.subject.edits
        refused, before = {edit.id: "" for edit in edits}, None
        while len(refused) != before:
            before = len(refused)
            for name in list(refused):
                others = {other: why for other, why in refused.items() if other != name}
                try:
                    read(Plan(self.originals, edits, others))
                    refused = others
                except InputError as error:
                    refused[name] = error.problems[0].message
        return Plan(self.originals, edits, refused)

    def source(self, number: int, *, is_draft: bool) -> DeviceSource:
        """Gives a source that can draw this frame."""
        scene, old = self.scene(is_draft=is_draft), self._sources.get(is_draft)
        if old and old.scene is scene and old.frame in (None, number):
            return old.source
        if old and is_draft and old.frame in (None, number) and self._differs_only_in(old, _PLACING_KEYS):
            from vfxrender.preview.arts import rearrange

            # While a layer is dragged, what is under it need not be analysed, decoded or drawn again.
            last = min(number, old.source.timeline.frames - 1)
            rearrange(old.source, last, scene, keeps_views=self._differs_only_in(old, ("at",)))
            self._sources[is_draft] = old._replace(scene=scene, plan=self.plan, frame=number)
            return old.source
        share = min(0.5, (_DRAFT_PIXELS / (scene.size[0] * scene.size[1])) ** 0.5) if is_draft else 1
        width, height = (max(round(side * share), min(side, 64)) for side in scene.size)
        # The old source lives until the new one is made, so that the two share their meshes and textures.
        source = open_source(scene, (width, height), device=self.subject.device)
        assert isinstance(source, DeviceSource)
        self._sources[is_draft] = _Opened(source, scene, self.plan)
        return source

    def _differs_only_in(self, old: _Opened, keys: tuple[str, ...]) -> bool:
        """Tells whether nothing but these keys of layers has changed since a source was opened."""
        root = self.originals.root(self.variant)

        def others(plan: Plan) -> list[Change]:
            trails = ((change, root.at(change.words).trail) for change in plan.changes)
            return [change for change, trail in trails if not _is_of_layer(trail, keys)]

        is_same_file = old.plan.originals is self.originals and old.scene.variant == self.variant
        return may_reuse() and is_same_file and others(old.plan) == others(self.plan)


def _is_of_layer(trail: tuple[str, ...], keys: tuple[str, ...]) -> bool:
    """Tells whether a path leads to one of these keys of a layer, or to a keyframe of that."""
    while trail[:1] in (("layers",), ("row",), ("column",)) and trail[2:]:
        if (trail := trail[2:])[0] in keys:
            return True
    return False
