"""These functions run in the preview's workers. The one that draws keeps its scene and renderers between requests."""

from __future__ import annotations

import dataclasses
import hashlib
import shlex
import signal
from collections.abc import Callable
from functools import partial
from io import BytesIO
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from PIL import Image

from vfxrender.analysis.mix import has_sound
from vfxrender.document.document import Document
from vfxrender.document.overrides import Override, override_of, parse_override
from vfxrender.document.showcase import open_scene_or_mesh
from vfxrender.errors import InputError, VfxError, Where, quoted
from vfxrender.files import Files
from vfxrender.job.run import run, try_destinations
from vfxrender.job.soundtrack import write_wav
from vfxrender.job.variants import variants_with_targets
from vfxrender.preview.controls import Section, sections_of
from vfxrender.preview.markers import markers_of
from vfxrender.preview.saving import save
from vfxrender.preview.subject import Subject
from vfxrender.scene.clips.scene import Scene
from vfxrender.source import FrameSource, open_source
from vfxrender.values.nodes import Scalar
from vfxrender.values.reading import Loaded, Reading
from vfxrender.watching import Stamps, WatchedFiles
from vfxrender.workers.pool import Progress

_DRAFT_PIXELS = 640 * 360


class Answer(NamedTuple):
    """An answer is a result or an error, with the stamps of the files that were read for it."""

    value: Any
    error: VfxError | None
    stamps: Stamps


class _Workspace:
    """This holds the scene that was last asked for. What it loaded is kept for the next, unless its files change."""

    def __init__(self) -> None:
        self.files = WatchedFiles()
        self._loaded: dict[Any, Loaded] = {}
        self._subject: Subject | None = None
        self._scenes: dict[bool, Scene] = {}  # by whether it is the draft
        self._sources: dict[bool, tuple[Scene, FrameSource]] = {}

    def turn_to(self, subject: Subject) -> None:
        changed = set(self.files.watcher.changed())
        if changed or subject != self._subject:
            kept = {key: one for key, one in self._loaded.items() if one.is_used and changed.isdisjoint(one.inputs)}
            self._loaded = {key: one for key, one in kept.items() if not isinstance(one.value, InputError)}
            for one in self._loaded.values():
                one.is_used = not self._scenes  # a reading that failed may not have come to it
            self._subject, self._scenes, self.files.asked = subject, {}, {}

    def opened(self, subject: Subject) -> tuple[Document, str | None, list[Override]]:
        """Gives the document, the variant and the changes. The first variant shows until another is chosen."""
        load = partial(open_scene_or_mesh, subject.path, subject.effects, self.files)
        document = Reading.new(self.files, loaded=self._loaded).loader.once("the document", load)
        document = dataclasses.replace(document)  # it forgets its table, whose file may have changed
        variants = document.variants()
        variant = subject.variant if subject.variant in variants else next(iter(variants), None)
        return document, variant, [*map(parse_override, subject.sets), *_edits(subject)]

    def sections(self, subject: Subject) -> list[Section]:
        self.turn_to(subject)
        document, variant, changes = self.opened(subject)
        return list(sections_of(self.scene(), document.resolved(changes, variant)))

    def scene(self, *, is_draft: bool = False) -> Scene:
        if is_draft not in self._scenes:
            assert self._subject
            document, variant, changes = self.opened(self._subject)
            changes += [Override("quality", Scalar("draft", Where()))] * is_draft
            self._scenes[is_draft] = document.scene(changes, variant, loaded=self._loaded)
            self.files.watcher.follow(chain(self.files.asked, *(one.inputs for one in self._loaded.values())))
        return self._scenes[is_draft]

    def source(self, *, is_draft: bool) -> FrameSource:
        scene = self.scene(is_draft=is_draft)
        if is_draft not in self._sources or self._sources[is_draft][0] is not scene:
            assert self._subject
            share = min(0.5, (_DRAFT_PIXELS / (scene.size[0] * scene.size[1])) ** 0.5) if is_draft else 1
            width, height = (max(round(side * share), min(side, 64)) for side in scene.size)
            # The old source lives until the new one is made, so that the two share their meshes and textures.
            self._sources[is_draft] = scene, open_source(scene, (width, height), device=self._subject.device)
        return self._sources[is_draft][1]


_WORKSPACE = _Workspace()


def _edits(subject: Subject) -> list[Override]:
    return [override_of(path, value) for path, value in subject.edits]


