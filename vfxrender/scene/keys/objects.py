"""Declares the keys of a scene's objects."""

from __future__ import annotations

from dataclasses import field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from vfxrender import limits
from vfxrender.effects.chain import EffectChain
from vfxrender.effects.use import EffectEntry, Use
from vfxrender.errors import NOWHERE, Where
from vfxrender.frozen import frozen
from vfxrender.geometry.material import Material
from vfxrender.geometry.mesh import Mesh
from vfxrender.scene.keys.allow import ALLOW, ALLOW_DOC
from vfxrender.scene.keys.animation import CUES, Cue, Playing
from vfxrender.scene.keys.materials import MATERIAL, MaterialOverride, VariantName
from vfxrender.scene.keys.meshes import MeshSource
from vfxrender.scene.keys.parts import PARTS, Change, Part
from vfxrender.scene.keys.physics import PHYSICS, SHATTER, Physics, Shatter
from vfxrender.scene.keys.pieces.declarations import EACH, SPLIT, STAGGER, Each, Repeat, RepeatForm, Stagger
from vfxrender.scene.keys.pieces.presets import PARTICLES, Particles
from vfxrender.values.animated import Angles, Animated, Share, Switch, Vector, is_animation
from vfxrender.values.kinds import Choice, Flag, ListOf, ObjectName
from vfxrender.values.nodes import Node, Scalar, canonical
from vfxrender.values.records import Record, key
from vfxrender.values.tracks import Track

if TYPE_CHECKING:
    from vfxrender.geometry.rig import Rig
    from vfxrender.scene.keys.pieces.layout import Pieces


@frozen
class Tessellation:
    """These keys say how finely an object's triangles are cut, and how that falls off with distance."""

    level: Track | None = key(
        Animated(1, 64),
        None,
        "The number of segments that each edge is cut into. It is 16 if only other keys are given.",
    )
    min_level: Track | None = key(Animated(1, 64), None, "The level at `far` and beyond. By default it is 1.")
    near: Track | None = key(Animated(0), None, "The distance from the camera within which `level` holds.")
    far: Track | None = key(Animated(0), None, "The distance at which detail has fallen to `min_level`.")
    smooth: Track | None = key(Share(), None, "Rounds off a coarse mesh, following its vertex normals.")
    where: Where = NOWHERE

    @property
    def by_distance(self) -> bool:
        return bool(self.min_level or self.near or self.far)


_LONE_LEVEL = {"anyOf": [{"enum": ["auto", "off", False]}, Animated(1, 64).schema()]}


def _level(node: Node) -> dict[str, Node] | None:
    if isinstance(node, Scalar) and canonical(node.text) in ("auto", "off", "false"):
        return {} if canonical(node.text) == "auto" else {"level": Scalar("1", node.where)}
    return {"level": node} if isinstance(node, Scalar) or is_animation(node) else None


TESSELLATION = Record(Tessellation, "tessellation", _level, _LONE_LEVEL)


@frozen
class Posing:
    """This holds the rig, the clips and the changes of an object that plays a clip, or hides or moves a part."""

    rig: Rig
    sequence: tuple[Playing, ...]  # in the order of their starts
    changes: tuple[Change, ...]

    @property
    def tracks(self) -> list[Track]:
        """Gives the keys of its cues and parts that can change its shape."""
        owners = [*(one.cue for one in self.sequence), *(one.part for one in self.changes)]
        return [value for owner in owners for value in vars(owner).values() if isinstance(value, Track)]


