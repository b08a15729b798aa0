"""`Scene` has the keys that every kind of scene takes, and the few questions that each kind answers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from vfxrender import limits
from vfxrender.assets.text.fonts import Family
from vfxrender.effects.use import EffectEntry, Use
from vfxrender.errors import NOWHERE, Problem, Where
from vfxrender.frozen import frozen_keywords
from vfxrender.scene.keys.background import AnyBackground, Background
from vfxrender.scene.keys.captions import CAPTION, Caption
from vfxrender.scene.keys.layers.layer import LAYERS, Layer
from vfxrender.scene.keys.outputs import DEFAULT_OUTPUT, FPS, OUTPUT, Output, Size
from vfxrender.scene.keys.sounds import Sound, SoundEntry
from vfxrender.scene.keys.subtitles import SUBTITLES, Subtitles
from vfxrender.scene.keys.type import FONTS
from vfxrender.values.animated import Animated
from vfxrender.values.hearing import Hearing
from vfxrender.values.kinds import Choice, ListOf, Number, Schema, Time
from vfxrender.values.records import key
from vfxrender.values.timeline import Loop, Timeline
from vfxrender.values.tracks import Track

VERSION = 1


class Duration(Number):
    """Reads a scene's length. `auto` has been replaced by a number before the scene is read."""

    def __init__(self) -> None:
        super().__init__(0, above=True)
        self.wanted = f"{self.wanted}, or auto"

    def schema(self) -> Schema:
        return {"anyOf": [super().schema(), {"enum": ["auto"]}]}


class Box(NamedTuple):
    """This is a place in a picture, in pixels from the top left."""

    left: int
    top: int
    width: int
    height: int


class Nested(NamedTuple):
    """This is a scene inside another, with where and when it shows. Times are frames of the outer scene."""

    path: str  # by which `--set` reaches it, such as shots.2
    scene: Scene
    box: Box
    shown: range
    """Its clock reads 0 at the first of these frames. The last shot of a loop runs past the end, into the start."""
    alone: range  # the frames outside its transitions, with the end of each that shows it alone
    repeats: bool = False  # it starts again whenever it ends


class Inset(NamedTuple):
    """This is a scene in a layer or on a card, or the card of a layer's entrance. Times are the outer scene's."""

    scene: Scene
    start: float
    duration: float | None


