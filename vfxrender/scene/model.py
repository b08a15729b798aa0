"""Declares the top-level keys of a scene."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from vfxrender import limits
from vfxrender.effects.use import EffectEntry, Use
from vfxrender.errors import NOWHERE, Problem, Where
from vfxrender.frozen import frozen
from vfxrender.scene import picture
from vfxrender.scene.background import AnyBackground, Background
from vfxrender.scene.captions import CAPTION, Caption
from vfxrender.scene.objects import Object, ObjectEntry
from vfxrender.scene.shots import Shot, Span, shows_gaps, spans_of
from vfxrender.scene.sounds import Sound, SoundEntry
from vfxrender.values.animated import Animated
from vfxrender.values.kinds import Choice, Flag, ListOf, Named, Number, Remembered, Time
from vfxrender.values.records import Record, key
from vfxrender.values.timeline import Loop, Timeline
from vfxrender.values.tracks import Track

VERSION = 1


@frozen
class Scene:
    """A scene is frozen, checked, and complete with the meshes, images and effects that it names."""

    version: int = key(Number(1, VERSION, whole=True), 1, "The version of the scene format.")
    duration: float = key(
        Number(0, above=True), 3, "The length of the clip in seconds. It has `round(duration * fps)` frames."
    )
    fps: float = key(picture.FPS, 30, "The frame rate. Frame n, counted from 0, shows the time `t = n / fps`.")
    size: tuple[int, int] = key(picture.Size(), "1280x720", "The width and height of the picture in pixels.")
    loop: Loop = key(
        Remembered(Choice("false", "true", "pingpong")),
        False,
        "With `true`, the last frame leads back into the first. `pingpong` plays forward and then back, at "
        "double speed.",
    )
    seed: int = key(
        Remembered(Number(whole=True)), 0, "The seed for all random numbers. The same seed gives the same clip."
    )
    poster: float | None = key(
        Time(), None, "The time that a still image or a poster shows. By default it is `50%`, or `25%` in a loop."
    )
    quality: str = key(
        Choice("draft", "standard", "high"),
        "standard",
        "Trades render time for anti-aliasing and shadow detail. It never changes size, timing or positions.",
    )
    output: tuple[picture.Output, ...] = key(
        ListOf(picture.OUTPUT, 64, 1), picture.DEFAULT_OUTPUT, "The file to write, or a list of files."
    )
    background: AnyBackground = key(
        Background(), "studio", "What is shown behind the objects. A plain colour comes out exactly as written."
    )
    ground: picture.Ground | None = key(
        picture.GROUND,
        True,
        "The floor under the objects. It shows only their shadows unless you give it a colour or a reflection.",
    )
    lights: str | tuple[picture.Light, ...] = key(
        picture.Lights(),
        "studio",
        "A lighting preset, or a list of your own lights, which replaces the preset entirely.",
    )
    shadows: bool = key(Flag(), True, "Turns shadows and ambient occlusion on or off.")
    camera: picture.Camera = key(
        picture.CAMERA, "auto", "The camera. By default it stands still and keeps the whole clip in frame."
    )
    objects: dict[str, Object] = key(
        Named(ObjectEntry(), "a mapping from name to object", limits.OBJECTS),
        {},
        "The objects in the scene, each under a name that you choose.",
    )
    motion_blur: Track = key(
        Animated(0, 4),
        0,
        "How long the shutter is open, in frames, centred on the frame's time. 0.5 is a 180° shutter.",
    )
    exposure: Track = key(Animated(-20, 20), 0, "Brightens lit surfaces by this many stops.")
    bloom: picture.Bloom | None = key(picture.BLOOM, False, "A glow around what is brighter than white.")
    fog: picture.Fog | None = key(picture.FOG, False, "Fades things with distance.")
    environment: picture.Environment | None = key(
        picture.ENVIRONMENT, None, "An HDR panorama that lights the scene and shows in reflections."
    )
    post: tuple[Use, ...] = key(
        ListOf(EffectEntry(on_picture=True), limits.POST_EFFECTS), [], "Effects on the whole picture, applied in order."
    )
    captions: tuple[Caption, ...] = key(ListOf(CAPTION, limits.CAPTIONS), [], "Timed text over the picture.")
    audio: tuple[Sound, ...] = key(
        ListOf(SoundEntry(), limits.SOUNDS),
        [],
        "A sound, or a list of sounds to mix. MP4, WebM and MOV files carry the mix.",
    )
    columns: int | None = key(
        Number(1, limits.PANES, whole=True),
        None,
        "How many `panes` stand in a row. By default all of them, or one in a tall picture.",
    )
    gap: int = key(Number(0, limits.PICTURE_SIDE, whole=True), 0, "The gap between `panes`, in pixels.")
    shots: tuple[Shot, ...] = ()
    panes: tuple[Scene, ...] = ()
    lasts_its_panes: bool = False  # no `duration` is written beside them
    where: Where = NOWHERE
    name: str = "scene"  # what `{name}` stands for in an output's path
    variant: str | None = None
    inputs: tuple[Path, ...] = ()  # every file that was read, or looked for
    warnings: tuple[Problem, ...] = ()

    def timeline(self, fps: float | None = None) -> Timeline:
        count = None
        if spans := self.spans(fps):
            count = spans[-1].end - spans[0].overlap
        elif self.lasts_its_panes and self.panes:
            count = max(pane.timeline(fps or self.fps).frames for pane in self.panes)
        return Timeline(self.duration, fps or self.fps, self.loop, count=count)

    def spans(self, fps: float | None = None) -> list[Span]:
        """Gives each shot with its first frame and its length. A scene without shots has none."""
        return spans_of(self.shots, fps or self.fps)

    def walk(self) -> Iterator[Scene]:
        """Gives this scene, and those of its shots, transitions and panes at every depth."""
        yield self
        cards = (shot.transition.scene for shot in self.shots if shot.transition)
        for part in (*(shot.scene for shot in self.shots), *filter(None, cards), *self.panes):
            yield from part.walk()

    def uses(self) -> Iterator[Use]:
        """Gives every use of an effect: on objects and on the picture, in its shots, transitions and panes too."""
        for part in self.walk():
            yield from (use for item in part.objects.values() for use in item.effects)
            yield from part.post

    @property
    def has_alpha(self) -> bool:
        """Tells whether any of its pixels may be transparent."""
        parts = (*(shot.scene for shot in self.shots), *self.panes)
        shows_background = not parts or shows_gaps(self)
        return (shows_background and self.background == "transparent") or any(part.has_alpha for part in parts)

    @property
    def poster_time(self) -> float:
        return self.duration * (0.5 if self.loop == "false" else 0.25) if self.poster is None else self.poster


SCENE = Record(Scene, "a scene")
SCENE.read_earlier = {
    "extends": (
        "a file's path, vfxrender:material or vfxrender:github",
        "A base scene. This scene's keys are merged over it.",
    ),
    "variants": (
        "a mapping from name to changes",
        "Named sets of `--set` paths and values. Each renders to its own file.",
    ),
    "shots": ("a list of scenes or their paths", "Scenes that play in turn. Keys beside the list are their defaults."),
    "transition": (
        "a name, a .glsl file, or name: {parameters}",
        "How a shot takes over from the one before. The default is a cut.",
    ),
    "panes": (
        "a list of scenes or their paths",
        "Scenes that play side by side. Keys beside the list are their defaults.",
    ),
}
