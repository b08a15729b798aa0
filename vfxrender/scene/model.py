"""A scene: frozen, checked, and complete with the meshes, images and effects that it names."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from vfxrender import limits
from vfxrender.effects.use import EffectEntry, Use
from vfxrender.errors import NOWHERE, Problem, Where
from vfxrender.scene import picture
from vfxrender.scene.captions import CAPTION, Caption
from vfxrender.scene.objects import Object, ObjectEntry
from vfxrender.values.animated import Animated
from vfxrender.values.kinds import Choice, Flag, ListOf, Named, Number, Remembered, Time
from vfxrender.values.records import Record, key
from vfxrender.values.timeline import Loop, Timeline
from vfxrender.values.tracks import Track

VERSION = 1


@dataclass(frozen=True, eq=False)
class Scene:
    version: int = key(Number(1, VERSION, whole=True), 1, "The version of the scene format.")
    duration: float = key(Number(0, above=True), 3, "Seconds. The clip has `round(duration * fps)` frames.")
    fps: float = key(picture.FPS, 30, "Frames a second. Frame n, from 0, shows `t = n / fps`.")
    size: tuple[int, int] = key(picture.Size(), "1280x720", "In pixels.")
    loop: Loop = key(
        Remembered(Choice("false", "true", "pingpong")),
        False,
        "`true`: the last frame leads into the first. `pingpong`: forward and back at double speed.",
    )
    seed: int = key(Remembered(Number(whole=True)), 0, "Decides all randomness.")
    poster: float | None = key(Time(), None, "The time of a still: `50%` by default, `25%` in a loop.")
    quality: str = key(Choice("draft", "standard", "high"), "standard", "Never changes size, timing or positions.")
    output: tuple[picture.Output, ...] = key(
        ListOf(picture.OUTPUT, 64, 1), picture.DEFAULT_OUTPUT, "A path, or a list."
    )
    background: str | picture.Gradient = key(picture.Background(), "studio", "A colour comes out exactly.")
    ground: picture.Ground | None = key(
        picture.GROUND, True, "A floor that shows only shadows, unless it has a colour."
    )
    lights: str | tuple[picture.Light, ...] = key(picture.Lights(), "studio", "A preset, or your own lights alone.")
    shadows: bool = key(Flag(), True, "Shadows and ambient occlusion.")
    camera: picture.Camera = key(picture.CAMERA, "auto", "By default it stands still and frames the whole clip.")
    objects: dict[str, Object] = key(
        Named(ObjectEntry(), "a mapping from name to object", limits.OBJECTS), {}, "By name."
    )
    motion_blur: Track = key(Animated(0, 4), 0, "The shutter's share of a frame, centred on it.")
    exposure: Track = key(Animated(-20, 20), 0, "Brightens lit surfaces by this many stops.")
    bloom: picture.Bloom | None = key(picture.BLOOM, False, "A glow around what is brighter than white.")
    fog: picture.Fog | None = key(picture.FOG, False, "Fades things with distance.")
    environment: picture.Environment | None = key(picture.ENVIRONMENT, None, "Your own surroundings, as light.")
    post: tuple[Use, ...] = key(
        ListOf(EffectEntry(on_picture=True), limits.POST_EFFECTS), [], "Effects on the whole picture, applied in order."
    )
    captions: tuple[Caption, ...] = key(ListOf(CAPTION, limits.CAPTIONS), [], "Timed text over the picture.")
    where: Where = NOWHERE
    name: str = "scene"  # what `{name}` stands for in an output's path
    variant: str | None = None
    inputs: tuple[Path, ...] = ()  # every file that was read, or looked for
    warnings: tuple[Problem, ...] = ()

    def timeline(self, fps: float | None = None) -> Timeline:
        return Timeline(self.duration, fps or self.fps, self.loop)

    @property
    def poster_time(self) -> float:
        return self.duration * (0.5 if self.loop == "false" else 0.25) if self.poster is None else self.poster


SCENE = Record(Scene, "a scene")
SCENE.read_earlier = {
    "extends": ("a file's path, vfxrender:material or vfxrender:github", "A base scene, merged in beneath this one."),
    "variants": ("a mapping from name to changes", "Each has `--set` paths and values. Only the variants render."),
}