@frozen_keywords
class Scene:
    """A scene is frozen, checked, and complete with the meshes, images and effects that it names.

    It is a `Stage`, a `ShotSequence` or a `PaneGrid`. Code that does not draw it need not know which.
    """

    version: int = key(Number(1, VERSION, whole=True), 1, "The version of the scene format.")
    duration: float = key(
        Duration(),
        3,
        "The length of the clip in seconds, or [`auto`](scenes.md#duration). It has `round(duration * fps)` frames.",
    )
    fps: float = key(FPS, 30, "The frame rate. Frame n, counted from 0, shows the time `t = n / fps`.")
    size: tuple[int, int] = key(Size(), "1280x720", "The width and height of the picture in pixels.")
    loop: Loop = key(
        Choice("false", "true", "pingpong"),
        False,
        "With `true`, the last frame leads back into the first. `pingpong` plays forward and then back, at "
        "double speed.",
    )
    seed: int = key(Number(whole=True), 0, "The seed for all random numbers. The same seed gives the same clip.")
    poster: float | None = key(
        Time(), None, "The time that a still image or a poster shows. By default it is `50%`, or `25%` in a loop."
    )
    quality: str = key(
        Choice("draft", "standard", "high"),
        "standard",
        "Trades render time for anti-aliasing and shadow detail. It never changes size, timing or positions.",
    )
    output: tuple[Output, ...] = key(ListOf(OUTPUT, 64, 1), DEFAULT_OUTPUT, "The file to write, or a list of files.")
    background: AnyBackground = key(
        Background(), "studio", "What is shown behind the objects. A plain colour comes out exactly as written."
    )
    layers: dict[str, Layer] = key(LAYERS, {}, "Type, shapes and pictures that lie flat on the picture, by name.")
    motion_blur: Track = key(
        Animated(0, 4),
        0,
        "How long the shutter is open, in frames, centred on the frame's time. 0.5 is a 180° shutter.",
    )
    font: tuple[Family, ...] = key(
        FONTS, [], "The font of all text but code and terminals. Without it layers use `inter`, and the rest Roboto."
    )
    post: tuple[Use, ...] = key(
        ListOf(EffectEntry(on_picture=True), limits.POST_EFFECTS), [], "Effects on the whole picture, applied in order."
    )
    captions: tuple[Caption, ...] = key(ListOf(CAPTION, limits.CAPTIONS), [], "Timed text over the picture.")
    subtitles: Subtitles | None = key(SUBTITLES, None, "The cues of a subtitle file or a transcript, over the picture.")
    audio: tuple[Sound, ...] = key(
        ListOf(SoundEntry(), limits.SOUNDS),
        [],
        "A sound, or a list of sounds to mix. MP4, WebM and MOV files carry the mix.",
    )
    insets: tuple[Inset, ...] = ()
    hearing: Hearing | None = None  # what its own expressions hear of the clip's sound, if any of them listens
    where: Where = NOWHERE
    name: str = "scene"  # what `{name}` stands for in an output's path
    variant: str | None = None
    row: str | None = None  # the name of its row of the table
    inputs: tuple[Path, ...] = ()  # every file that was read, or looked for
    warnings: tuple[Problem, ...] = ()

    @property
    def title(self) -> str:
        """Names it in messages."""
        which = ", ".join(filter(None, (self.row, self.variant)))
        return f"{self.name} ({which})" if which else self.name

    def timeline(self, fps: float | None = None) -> Timeline:
        return Timeline(self.duration, fps or self.fps, self.loop)

    def nested(self, fps: float | None = None, size: tuple[int, int] | None = None) -> Sequence[Nested]:
        """Gives its shots or its panes, at a rate and a size that are by default its own."""
        return ()

    def on_screen(self, fps: float | None = None) -> list[Nested]:
        """Gives its `nested` scenes and its insets, for what counts all that is seen or heard."""
        timeline, whole = self.timeline(fps), Box(0, 0, *self.size)
        found = list(self.nested(fps))
        for scene, start, duration in self.insets:
            first, frames = (round(seconds / timeline.time_of(1)) for seconds in (start, duration or self.duration))
            shown = range(first, min(first + frames, timeline.frames))
            found.append(Nested("", scene, whole, shown, shown, repeats=scene.loop != "false"))
        return found

    def children(self) -> Iterator[Scene]:
        """Gives every scene that is directly inside it, those of its transitions too."""
        yield from (one.scene for one in self.nested())
        yield from (inset.scene for inset in self.insets)

    def own_uses(self) -> Iterator[Use]:
        """Gives the uses of effects that are written in it, and not in a scene inside it."""
        return iter(self.post)

    @property
    def shows_background(self) -> bool:
        """Tells whether its own `background` is drawn."""
        return True

    def walk(self) -> Iterator[Scene]:
        """Gives this scene, and those inside it at every depth."""
        yield self
        for child in self.children():
            yield from child.walk()

    def uses(self) -> Iterator[Use]:
        """Gives every use of an effect, at every depth."""
        return (use for scene in self.walk() for use in scene.own_uses())

    @property
    def has_alpha(self) -> bool:
        """Tells whether any of its pixels may be transparent."""
        is_clear = self.shows_background and self.background == "transparent"
        return is_clear or any(one.scene.has_alpha for one in self.nested())

    @property
    def poster_time(self) -> float:
        return self.duration * (0.5 if self.loop == "false" else 0.25) if self.poster is None else self.poster
