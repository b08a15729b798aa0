"""Declares an object's `material` key, and the presets that stand for whole materials."""

from __future__ import annotations

from typing import Any

from vfxrender.errors import InputError
from vfxrender.frozen import frozen
from vfxrender.geometry.material import Image, LivePicture
from vfxrender.scene.keys.live_pictures import AnyPicture
from vfxrender.values.animated import Angle, Animated, Color
from vfxrender.values.inputs import ImageFile
from vfxrender.values.kinds import BOOLEANS, Choice, Flag, Kind, Schema
from vfxrender.values.nodes import Mapping, Node, Scalar, canonical, from_python
from vfxrender.values.reading import Reading
from vfxrender.values.records import Record, key
from vfxrender.values.tracks import Track

# A preset replaces every lobe of a model's own material, so those that it does not name are switched off.
_BARE = {"metallic": 0, "transmission": 0, "clearcoat": 0, "sheen": "black", "iridescence": 0, "anisotropy": 0}
_BARE |= {"ior": 1.5, "specular": 1, "specular_color": "white"}
PRESETS: dict[str, dict[str, Any]] = {
    "glass": _BARE | {"color": "white", "roughness": 0, "transmission": 1},
    "frosted_glass": _BARE | {"color": "white", "roughness": 0.38, "transmission": 0.9},
    "chrome": _BARE | {"color": "#e6e8ec", "metallic": 1, "roughness": 0.05},
    "gold": _BARE | {"color": "#ffd277", "metallic": 1, "roughness": 0.22},
    "copper": _BARE | {"color": "#f7ac8a", "metallic": 1, "roughness": 0.28},
    "plastic": _BARE | {"roughness": 0.25},
    "rubber": _BARE | {"color": "#333438", "roughness": 0.7},
    "clay": _BARE | {"color": "#c98a6b", "roughness": 1},
    # Its sheen is left open, because it follows the colour.
    "velvet": _BARE | {"color": "#4d0a26", "roughness": 0.9, "specular": 0, "sheen": None, "sheen_roughness": 0.6},
    "car_paint": _BARE
    | {"color": "#b80d1e", "metallic": 0.55, "roughness": 0.38, "clearcoat": 1, "clearcoat_roughness": 0.03},
}


class Wireframe(Kind[Track | bool]):
    """Reads `wireframe`, which is a switch or the colour of the lines."""

    wanted = "true, false or the colour of the lines"

    def read(self, node: Node, name: str, reading: Reading) -> Track | bool:
        if isinstance(node, Scalar) and canonical(node.text) in BOOLEANS:
            return BOOLEANS[canonical(node.text)]
        return Color(("true", "false")).read(node, name, reading)

    def schema(self) -> Schema:
        return {"anyOf": [Flag().schema(), Color().schema()]}


