"""Reads a scene's finished tree into a checked `Scene`, with all its shots and panes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from vfxrender.checks.scene import check
from vfxrender.document.durations import automatic_duration, is_automatic, sound_ends
from vfxrender.document.insets import InsetReader, screen_scene
from vfxrender.document.listening import hearing_inside, with_sound_heard
from vfxrender.document.nesting import OF_THE_FILE
from vfxrender.document.overrides import LISTS_OF_SCENES, Override, override
from vfxrender.errors import InputError, Problem, nearest
from vfxrender.geometry.material import Image
from vfxrender.geometry.mesh import Mesh
from vfxrender.scene.clips.panes import PANE_GRID
from vfxrender.scene.clips.scene import Inset, Scene
from vfxrender.scene.clips.sequence import SHOT_SEQUENCE, Shot, spans_of
from vfxrender.scene.clips.stage import STAGE, Stage
from vfxrender.scene.clips.top_level import KEYS, READ_EARLIER
from vfxrender.scene.keys.layers.entrances import NAMES as ENTRANCES
from vfxrender.scene.keys.layers.layer import Layer
from vfxrender.values.nodes import Mapping, Node, Scalar, Sequence, from_python
from vfxrender.values.reading import Log, Reading, Scope
from vfxrender.values.records import Record
from vfxrender.values.timeline import Loop

if TYPE_CHECKING:
    from vfxrender.scene.clips.transitions import Transition

AnyScene = TypeVar("AnyScene", bound=Scene)
_GAP_COLOR = "#14161c"  # between panes, where no background is given


def _read_layer(node: Node, name: str, reading: Reading) -> Layer:
    from vfxrender.scene.keys.layers.reading import LAYER  # which imports every kind of content

    return LAYER.read(node, name, reading)


def read_scene(
    root: Mapping,
    reading: Reading,
    name: str,
    variant: str | None,
    also: Callable[[Scene], object] | None,
    row: str | None = None,
) -> Scene:
    """Notes problems and warnings in `reading`. `root` is a tree from `outlined`, and `also` judges the outputs."""
    _warn_of_transition(root, reading)

    def read(listening: Reading) -> Scene:
        return _read_clip(root, listening, name, variant, row, also)

    return with_sound_heard(read, reading)


def _read_clip(
    root: Mapping,
    reading: Reading,
    name: str,
    variant: str | None,
    row: str | None,
    also: Callable[[Scene], object] | None,
) -> Scene:
    delegates: dict[str, Any] = {
        "layer": _read_layer,
        "scene": InsetReader(root, _read_inset),
        "screen": partial(screen_scene, root),
        "transition": partial(_read_transition, other_names=ENTRANCES),
    }
    clip = _Clip(root, replace(reading, delegates=delegates))
    scene, own = clip.read(root)
    scene = replace(scene, name=name, variant=variant, row=row, inputs=tuple(reading.loader.files.asked))
    check(scene, root, own, also if clip.is_whole else None)
    if clip.is_whole:
        for size in dict.fromkeys(output.size or scene.size for output in scene.output):
            _check_room(scene, size, reading)
    return scene


def _read_inset(root: Mapping, reading: Reading) -> Scene | None:
    before = len(reading.log.problems)
    scene, own = _Clip(root, reading).read(root)
    check(scene, root, own)
    return scene if len(reading.log.problems) == before else None


def _read_transition(node: Node, name: str, reading: Reading, other_names: tuple[str, ...] = ()) -> Transition | None:
    from vfxrender.document.transitions import TransitionEntry

    return TransitionEntry(other_names).read(node, name, reading)


class _Clip:
    """Reads the scenes of one clip, which all have its size, rate and quality."""

    def __init__(self, root: Mapping, reading: Reading) -> None:
        self._reading, self._shared = reading, root.only(OF_THE_FILE - {"poster"})
        self.is_whole = True
        """It becomes False once a shot or pane is left out for a problem, as the clip's length is then unknown."""

    def read(self, root: Mapping, at_least: float = 0.0) -> tuple[Scene, Reading]:
        """Gives the scene, not yet checked, and what was gathered for it alone.

        With `duration: auto` it lasts `at_least` so many seconds.
        """
        word = next((word for word in LISTS_OF_SCENES if root.get(word)), None)
        for name, _ in root.only(() if word == "panes" else ("columns", "gap")).entries:
            self._reading.log.refuse(f"{name.text} arranges panes, and there are none beside it", name.where)
        if word is None:
            root = self._with_duration(STAGE, root, at_least)
            return self._own_keys(STAGE, root, _duration(root))
        listed = root.get(word)
        assert isinstance(listed, Sequence)
        return (self._of_shots if word == "shots" else self._of_panes)(root, listed, at_least)

    def _own_keys(
        self, kind: Record[AnyScene], root: Mapping, duration: float | None, log: Log | None = None
    ) -> tuple[AnyScene, Reading]:
        """With another `log`, this is a trial whose problems do not count."""
        outer = replace(self._reading, log=log) if log else self._reading
        loop, seed, font = (_ahead(root, word, outer) for word in ("loop", "seed", "font"))
        hearing = hearing_inside(outer.scope, duration, loop)
        own = outer.of_scene(Scope(duration, loop or "false", seed or 0, font or outer.scope.font, hearing))
        scene = kind.read(root.without(kind.taken_out), "the scene", own)
        insets = tuple(Inset(*inset) for inset in own.inventory.insets)
        return replace(scene, insets=insets, hearing=hearing if own.inventory.total("listeners") else None), own

    def _with_duration(self, kind: Record[AnyScene], root: Mapping, at_least: float) -> Mapping:
        """Replaces `duration: auto` by the seconds that a trial reading finds."""
        if not is_automatic(root):
            return root
        try:
            trial, found = self._own_keys(kind, root.without(["duration"]), None, Log())
            seconds = automatic_duration(found.inventory, trial.audio, at_least)
        except InputError:  # it has too many problems, which the real reading names
            seconds = KEYS["duration"].default
        where = (root.get("duration") or root).where
        return override(root, Override("duration", Scalar(repr(seconds), where)))

    def _of_shots(self, root: Mapping, listed: Sequence, at_least: float) -> tuple[Scene, Reading]:
        # Read apart, since the clip's length must be known before its own keys are. Their problems are noted then.
        timing = SHOT_SEQUENCE.read(
            Mapping(root.only(["loop"]).entries + self._shared.entries, root.where), "", Reading.new()
        )
        sounds, subtitles = (_ahead(root, word, self._reading.of_scene(Scope())) for word in ("audio", "subtitles"))
        at_least = max([at_least, *sound_ends(sounds or ()), subtitles.end if subtitles else 0])
        shots: list[Shot] = []
        for index, item in enumerate(listed.items, 1):
            shots += filter(None, [self._shot(item, shots, timing, at_least if index == len(listed.items) else 0)])
        if shots and timing.loop != "true":
            shots[0] = replace(shots[0], transition=None)
        for fps in dict.fromkeys([timing.fps, *(output.fps or timing.fps for output in timing.output)]):
            if self.is_whole and (problems := _crowded(shots, fps)):
                self._reading.log.problems += problems
                self.is_whole = False
        frames = replace(timing, shots=tuple(shots)).timeline().frames
        duration = frames / timing.fps if self.is_whole and frames else None
        scene, own = self._own_keys(SHOT_SEQUENCE, root.without(["duration"]), duration)
        return replace(scene, shots=tuple(shots) * self.is_whole, duration=duration or 1), own

    def _of_panes(self, root: Mapping, listed: Sequence, at_least: float) -> tuple[Scene, Reading]:
        panes = []
        for item in listed.items:
            with self._inside(_ahead(root, "loop", self._reading), 0):
                pane = self._part(item, at_least)
            if pane:
                panes.append(pane)
                _warn_of_transition(item, self._reading)
        longest = max(pane.duration for pane in panes) if self.is_whole else None
        root = self._with_duration(PANE_GRID, root, longest or 0)
        duration = _duration(root) if root.get("duration") else longest
        color = from_python({} if root.get("background") else {"background": _GAP_COLOR}, root.where)
        assert isinstance(color, Mapping)
        scene, own = self._own_keys(PANE_GRID, Mapping(root.entries + color.entries, root.where), duration)
        fitted = not root.get("duration")
        return replace(scene, panes=tuple(panes), duration=duration or 1, lasts_its_panes=fitted), own

    def _shot(self, item: Node, earlier: Collection[Shot], timing: Scene, until: float) -> Shot | None:
        """With `duration: auto` it lasts `until` that time of its sequence, whose rate and loop `timing` has."""
        transition = None
        if isinstance(item, Mapping) and (node := item.get("transition")):
            before = len(self._reading.log.problems)
            with self._reading.log.noting(node.where):
                transition = _read_transition(node, "transition", self._reading)
            self.is_whole &= len(self._reading.log.problems) == before
        elapsed = sum(shot.scene.duration - shot.overlap * bool(index) for index, shot in enumerate(earlier))
        start = elapsed - (transition.duration if transition and earlier else 0)
        with self._inside(timing.loop, round(round(start * timing.fps, 6)) / timing.fps):
            shot = self._spilled_if_large(item, until - start if until > elapsed else 0)
        return replace(shot, transition=transition) if shot else None

    @contextmanager
    def _inside(self, loop: Loop | None, start: float) -> Iterator[None]:
        """Reads a shot or a pane that begins at `start`, so that it hears the right part of the clip's sound."""
        outer = self._reading
        self._reading = replace(
            outer, scope=outer.scope._replace(hearing=hearing_inside(outer.scope, None, loop), origin=start)
        )
        try:
            yield
        finally:
            self._reading = outer

    def _spilled_if_large(self, item: Node, at_least: float) -> Shot | None:
        """Reads a shot. If it is large, nothing that was loaded for it stays in memory while the others are read."""
        from vfxrender.scene.clips.spill import spilled

        reading = self._reading
        loaded, counted = set(reading.loader.loaded), set(reading.loader.triangles)
        if not (scene := self._part(item, at_least)):
            return None
        own = {key: one for key, one in reading.loader.loaded.items() if key not in loaded}
        # Meshes and images go into the file too, so that a later shot that names them need not decode them again.
        shared = {key: one for key, one in own.items() if isinstance(one.value, Mesh | Image | np.ndarray)}
        # A simulation is added to its stage later, and must then travel with it.
        has_bodies = any(isinstance(part, Stage) and part.awaits_simulation for part in scene.walk())
        if reading.log.problems or has_bodies or not (spill := spilled((scene, shared))):
            return Shot(scene)
        for key in own:
            del reading.loader.loaded[key]
        for key in reading.loader.triangles.keys() - counted:
            del reading.loader.triangles[key]
        scene, shared = spill.mapped()
        reading.loader.loaded |= shared
        return Shot(scene, None, spill)

    def _part(self, item: Node, at_least: float) -> Scene | None:
        """Reads a shot or a pane. Anything but a mapping stands for a scene whose problem has been noted."""
        if not isinstance(item, Mapping):
            self.is_whole = False
            return None
        root = Mapping(item.entries + self._shared.entries, item.where)
        scene, own = self.read(root, at_least)
        check(scene, root, own)
        self.is_whole &= own.scope.duration is not None and scene.timeline().frames > 0
        return scene


