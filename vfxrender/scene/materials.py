"""An object's `material` key, and the presets that stand for whole materials."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from vfxrender.errors import InputError
from vfxrender.geometry.material import Image, MovingImage
from vfxrender.values.animated import Angle, Animated, Color
from vfxrender.values.inputs import ImageFile
from vfxrender.values.kinds import BOOLEANS, Choice, Flag, Kind, Reading, Schema
from vfxrender.values.nodes import Mapping, Node, Scalar, canonical, from_python
from vfxrender.values.records import Record, key
from vfxrender.values.tracks import Track
from vfxrender.values.videos import ImageOrVideo

# A preset replaces every layer of a model's own material, so those that it does not name are switched off.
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
    """A switch, or the colour of the lines."""

    wanted = "true, false or the colour of the lines"

    def read(self, node: Node, name: str, reading: Reading) -> Track | bool:
        if isinstance(node, Scalar) and canonical(node.text) in BOOLEANS:
            return BOOLEANS[canonical(node.text)]
        return Color(("true", "false")).read(node, name, reading)

    def schema(self) -> Schema:
        return {"anyOf": [Flag().schema(), Color().schema()]}


@dataclass(frozen=True, eq=False)
class Finish:
    """An object's `material`. What is None stays as the model has it."""

    preset: str | None = key(Choice(*PRESETS), None, "A whole material, which the other keys override.")
    color: Track | None = key(Color(), None, "The surface's colour. It tints a texture and replaces vertex colours.")
    texture: Image | MovingImage | None = key(ImageOrVideo(), None, "An image or a video, with its transparency.")
    metallic: Track | None = key(Animated(0, 1), None, "0 for paint or plastic, 1 for metal.")
    roughness: Track | None = key(Animated(0, 1), None, "0 for a mirror, 1 for chalk.")
    emissive: Track | None = key(Color(), None, "Light of its own.")
    emissive_strength: Track = key(Animated(0, 1e4), 1, "Multiplies `emissive`. Light above white feeds `bloom`.")
    opacity: Track | None = key(Animated(0, 1), None, "1 is solid.")
    back_color: Track | None = key(Color(), None, "The colour of the back of each face.")
    back_texture: Image | MovingImage | None = key(
        ImageOrVideo(), None, "An image or a video on the back, the right way round seen from there."
    )
    wireframe: Track | bool = key(Wireframe(), False, "Draws the triangles' edges. With `opacity: 0`, only those.")
    unlit: bool | None = key(Flag(), None, "The colour comes out exactly as written.")

    transmission: Track | None = key(
        Animated(0, 1), None, "The light that passes through, tinted by `color`: 1 is glass."
    )
    ior: Track | None = key(Animated(1, 100), None, "The index of refraction: 1.33 for water, 1.5 by default.")
    thickness: Track | None = key(
        Animated(0), None, "Of glass, in object space; its shortest side by default. 0 does not bend the view."
    )
    attenuation_color: Track | None = key(Color(), None, "What white becomes after `attenuation_distance` of glass.")
    attenuation_distance: Track | None = key(
        Animated(0, above=True), None, "In object space. By default it is the `thickness`."
    )
    specular: Track | None = key(Animated(0, 1), None, "Scales the reflection of what is not metal.")
    specular_color: Track | None = key(Color(), None, "Tints that reflection, seen head on.")
    clearcoat: Track | None = key(Animated(0, 1), None, "A layer of clear varnish.")
    clearcoat_roughness: Track | None = key(Animated(0, 1), None, "Of the varnish; 0 by default.")
    sheen: Track | None = key(Color(), None, "The colour of the soft shine of cloth. Black is none.")
    sheen_roughness: Track | None = key(
        Animated(0, 1), None, "A low one keeps the sheen to the outline; 0.5 by default."
    )
    iridescence: Track | None = key(Animated(0, 1), None, "The colours of a thin film, as on a soap bubble.")
    iridescence_ior: Track | None = key(Animated(1, 100), None, "The film's index of refraction; 1.3 by default.")
    iridescence_thickness: Track | None = key(Animated(0, 1e4), None, "The film's, in nanometres; 400 by default.")
    anisotropy: Track | None = key(Animated(0, 1), None, "Stretches reflections along u, as on brushed metal.")
    anisotropy_rotation: Track | None = key(Angle(), None, "Turns that direction toward v, in degrees.")

    normal_texture: Image | None = key(ImageFile(), None, "A normal map in tangent space, with green up.")
    transmission_texture: Image | None = key(ImageFile(), None, "Its red multiplies `transmission`.")
    thickness_texture: Image | None = key(ImageFile(), None, "Its green multiplies `thickness`.")
    specular_texture: Image | None = key(ImageFile(), None, "Its alpha, or else its grey, multiplies `specular`.")
    specular_color_texture: Image | None = key(ImageFile(), None, "It multiplies `specular_color`.")
    clearcoat_texture: Image | None = key(ImageFile(), None, "Its red multiplies `clearcoat`.")
    clearcoat_roughness_texture: Image | None = key(ImageFile(), None, "Its green multiplies `clearcoat_roughness`.")
    clearcoat_normal_texture: Image | None = key(ImageFile(), None, "A normal map for the varnish alone.")
    sheen_texture: Image | None = key(ImageFile(), None, "It multiplies `sheen`.")
    sheen_roughness_texture: Image | None = key(
        ImageFile(), None, "Its alpha, or else its grey, multiplies `sheen_roughness`."
    )
    iridescence_texture: Image | None = key(ImageFile(), None, "Its red multiplies `iridescence`.")
    iridescence_thickness_texture: Image | None = key(
        ImageFile(), None, "Its green runs from 100 nm to `iridescence_thickness`."
    )
    anisotropy_texture: Image | None = key(
        ImageFile(), None, "Its red and green give the direction, and its blue the strength."
    )

    @property
    def has_own_color_sheen(self) -> bool:
        """Whether its sheen is a lighter shade of its colour, as velvet's is until `sheen` is given."""
        return self.preset == "velvet" and not self.sheen


class VariantName(Kind[Scalar]):
    """Kept with its place, since only the model can say whether it exists."""

    wanted = "the name of one of the model's material variants"

    def read(self, node: Node, name: str, reading: Reading) -> Scalar:
        return Scalar(self.text(node, name), node.where)


class FinishEntry(Record[Finish]):
    """Reads a material. A preset's name stands for `{preset: NAME}`, and gives the keys that are not written."""

    def __init__(self) -> None:
        super().__init__(Finish, "a material", _lone_preset, {"enum": list(PRESETS)})
        self.wanted = "a preset's name or a mapping with keys such as color, metallic, roughness"

    def read(self, node: Node, name: str, reading: Reading) -> Finish:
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


FINISH = FinishEntry()