@frozen
class MaterialOverride:
    """This is an object's `material` key, which overrides its model's. What is None stays as the model has it."""

    preset: str | None = key(Choice(*PRESETS), None, "A ready-made material. The other keys override its values.")
    color: Track | None = key(Color(), None, "The base colour. It tints a texture and replaces vertex colours.")
    texture: Image | LivePicture | None = key(
        AnyPicture(), None, "The base colour texture: an image or a video. Its alpha channel is used."
    )
    metallic: Track | None = key(
        Animated(0, 1), None, "How metallic the surface is: 0 for paint or plastic, 1 for metal."
    )
    roughness: Track | None = key(Animated(0, 1), None, "How rough the surface is: 0 for a mirror, 1 for chalk.")
    emissive: Track | None = key(Color(), None, "The colour of the light that the surface emits.")
    emissive_strength: Track = key(Animated(0, 1e4), 1, "Multiplies `emissive`. Light above white feeds `bloom`.")
    opacity: Track | None = key(Animated(0, 1), None, "How opaque the surface is: 1 is solid, and 0 is invisible.")
    back_color: Track | None = key(Color(), None, "The colour of the back of each face.")
    back_texture: Image | LivePicture | None = key(
        AnyPicture(), None, "An image or a video for back faces. It reads the right way round from behind."
    )
    wireframe: Track | bool = key(
        Wireframe(), False, "Draws the edges of the triangles. Add `opacity: 0` to draw only the edges."
    )
    unlit: bool | None = key(Flag(), None, "Ignores the lights, so that the colour comes out exactly as written.")

    transmission: Track | None = key(
        Animated(0, 1), None, "How much light passes through, tinted by `color`. 1 is glass."
    )
    ior: Track | None = key(
        Animated(1, 100), None, "The index of refraction. It is 1.5 by default, and 1.33 for water."
    )
    thickness: Track | None = key(
        Animated(0),
        None,
        "The thickness of glass in object space. By default it is the mesh's shortest side. At 0 it does not refract.",
    )
    attenuation_color: Track | None = key(
        Color(), None, "The colour that white light has after passing through `attenuation_distance` of glass."
    )
    attenuation_distance: Track | None = key(
        Animated(0, above=True),
        None,
        "The distance, in object space, that gives `attenuation_color`. By default it is `thickness`.",
    )
    specular: Track | None = key(Animated(0, 1), None, "Scales the specular reflection of a non-metal.")
    specular_color: Track | None = key(Color(), None, "Tints the specular reflection of a non-metal, seen head on.")
    clearcoat: Track | None = key(Animated(0, 1), None, "The strength of a layer of clear varnish.")
    clearcoat_roughness: Track | None = key(
        Animated(0, 1), None, "The roughness of the clear coat. By default it is 0."
    )
    sheen: Track | None = key(Color(), None, "The colour of the soft shine of cloth. Black turns it off.")
    sheen_roughness: Track | None = key(
        Animated(0, 1), None, "The roughness of the sheen, 0.5 by default. A low value keeps it near the silhouette."
    )
    iridescence: Track | None = key(Animated(0, 1), None, "The strength of thin-film colours, as on a soap bubble.")
    iridescence_ior: Track | None = key(
        Animated(1, 100), None, "The thin film's index of refraction. By default it is 1.3."
    )
    iridescence_thickness: Track | None = key(
        Animated(0, 1e4), None, "The thickness of the thin film in nanometres. By default it is 400."
    )
    anisotropy: Track | None = key(
        Animated(0, 1), None, "Stretches reflections along the texture's u axis, as on brushed metal."
    )
    anisotropy_rotation: Track | None = key(
        Angle(), None, "Turns the direction of `anisotropy` from u toward v, in degrees."
    )

    normal_texture: Image | None = key(ImageFile(), None, "A normal map in tangent space, with green up.")
    transmission_texture: Image | None = key(ImageFile(), None, "A map whose red channel multiplies `transmission`.")
    thickness_texture: Image | None = key(ImageFile(), None, "A map whose green channel multiplies `thickness`.")
    specular_texture: Image | None = key(
        ImageFile(), None, "A map whose alpha, or its grey level if it has none, multiplies `specular`."
    )
    specular_color_texture: Image | None = key(ImageFile(), None, "A map that multiplies `specular_color`.")
    clearcoat_texture: Image | None = key(ImageFile(), None, "A map whose red channel multiplies `clearcoat`.")
    clearcoat_roughness_texture: Image | None = key(
        ImageFile(), None, "A map whose green channel multiplies `clearcoat_roughness`."
    )
    clearcoat_normal_texture: Image | None = key(ImageFile(), None, "A normal map for the clear coat alone.")
    sheen_texture: Image | None = key(ImageFile(), None, "A map that multiplies `sheen`.")
    sheen_roughness_texture: Image | None = key(
        ImageFile(), None, "A map whose alpha, or its grey level if it has none, multiplies `sheen_roughness`."
    )
    iridescence_texture: Image | None = key(ImageFile(), None, "A map whose red channel multiplies `iridescence`.")
    iridescence_thickness_texture: Image | None = key(
        ImageFile(),
        None,
        "A map whose green channel sets the film's thickness, from 100 nm to `iridescence_thickness`.",
    )
    anisotropy_texture: Image | None = key(
        ImageFile(), None, "A map whose red and green channels give the direction, and whose blue gives the strength."
    )

    @property
    def has_own_color_sheen(self) -> bool:
        """Tells whether its sheen is a lighter shade of its colour, as velvet's is until `sheen` is given."""
        return self.preset == "velvet" and not self.sheen


class VariantName(Kind[Scalar]):
    """Reads the name of a material variant, and keeps its place, since only the model can say if it exists."""

    wanted = "the name of one of the model's material variants"

    def read(self, node: Node, name: str, reading: Reading) -> Scalar:
        return Scalar(self.text(node, name), node.where)


class MaterialEntry(Record[MaterialOverride]):
    """Reads a material. A preset's name stands for `{preset: NAME}`, and gives the keys that are not written."""

    def __init__(self) -> None:
        super().__init__(MaterialOverride, "a material", _lone_preset, {"enum": list(PRESETS)})
        self.wanted = "a preset's name or a mapping with keys such as color, metallic, roughness"

    def read(self, node: Node, name: str, reading: Reading) -> MaterialOverride:
        if isinstance(node, Scalar) and _lone_preset(node):
            node = Mapping(((Scalar("preset", node.where), node),), node.where)
        elif isinstance(node, Scalar) and node.text.isidentifier():
            self._refuse_name(node, name, reading)
        chosen = node.get("preset") if isinstance(node, Mapping) else None
        if isinstance(node, Mapping) and isinstance(chosen, Scalar) and _lone_preset(chosen):
            written = {
                canonical(word.text) for word, value in node.entries if not (isinstance(value, Scalar) and value.empty)
            }
            left = {k: v for k, v in PRESETS[canonical(chosen.text)].items() if v is not None and k not in written}
            # A map multiplies its factor, so one that the preset switches off would show nothing.
            left = {k: v for k, v in left.items() if not (f"{k}_texture" in written and v in (0, "black"))}
            kept = tuple(entry for entry in node.entries if canonical(entry[0].text) not in left)
            added = tuple((Scalar(k, chosen.where), from_python(v, chosen.where)) for k, v in left.items())
            node = Mapping(kept + added, node.where)
        return super().read(node, name, reading)

    def _refuse_name(self, node: Scalar, name: str, reading: Reading) -> None:
        """A lone word that is no colour was meant as a preset."""
        try:
            Color().read(node, name, reading)
        except InputError:
            Choice(*PRESETS).read(node, name, reading)


def _lone_preset(node: Node) -> dict[str, Node] | None:
    return {"preset": node} if isinstance(node, Scalar) and canonical(node.text) in PRESETS else None


MATERIAL = MaterialEntry()
