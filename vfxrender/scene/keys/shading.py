"""Resolves a material. This is the one place that knows how an object's `material` key overrides its model's."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from vfxrender import limits
from vfxrender.arrays import Floats
from vfxrender.color import linear_from_srgb
from vfxrender.effects.chain import EffectChain
from vfxrender.errors import Where, quoted, suggestion
from vfxrender.geometry.material import Image, Material, Texture, Wrap, variant_names
from vfxrender.geometry.mesh import Mesh
from vfxrender.geometry.volumes import Volume, default_thickness
from vfxrender.scene.keys.materials import MaterialOverride
from vfxrender.values.instant import Instant
from vfxrender.values.nodes import Scalar
from vfxrender.values.reading import Reading
from vfxrender.values.tracks import Track

DEFAULT_COLOR = linear_from_srgb(np.array([0xF2, 0x6A, 0x4B]) / 255)
LOBES = ("transmission", "clearcoat", "sheen", "iridescence", "anisotropy")
"""Only some materials have these terms. Each is also a key, a field of `Material` and a member of `Surface`."""
_REFLECTANCE = ("ior", "specular", "specular_color")
# Every map that a material can have, with the lobe that it belongs to. The most visible come first.
_MAPS = {
    "color": None,
    "back": None,
    "normal": None,
    "metallic_roughness": None,
    "glossy_specular": None,
    "emissive": None,
    "transmission": "transmission",
    "sheen": "sheen",
    "clearcoat": "clearcoat",
    "iridescence": "iridescence",
    "anisotropy": "anisotropy",
    "specular_color": "specular",
    "occlusion": None,
    "iridescence_thickness": "iridescence",
    "thickness": "transmission",
    "specular": "specular",
    "clearcoat_normal": "clearcoat",
    "clearcoat_roughness": "clearcoat",
    "sheen_roughness": "sheen",
}
_READ_FROM_ALPHA = ("specular", "sheen_roughness")
_MIRRORED = np.array([[-1.0, 0, 1], [0, 1, 0], [0, 0, 1]])
_WHITE = np.ones(3)


class ResolvedMaterial:
    """This is one of a mesh's materials as the scene has it: in its variant, and under the scene's keys.

    `constant` and `value` give its numbers and colours, by the names of the keys. It needs no device.
    """

    def __init__(
        self, model: Material, override: MaterialOverride, variant: Scalar | None, effects: EffectChain, mesh: Mesh
    ) -> None:
        """`mesh` is the object's, at rest."""
        model = model.recolored if model.recolored and override.color else model
        self.model = model = (variant and model.variants.get(variant.text)) or model
        """Read from this only what no key of a scene can change, such as `cutoff`."""
        self._override, self._effects, self._mesh = override, effects, mesh
        self._settings: dict[str, Track | Floats] = {}

        self.is_unlit = model.lighting == "unlit" and not override.preset if override.unlit is None else override.unlit
        self.is_masked = model.alpha == "mask" and not override.opacity
        self.is_wireframe = bool(override.wireframe)
        self.has_back = bool(override.back_color or override.back_texture)
        self.has_vertex_colors = mesh.colors is not None and not (override.color or override.texture)
        self.uses_alpha = model.alpha != "opaque" or override.texture is not None
        """This tells whether the alpha of its colour texture and of its vertex colours counts."""
        self.is_glossy = model.glossy_specular is not None and not (override.color or override.metallic)
        """This tells whether it is still a specular-glossiness material."""
        self.mapped = override.metallic is None, override.roughness is None
        """For `metallic` and `roughness`, this tells whether the model's texture multiplies it."""
        given = (override.color, override.texture, model.color, model.texture)
        self.is_plain = mesh.colors is None and not any(given)
        """This tells whether nothing gives it a colour."""
        self.leaves_back_open = not (self.has_back or override.unlit)
        """This tells whether the scene says nothing of its back."""

    @cached_property
    def lobes(self) -> frozenset[str]:
        """Gives those of `LOBES` that may show at some time, and "specular" if its reflectance is not the usual one."""
        if self.is_unlit:
            return frozenset()

        def is_unusual(name: str) -> bool:
            if name in self._effects.traits.sets or (constant := self.constant(name)) is None:
                return True
            return bool(np.abs(constant - getattr(Material, name)).max() > 1e-8)

        lobes = set(filter(is_unusual, LOBES))
        if any(map(is_unusual, _REFLECTANCE)) or self._textures.keys() & _REFLECTANCE:
            lobes.add("specular")
        return frozenset(lobes)

    @property
    def is_card(self) -> bool:
        """Tells whether it is lit as a card, which it is until the scene makes something else of it."""
        return self.model.lighting == "card" and not (self.is_unlit or self.lobes) and all(self.mapped)

    @property
    def is_thin(self) -> bool:
        """Tells whether, as glass, it has no thickness in any pose and at any time."""
        if volume := self._volume:
            return volume.part_thickness == 0
        thickness = self.constant("thickness")
        return thickness is not None and not thickness.any()

    @cached_property
    def maps(self) -> dict[str, Texture]:
        """Gives the textures that are drawn. The least visible make way if a shader cannot read them all."""
        shaders = (effect for effect in self._effects if effect.has("shade", "shade_copy"))
        taken = sum(param.type in ("image", "objects") for effect in shaders for param in effect.params.values())
        taken += self._effects.on_pieces  # their table is a texture too
        return {name: self._textures[name] for name in self._wanted_maps[: max(limits.MATERIAL_MAPS - taken, 1)]}

    @property
    def dropped_maps(self) -> list[str]:
        return self._wanted_maps[len(self.maps) :]

    def track(self, name: str) -> Track | None:
        """Gives the animation of a value, if the scene has one."""
        setting = self._setting(name)
        return setting if isinstance(setting, Track) else None

    def constant(self, name: str) -> Floats | None:
        """Gives a value, or None if it is animated."""
        setting = self._setting(name)
        return None if isinstance(setting, Track) else setting

    def value(self, name: str, frame: Instant, object_from_part: Floats | None = None) -> Floats:
        """Gives a value at an instant. `object_from_part` is the model's pose then, if it has one."""
        setting = self._setting(name)
        if name == "sheen" and self._override.has_own_color_sheen:
            return _sheen_of(self.value("color", frame))
        if object_from_part is not None and self._volume and self._is_thickness(name):
            return np.array([self._volume.thickness_in(object_from_part)])
        return frame.value(setting) if isinstance(setting, Track) else setting

    def wire_color(self, frame: Instant) -> Floats | None:
        """Gives the colour of its wireframe, unless that is left to the shader."""
        wire = self._override.wireframe
        return frame.value(wire) if isinstance(wire, Track) else None

    def _setting(self, name: str) -> Track | Floats:
        if name not in self._settings:
            given: Track | None = getattr(self._override, name, None)
            self._settings[name] = self._fallback(name) if not given else given if given.curve else given.constant
        return self._settings[name]

    def _fallback(self, name: str) -> Track | Floats:
        """Gives a value that the scene leaves out."""
        model, own = self.model, getattr(self.model, name, None)
        if name == "color":
            return np.array(own or (_WHITE if "color" in self._textures or self.has_vertex_colors else DEFAULT_COLOR))
        if name == "back_color":
            return _WHITE
        if name == "opacity" and model.alpha == "opaque":
            return np.ones(1)
        if name == "sheen" and self._override.has_own_color_sheen:
            color = self._setting("color")
            return color if isinstance(color, Track) else _sheen_of(color)
        if name == "thickness" and own is None:
            return np.array([default_thickness(self._mesh.box.extent)])
        if name == "attenuation_distance" and own is None:
            return self._setting("thickness")
        value = np.array(own, float, ndmin=1)
        # A map that the scene gives without its factor shows as it is.
        is_bare = getattr(self._override, f"{name}_texture", None) and (not value.any() or name == "sheen_roughness")
        return np.ones_like(value) if is_bare else value

    @property
    def _volume(self) -> Volume | None:
        """Gives the model's glass, if its thickness follows the pose."""
        return self.model if isinstance(self.model, Volume) and not self._override.thickness else None

    def _is_thickness(self, name: str) -> bool:
        is_open = self.model.attenuation_distance is None and not self._override.attenuation_distance
        return name == "thickness" or (name == "attenuation_distance" and is_open)

    @cached_property
    def _wanted_maps(self) -> list[str]:
        return [name for name, lobe in _MAPS.items() if name in self._textures and lobe in (None, *self.lobes)]

    @cached_property
    def _textures(self) -> dict[str, Texture]:
        """A value that the scene gives replaces the model's, with the model's texture for it."""
        model, override = self.model, self._override
        edge: Wrap = "clamp" if self._mesh.materials[0].lighting == "card" else "repeat"
        wrap = edge, edge
        textures: dict[str, Texture | None] = {
            **{name: texture for name, texture in model.lobe_textures.items() if not getattr(override, name, None)},
            "color": Texture(override.texture, wrap) if override.texture else model.texture,
            "back": Texture(override.back_texture, wrap, transform=_MIRRORED) if override.back_texture else None,
            "metallic_roughness": model.metallic_roughness_texture if any(self.mapped) else None,
            "normal": model.normal_texture,
            "occlusion": model.occlusion_texture,
            "emissive": None if override.emissive else model.emissive_texture,
        }
        for name in _MAPS.keys() - {"back"}:
            if image := getattr(override, f"{name}_texture", None):
                is_grey = name in _READ_FROM_ALPHA and not image.has_alpha
                textures[name] = Texture(Image(image.pixels[..., [0, 1, 2, 1]]) if is_grey else image, wrap)
        return {name: texture for name, texture in textures.items() if texture}


