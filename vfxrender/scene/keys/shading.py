"""Combines an object's `material` with its model's own, into a variant, a set of layers and the textures."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from vfxrender import limits
from vfxrender.effects.chain import EffectChain
from vfxrender.errors import Where, quoted, suggestion
from vfxrender.geometry.material import Image, Material, Texture, Wrap, variant_names
from vfxrender.geometry.mesh import Mesh
from vfxrender.scene.keys.materials import MaterialOverride
from vfxrender.values.nodes import Scalar
from vfxrender.values.reading import Reading

LOBES = ("transmission", "clearcoat", "sheen", "iridescence", "anisotropy")
"""Only some materials have these terms. Each is also a key, a field of `Material` and a member of `Surface`."""
_REFLECTANCE = ("ior", "specular", "specular_color")
# Every map that a material can have, with the layer that it belongs to. The most visible come first.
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


class Shading(NamedTuple):
    """This is what one material of an object needs from its shader."""

    layers: frozenset[str]  # those of `LOBES` that may show, and "specular" if its reflectance is not the usual one
    maps: dict[str, Texture]
    dropped: list[str]  # the maps for which there is no room


def chosen_variant(material: Material, variant: Scalar | None) -> Material:
    return (variant and material.variants.get(variant.text)) or material


def is_unlit(material: Material, finish: MaterialOverride) -> bool:
    if finish.unlit is None:
        return material.lighting == "unlit" and not finish.preset
    return finish.unlit


def shading_of(material: Material, finish: MaterialOverride, effects: EffectChain, mesh: Mesh) -> Shading:
    layers = frozenset() if is_unlit(material, finish) else lobes_of(material, finish, effects)
    given = _textures(material, finish, ("clamp" if mesh.materials[0].lighting == "card" else "repeat"))
    wanted = {
        name: texture for name, layer in _MAPS.items() if (texture := given.get(name)) and layer in (None, *layers)
    }
    shaders = (effect for effect in effects if effect.has("shade", "shade_copy"))
    taken = sum(param.type in ("image", "objects") for effect in shaders for param in effect.params.values())
    taken += effects.on_pieces  # their table is a texture too
    room = max(limits.MATERIAL_MAPS - taken, 1)
    return Shading(layers, dict(list(wanted.items())[:room]), list(wanted)[room:])


def lobes_of(material: Material, finish: MaterialOverride, effects: EffectChain) -> frozenset[str]:
    """Gives the layers that the model, the scene or a hook can switch on at some time."""
    hooked = effects.traits.sets

    def is_unusual(name: str) -> bool:
        track, usual = getattr(finish, name), getattr(Material, name)
        if name in hooked or (track and track.curve) or (not track and getattr(finish, f"{name}_texture", None)):
            return True
        if not track and name in _REFLECTANCE and name in material.lobe_textures:
            return True
        return not np.allclose(track.constant, usual) if track else bool(getattr(material, name) != usual)

    layers = {name for name in LOBES if is_unusual(name)}
    if any(map(is_unusual, _REFLECTANCE)) or finish.specular_texture or finish.specular_color_texture:
        layers.add("specular")
    return frozenset(layers | ({"sheen"} if finish.has_own_color_sheen else set()))


def _textures(material: Material, finish: MaterialOverride, edge: Wrap) -> dict[str, Texture | None]:
    """A value that the scene gives replaces the model's, with the model's texture for it."""
    wrap = edge, edge
    found = {name: texture for name, texture in material.lobe_textures.items() if not getattr(finish, name, None)}
    textures: dict[str, Texture | None] = {
        **found,
        "color": Texture(finish.texture, wrap) if finish.texture else material.texture,
        "back": Texture(finish.back_texture, wrap, transform=_MIRRORED) if finish.back_texture else None,
        "metallic_roughness": None if finish.metallic and finish.roughness else material.metallic_roughness_texture,
        "normal": material.normal_texture,
        "occlusion": material.occlusion_texture,
        "emissive": None if finish.emissive else material.emissive_texture,
    }
    for name in _MAPS.keys() - {"back"}:
        if image := getattr(finish, f"{name}_texture", None):
            is_grey = name in _READ_FROM_ALPHA and not image.has_alpha
            textures[name] = Texture(Image(image.pixels[..., [0, 1, 2, 1]]) if is_grey else image, wrap)
    return textures


def check_material(
    mesh: Mesh, finish: MaterialOverride, variant: Scalar | None, effects: EffectChain, where: Where, reading: Reading
) -> None:
    """Refuses a variant that the model lacks, and warns of textures that will not be drawn."""
    if variant and variant.text not in (names := variant_names(mesh.materials)):
        listed = f"; it has {', '.join(map(quoted, names[:12]))}" if names else "; it has none"
        hint = suggestion(variant.text, names) or listed
        reading.log.refuse(f"this model has no material variant {quoted(variant.text)}{hint}", variant.where)
    # Only the layers' textures can make too many, and most objects have none.
    mapped = any(isinstance(value, Image) for value in vars(finish).values())
    materials = [one for own in mesh.materials if (one := chosen_variant(own, variant)).lobe_textures or mapped]
    if dropped := {name: None for one in materials for name in shading_of(one, finish, effects, mesh).dropped}:
        message = "a material has more textures than OpenGL 4.1 can read at once, so the least visible are left out"
        reading.log.warn(f"{message}: {', '.join(dropped)}", where)