def _warn_of_transition(root: Node, reading: Reading) -> None:
    if isinstance(root, Mapping) and not root.get("shots"):
        for name, _ in root.only(["transition"]).entries:
            reading.log.warn("transition does nothing here, as it leads into one of shots", name.where)


def _crowded(shots: list[Shot], fps: float) -> list[Problem]:
    """At most two shots show at once, so a shot must be long enough for the transitions at both its ends."""
    problems, spans = [], spans_of(shots, fps)
    for index, span in enumerate(spans):
        after = spans[(index + 1) % len(spans)]
        if span.overlap + after.overlap > span.frames:
            longer = span if span.overlap > after.overlap else after
            assert longer.shot.transition is not None
            shot = f"shot {index}, counted from 0, which lasts {span.frames / fps:.3g} s"
            if longer.overlap > span.frames:
                fault = f"this transition lasts {longer.overlap / fps:.3g} s, longer than {shot}"
            else:
                both = (span.overlap + after.overlap) / fps
                fault = f"this transition and the one at the shot's other end last {both:.3g} s, longer than {shot}"
            problems.append(Problem(f"{fault}; shorten it, or lengthen the shot", longer.shot.transition.where))
    return list({problem.where: problem for problem in reversed(problems)}.values())


def _check_room(scene: Scene, size: tuple[int, int], reading: Reading) -> None:
    for inner in scene.nested(size=size):
        if min(inner.box.width, inner.box.height) < 1:
            room = f"{size[0]}x{size[1]} pixels leave no room for these panes"
            reading.log.refuse(f"{room}; use a larger size, a smaller gap or fewer columns", scene.where)
            return
        _check_room(inner.scene, (inner.box.width, inner.box.height), reading)


def _duration(root: Mapping) -> float | None:
    """Gives None if the duration is wrong or misspelled, so that no time is judged against a guess."""
    if root.get("duration"):
        return _ahead(root, "duration", Reading.new())
    strays = list(root.keys() - KEYS.keys() - READ_EARLIER.keys())[:20]
    return None if any(nearest(word, KEYS) == "duration" for word in strays) else KEYS["duration"].default


def _ahead(root: Mapping, word: str, reading: Reading) -> Any:
    """Reads a key on which the meaning of others depends, or gives None. Its problems are noted when all are read."""
    try:
        return KEYS[word].kind.read(node, word, replace(reading, log=Log())) if (node := root.get(word)) else None
    except InputError:
        return None