@frozen
class Object:
    """An object is a mesh with its transform, its material and its effects. Without a mesh it is only a place."""

    mesh: Mesh | None = key(
        MeshSource(),
        None,
        "The object's shape. An object without one is invisible, and can serve as a parent or a target.",
    )
    position: Track = key(Vector(), [0, 0, 0], "The object's position, in its parent's space.")
    rotation: Track = key(Angles(), [0, 0, 0], "The rotation in degrees about x, then y, then z.")
    scale: Track = key(Vector(or_one=True), 1, "The scale factor, as one number or one for each axis.")
    up: str = key(Choice("y", "z"), "y", "The axis that points up in the mesh. Use `z` for CAD files.")
    fit: Track | None = key(
        Animated(0, above=True), None, "Centres the mesh, and scales it so that its longest side has this length."
    )
    parent: Scalar | None = key(ObjectName(), None, "The object, or `OBJECT/PART`, that this object is attached to.")
    visible: Track = key(
        Switch(), True, "Whether the object is drawn. A hidden one still works as a collider, a support and a parent."
    )
    enabled: Track = key(Switch(), True, "`false` removes the object and all its children from the scene.")
    casts_shadow: bool = key(Flag(), True, "With `false`, the object casts no shadow and does not darken the floor.")
    rest_on: Scalar | None = key(
        ObjectName(), None, "Sets the object's y so that it rests on that object's deformed surface."
    )
    rolling: bool = key(Flag(), False, "Rotates the object like a ball rolling along its path.")
    heading: str = key(
        Choice("none", "path"), "none", "`path` turns the object about y so that its +z points the way that it travels."
    )
    collider: str | None = key(
        Choice("sphere", "fitted"),
        None,
        "The shape with which it pushes grass aside. `fitted` follows its pose, and is the default with `animation`.",
    )
    animation: tuple[Cue, ...] = key(
        CUES, [], "The model's animation clip to play, or a list of clips to play in turn."
    )
    parts: dict[str, Part] = key(PARTS, {}, "Hides, moves or recolours parts of its model. Later entries win.")
    material: MaterialOverride = key(
        MATERIAL, {}, "The object's material. The keys that you give override a model's own."
    )
    material_variant: Scalar | None = key(VariantName(), None, "Picks one of a glTF model's material variants.")
    tessellation: Tessellation = key(
        TESSELLATION,
        "auto",
        "How finely the mesh is subdivided: `auto`, a level from 1 (off) to 64, or a mapping.",
    )
    particles: Particles | None = key(
        PARTICLES,
        None,
        "Makes the object `confetti`, `sparks`, `snow` or `bubbles`. Its own keys override the preset's.",
    )
    # These three come before `each` and `effects`, whose times they decide.
    repeat: Repeat | None = key(RepeatForm(), None, "Draws the mesh many times, as pieces.")
    split: str | None = key(SPLIT, None, "Splits a text, a model or a drawing into pieces that can move separately.")
    stagger: Stagger | None = key(
        STAGGER, None, "Delays each piece's animation and effects, so that the pieces start one after another."
    )
    each: Each | None = key(EACH, None, "Moves and colours every piece.")
    effects: tuple[Use, ...] = key(
        ListOf(EffectEntry(), limits.EFFECTS_PER_OBJECT), [], "The effects on this object, applied in order."
    )
    physics: Physics | None = key(
        PHYSICS,
        False,
        "Makes it a rigid body, or each of its pieces one. A `solid` follows its keys, and bodies hit it.",
    )
    shatter: Shatter | None = key(SHATTER, False, "Breaks it into solid shards, which fly and fall as bodies.")
    allow: tuple[str, ...] = key(ALLOW, [], ALLOW_DOC)
    where: Where = NOWHERE
    fitted: float = 1.0  # the `fit` that `mesh` has been given; an animated one scales it from there
    posing: Posing | None = None
    pieces: Pieces | None = None
    part_overrides: dict[Material, MaterialOverride] = field(
        default_factory=dict
    )  # for the materials of parts that have their own

    @property
    def is_fitted(self) -> bool:
        """Tells whether it collides as a few spheres, and not as one."""
        return self.collider == "fitted" if self.collider else bool(self.animation)

    @property
    def is_deformed(self) -> bool:
        """Tells whether its effects or its pieces take its vertices from where its pose and its transform put them."""
        return self.chain.moves or self.pieces is not None

    @property
    def falls(self) -> bool:
        """Tells whether a simulation may take it, or its pieces or shards, from where its keys put it."""
        return bool(self.shatter or (self.physics and not self.physics.is_solid))

    @property
    def body_count(self) -> int:
        """Gives how many bodies it is in a simulation, with its shards."""
        own = self.pieces.count if self.pieces else 1
        return own + self.shatter.shards if self.shatter else own * bool(self.physics)

    @cached_property
    def is_rigid(self) -> bool:
        """Tells whether all that it shows is its mesh under its transform."""
        adds = any(one.header.copies or one.header.props or one.header.growth or one.derives_mesh for one in self.chain)
        return not (self.posing or self.is_deformed or self.shatter or adds)

    def painted(self, material: Material) -> Object:
        """Gives the object as it applies to one of its mesh's materials: with any `material` of its part."""
        return replace(self, material=self.part_overrides[material]) if material in self.part_overrides else self

    @cached_property
    def chain(self) -> EffectChain:
        return EffectChain((use.effect for use in self.effects), on_pieces=bool(self.repeat or self.split))

    def touches(self) -> list[Scalar]:
        """Gives the objects whose deformed shapes decide where this one is, or how it is deformed."""
        listed = [name for use in self.effects if use.effect.moves for name in use.listed()]
        return [self.rest_on, *listed] if self.rest_on else listed

    def needs(self) -> list[Scalar]:
        """Gives the objects that must be placed before this one."""
        return [self.parent, *self.touches()] if self.parent else self.touches()