def _sheen_of(color: Floats) -> Floats:
    """Gives a lighter shade of a colour."""
    return (0.7 * color / max(color.max(), 1e-6) + 0.3) * max(color.max(), 0.01) ** 0.1


def check_material(
    mesh: Mesh, override: MaterialOverride, variant: Scalar | None, effects: EffectChain, where: Where, reading: Reading
) -> None:
    """Refuses a variant that the model lacks, and warns of textures that will not be drawn."""
    if variant and variant.text not in (names := variant_names(mesh.materials)):
        listed = f"; it has {', '.join(map(quoted, names[:12]))}" if names else "; it has none"
        hint = suggestion(variant.text, names) or listed
        reading.log.refuse(f"this model has no material variant {quoted(variant.text)}{hint}", variant.where)
    # Only the lobes' textures can make too many, and most objects have none.
    mapped = any(isinstance(value, Image) for value in vars(override).values())
    materials = (ResolvedMaterial(own, override, variant, effects, mesh) for own in mesh.materials)
    if dropped := {name: None for one in materials if mapped or one.model.lobe_textures for name in one.dropped_maps}:
        message = "a material has more textures than OpenGL 4.1 can read at once, so the least visible are left out"
        reading.log.warn(f"{message}: {', '.join(dropped)}", where)
