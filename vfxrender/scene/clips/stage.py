"""A stage is a scene that is drawn from its own objects, camera and lights."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import field, fields, replace

from vfxrender import limits
from vfxrender.effects.use import Use
from vfxrender.frozen import frozen_keywords
from vfxrender.scene.clips.baked import Baked
from vfxrender.scene.clips.scene import Scene
from vfxrender.scene.keys.camera import CAMERA, CameraKeys
from vfxrender.scene.keys.lights import LightKeys, Lights
from vfxrender.scene.keys.object_reading import ObjectEntry
from vfxrender.scene.keys.objects import Object
from vfxrender.scene.keys.pieces.reading import with_gravity
from vfxrender.scene.keys.surroundings import BLOOM, ENVIRONMENT, FOG, GROUND, Bloom, Environment, Fog, Ground
from vfxrender.values.animated import Animated, Vector
from vfxrender.values.kinds import Flag, Named
from vfxrender.values.nodes import Mapping, Node
from vfxrender.values.reading import Reading
from vfxrender.values.records import Record, key
from vfxrender.values.tracks import Track


@frozen_keywords
class Stage(Scene):
    """These keys describe a lit world."""

    ground: Ground | None = key(
        GROUND,
        True,
        "The floor under the objects. It shows only their shadows unless you give it a colour or a reflection.",
    )
    lights: str | tuple[LightKeys, ...] = key(
        Lights(),
        "studio",
        "A lighting preset, or a list of your own lights, which replaces the preset entirely.",
    )
    shadows: bool = key(Flag(), True, "Turns shadows and ambient occlusion on or off.")
    camera: CameraKeys = key(
        CAMERA, "auto", "The camera. By default it stands still and keeps the whole clip in frame."
    )
    objects: dict[str, Object] = key(
        Named(ObjectEntry(), "a mapping from name to object", limits.OBJECTS),
        {},
        "The objects in the scene, each under a name that you choose.",
    )
    gravity: Track = key(
        Vector(), [0, -9.81, 0], "The acceleration of whatever falls, in scene units a second squared."
    )
    time: Track | None = key(
        Animated(),
        None,
        "The time that the objects see, for slow motion, a freeze or a rewind. All else keeps the clip's own.",
    )
    exposure: Track = key(Animated(-20, 20), 0, "Brightens lit surfaces by this many stops.")
    bloom: Bloom | None = key(BLOOM, False, "A glow around what is brighter than white.")
    fog: Fog | None = key(FOG, False, "Fades things with distance.")
    environment: Environment | None = key(
        ENVIRONMENT, None, "An HDR panorama that lights the scene and shows in reflections."
    )
    baked: Baked = field(default_factory=Baked)

    @property
    def awaits_simulation(self) -> bool:
        """Tells whether it has bodies or shards whose motion has not been worked out yet."""
        return self.baked.simulation is None and any(item.falls for item in self.objects.values())

    @classmethod
    def empty(cls, scene: Scene, **changes: object) -> Stage:
        """Gives a stage with no objects and no floor, and with the keys that it shares with another kind of scene."""
        shared = {one.name: getattr(scene, one.name) for one in fields(Scene)}
        plain = STAGE.read(Mapping((), scene.where), "the scene", Reading.new())
        return replace(plain, **shared | {"ground": None} | changes)  # type: ignore[arg-type]

    def own_uses(self) -> Iterator[Use]:
        yield from (use for item in self.objects.values() for use in item.effects)
        yield from super().own_uses()


class _StageEntry(Record[Stage]):
    def read(self, node: Node, name: str, reading: Reading) -> Stage:
        stage = super().read(node, name, reading)
        return replace(stage, objects={one: with_gravity(item, stage.gravity) for one, item in stage.objects.items()})


STAGE = _StageEntry(Stage, "a scene")