def _answer(subject: Subject, work: Callable[[], object]) -> Answer:
    _WORKSPACE.turn_to(subject)
    try:
        return Answer(work(), None, _WORKSPACE.files.watcher.stamps)
    except VfxError as error:
        return Answer(None, error, _WORKSPACE.files.watcher.stamps)


def draw(subject: Subject, number: int, is_draft: bool, progress: Progress) -> Answer:
    """Gives a frame as a PNG, which loses nothing."""

    def drawn() -> bytes:
        source = _WORKSPACE.source(is_draft=is_draft)
        picture = Image.fromarray(source.frame(min(number, source.timeline.frames - 1)))
        picture.save(data := BytesIO(), "png", compress_level=0 if is_draft else 1)
        return data.getvalue()

    return _answer(subject, drawn)


def describe(subject: Subject, progress: Progress) -> Answer:
    """Gives all that the page shows apart from the picture."""

    def described() -> dict[str, Any]:
        sections, scene, (document, variant, _) = (
            _WORKSPACE.sections(subject),
            _WORKSPACE.scene(),
            _WORKSPACE.opened(subject),
        )
        flags = [*subject.sets, *(f"{path}={value}" for path, value in subject.edits)]
        return {
            "name": subject.path.name,
            "fileHash": _hashed(Files().read(subject.path)) if _is_scene_file(subject.path) else None,
            "size": scene.size,
            "fps": scene.fps,
            "frames": max(scene.timeline().frames, 1),
            "poster": scene.timeline().frame_at(scene.poster_time) if scene.timeline().frames else 0,
            "variant": variant,
            "variants": list(document.variants()),
            "hasSound": has_sound(scene),
            "warnings": list(map(str, scene.warnings)),
            "flags": " ".join(f"--set {shlex.quote(flag)}" for flag in flags),
            "markers": [marker._asdict() for marker in markers_of(scene, sections)],
            "sections": [one._asdict() | {"controls": list(map(dataclasses.asdict, one.controls))} for one in sections],
        }

    return _answer(subject, described)


def sound(subject: Subject, progress: Progress) -> Answer:
    """Gives the clip's sound as a WAV file."""

    def mixed() -> bytes:
        with TemporaryDirectory(prefix="vfxrender-") as folder:
            write_wav(_WORKSPACE.scene(), path := Path(folder, "sound.wav"))
            return path.read_bytes()

    return _answer(subject, mixed)


def save_edits(subject: Subject, file_hash: str, progress: Progress) -> Answer:
    """`file_hash` is that of the scene's file when the first of the changes was made."""

    def saved() -> None:
        if not _is_scene_file(subject.path):
            raise InputError("there is no scene file to save to; copy the changes as --set flags")
        if _hashed(data := Files().read(subject.path)) != file_hash:
            advice = "Your changes now lie on top of the new file: look at the picture, and save again"
            raise InputError(
                f"the file has changed since you began, so nothing was saved. {advice}", Where(str(subject.path))
            )
        _check_edits(subject)
        save(subject.path, data, _edits(subject), _WORKSPACE.opened(subject)[1])

    return _answer(subject, saved)


def render(subject: Subject, progress: Progress) -> list[str]:
    """Writes the outputs of the variant that is shown. It runs in a worker of its own, which SIGTERM stops cleanly."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    _check_edits(subject)
    document, variant, changes = _WORKSPACE.opened(subject)
    first = document.row(changes)
    ((scene, targets),) = variants_with_targets(document, changes, variant, row=first.name if first else None)
    try_destinations(targets)
    report = run(scene, targets, device=subject.device, jobs=None, progress=progress)
    return [*(f"Wrote {target.path}" for target in targets), *report.notes]


def _check_edits(subject: Subject) -> None:
    """Only what a control can change is written anywhere, which leaves out paths of files and animated values."""

    def paths(edits: Subject, *, animated: bool) -> set[str]:
        controls = (control for section in _WORKSPACE.sections(edits) for control in section.controls)
        return {control.path for control in controls if (control.type == "animated") == animated}

    unedited = subject._replace(edits=())
    animated = paths(unedited, animated=True)
    allowed = (paths(unedited, animated=False) | paths(subject, animated=False)) - animated
    for path, _ in subject.edits:
        if path not in allowed:
            raise InputError(f"{quoted(path)} is animated or has no control now; reset that change")


def _is_scene_file(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml", ".json")


def _hashed(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
