"""Names what some frames of a clip show, so that equal names stand for equal pictures.

A scene counts whole, with the numbers of the frames, unless it is a sequence of shots. That is taken apart into what
shows in those frames. Any field of a sequence that this module does not know counts whole too, with the clip's time.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from typing import TYPE_CHECKING

from vfxrender.files import instances_in
from vfxrender.gpu.gl.rect import Size
from vfxrender.job.showing import clocks_at, layers_in, runs_of
from vfxrender.scene.clips.digests import NOT_SHOWN, digest
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.clips.sequence import Shot, ShotSequence, has_transitions
from vfxrender.scene.keys.layers.clocks import clocks_of
from vfxrender.scene.keys.layers.routes import LayerTree
from vfxrender.values.instant import Instant
from vfxrender.values.timeline import Timeline
from vfxrender.values.tracks import Track

if TYPE_CHECKING:
    from vfxrender.assets.text.plates import Plate

_KNOWN = NOT_SHOWN | {
    *("version", "fps", "size", "seed", "quality"),  # count in a transition, and with the keys below
    *("shots", "duration", "loop"),  # count by the frames of the shots that they lead to
    *("layers", "captions", "subtitles", "post"),  # count while they show
    *("background", "motion_blur", "font", "insets", "hearing"),  # show only through those, or through the shots
}


class PictureKeys:
    """This gives the keys of one clip at one size and rate. It hashes each shot once."""

    def __init__(self, scene: Scene, size: Size, fps: float) -> None:
        self._scene, self._size, self._fps = scene, size, fps
        self._digests: dict[object, str] = {}  # of scenes, shots, transitions and layers, which hash by identity
        self._plates: dict[Scene, list[Plate]] = {}

    def of(self, frames: range) -> str:
        scene = self._scene
        shown = self._sequence(scene, frames) if isinstance(scene, ShotSequence) else (self._digest(scene), frames)
        return digest(self._size, self._fps, shown)

    def _digest(self, part: object) -> str:
        if part not in self._digests:
            self._digests[part] = digest(replace(part, transition=None) if isinstance(part, Shot) else part)
        return self._digests[part]

    def _sequence(self, scene: ShotSequence, numbers: Sequence[int], is_under_post: bool = False) -> list[object]:
        """Where it only passes a shot's frames on, it adds nothing, so that shot is found at any depth."""
        timeline, spans = scene.timeline(self._fps), scene.spans(self._fps)
        is_under_post |= bool(scene.post)  # effects that read depth run on each shot, if there are transitions
        settings = scene.version, scene.fps, scene.size, scene.seed, scene.quality, scene.has_alpha
        shown: list[object] = [has_transitions(scene)] if is_under_post else []
        for run in runs_of(scene, self._fps, numbers):
            each = zip(run.shots, run.frames, strict=True)
            parts = [self._shot(scene.shots[index], frames, is_under_post) for index, frames in each]
            span = spans[run.shots[-1]]
            mix = self._digest(span.shot.transition), span.overlap, run.frames, settings
            shown += [(parts, mix)] if len(parts) > 1 else parts[0]
        own = [list(part(scene, timeline, numbers)) for part in (self._layers, self._captions, _subtitles, _post)]
        if any(getattr(scene, one.name) is not None for one in fields(scene) if one.name not in _KNOWN):
            own.append([self._digest(scene), tuple(numbers)])
        return [(shown, own, settings)] if any(own) else shown

    def _shot(self, shot: Shot, frames: Sequence[int], is_under_post: bool) -> list[object]:
        last = shot.scene.timeline(self._fps).frames - 1
        numbers = [min(frame, last) for frame in frames]  # rounding can give a shot a frame more than it has
        if isinstance(shot.scene, ShotSequence):
            return self._sequence(shot.scene, numbers, is_under_post)
        return [(self._digest(shot), numbers)]

    def _layers(self, scene: Scene, timeline: Timeline, numbers: Sequence[int]) -> Iterator[object]:
        if not (layers := layers_in(scene, timeline, numbers)):
            return
        from vfxrender.compose.layers.ink import is_light_scene

        yield clocks_at(timeline, numbers), timeline.loop, scene.font
        yield scene.motion_blur, None if scene.motion_blur.is_zero else (timeline, tuple(numbers))
        yield list(clocks_of(LayerTree(layers), timeline).values())
        for name, layer in layers.items():
            # Its default colour is chosen by the shot in which it starts.
            yield name, self._digest(layer), layer.end >= timeline.duration, is_light_scene(scene, layer.start, False)

    def _captions(self, scene: Scene, timeline: Timeline, numbers: Sequence[int]) -> Iterator[object]:
        if not scene.captions:
            return
        from vfxrender.analysis.caption_layout import fitted_plates

        if scene not in self._plates:  # a caption shrinks for others that it stands with, at any time
            self._plates[scene] = fitted_plates(scene.captions, self._size)
        clocks, step = clocks_at(timeline, numbers), timeline.time_of(1)
        for caption, plate in zip(scene.captions, self._plates[scene], strict=True):
            if min(caption.start, timeline.end) - step <= clocks.max() and clocks.min() <= caption.end + step:
                shares = [caption.opacity_at(Instant(timeline, timeline.time_of(number))) for number in numbers]
                if any(shares):
                    yield self._digest(caption), plate[1:], shares, _time_for(caption, timeline, numbers)


def _subtitles(scene: Scene, timeline: Timeline, numbers: Sequence[int]) -> Iterator[object]:
    if (subtitles := scene.subtitles) and (cues := subtitles.cues_in(timeline, range(min(numbers), max(numbers) + 1))):
        keys = {name: one for name, one in vars(subtitles).items() if name != "file"}
        yield cues, keys, [subtitles.file_time(timeline, number) for number in numbers]
        yield _time_for(keys, timeline, numbers)


def _post(scene: Scene, timeline: Timeline, numbers: Sequence[int]) -> Iterator[object]:
    if scene.post:
        reads_clock = any(use.effect.traits.reads_clock for use in scene.post)
        yield scene.post, (timeline, tuple(numbers)) if reads_clock else _time_for(scene.post, timeline, numbers)


def _time_for(keys: object, timeline: Timeline, numbers: Sequence[int]) -> object:
    """Gives all that an animation can know of the time, or None if none of these keys is animated."""
    return (timeline, tuple(numbers)) if any(track.curve for track in instances_in(keys, Track)) else None
